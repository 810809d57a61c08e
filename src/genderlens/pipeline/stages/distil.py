"""Has Stanza annotate a sample of the corpus, for the built-in tagger to learn from."""

from collections import Counter

from genderlens.morphology.annotators.distillation import distil
from genderlens.morphology.annotators.stanza_annotator import StanzaAnnotator
from genderlens.morphology.spelling import Spelling
from genderlens.pipeline.stage import Context, Outcome


def run(context: Context) -> Outcome:
    settings = context.params["gender.stanza"]
    spelling = Spelling.model_validate(context.arguments["spelling"])
    teacher = StanzaAnnotator(context.input("stanza"), context.arguments["stanza_code"], settings, spelling)
    dropped: Counter[str] = Counter()
    text, sample = context.input("text"), context.output / "sample.conllu"
    totals = distil(teacher, text, sample, words=settings.sample_words, dropped=dropped, progress=context.progress)
    return Outcome(totals, dropped=dropped)
