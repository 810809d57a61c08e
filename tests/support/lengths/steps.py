from collections import Counter, defaultdict
from statistics import fmean

from genderlens.corpus.dated.documents import dated_documents
from genderlens.corpus.dated.tables import Reading
from genderlens.pipeline.stage import Outcome, Step


@Step("lengths", inputs=["corpus"], settings=["lengths.shortest"], plot=("year", "letters"), kind="word-length")
def measure_lengths(context):
    """Measure the mean length of each year's words."""
    shortest, lengths = context.params["lengths.shortest"], defaultdict(list)
    for text, date, _ in dated_documents(context.input("corpus"), Reading(), Counter()):
        lengths[date.year] += [len(word) for word in text.split() if len(word) >= shortest]
    curve = [{"year": year, "letters": fmean(own)} for year, own in sorted(lengths.items())]
    return Outcome({"change": curve[-1]["letters"] - curve[0]["letters"]}, curve)
