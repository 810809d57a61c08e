"""Meaning or grammar? Every ordered pair of languages, in one condition."""

from genderlens.embeddings.vectors import load_vectors, look_up
from genderlens.morphology.lexicon import Lexicon
from genderlens.pipeline.records import DETAILS_FORMAT
from genderlens.pipeline.stage import DETAILS, Context, Outcome
from genderlens.pipeline.stages._shortfalls import language_shortfalls
from genderlens.probing.transfer import Language, run_transfer, transfer_metrics


def run(context: Context) -> Outcome:
    languages = {}
    for place, code in enumerate(context.arguments["languages"]):
        nouns = Lexicon.load(context.inputs["lexicons"][place]).evaluation
        vectors = load_vectors(context.inputs["vectors"][place])
        languages[code] = Language(nouns, look_up(vectors, [noun.word for noun in nouns]))
    withheld = [code for code, reasons in language_shortfalls(context).items() if reasons]
    pairs = run_transfer(languages, context.params["gender.transfer"], withheld=withheld, progress=context.progress)
    DETAILS_FORMAT.write(context.output / DETAILS, {"pairs": pairs})
    return Outcome(transfer_metrics(pairs))
