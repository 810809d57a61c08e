"""Scores Stanza on the test treebank."""

from collections import Counter

from genderlens.morphology.annotators.stanza_annotator import StanzaAnnotator
from genderlens.morphology.spelling import Spelling
from genderlens.morphology.tagger.evaluation import evaluate_annotator
from genderlens.pipeline.stage import Context, Outcome
from genderlens.pipeline.stages._treebanks import read_treebanks


def run(context: Context) -> Outcome:
    spelling = Spelling.model_validate(context.arguments["spelling"])
    code, settings = context.arguments["stanza_code"], context.params["gender.stanza"]
    annotator = StanzaAnnotator(context.input("stanza"), code, settings, spelling)
    dropped: Counter[str] = Counter()
    train, test = read_treebanks(context, spelling, dropped)
    # What Stanza was trained on is not known. "Unseen" means what it does for the built-in tagger: the same tokens.
    known = Counter(form for sentence in train for form in sentence.forms)
    scores = evaluate_annotator(lambda gold: annotator.tag(gold, dropped), test, known)
    return Outcome({"training_tokens": known.total(), **scores}, dropped=+dropped)
