"""Scores Stanza on the test treebank."""

from collections import Counter
from collections.abc import Iterator

from genderlens.corpus.conllu import Sentence, read_conllu
from genderlens.morphology.annotators.stanza_annotator import StanzaAnnotator
from genderlens.morphology.spelling import Spelling
from genderlens.morphology.tagger.evaluation import evaluate_annotator
from genderlens.pipeline.stage import Context, Outcome


def run(context: Context) -> Outcome:
    spelling = Spelling.model_validate(context.arguments["spelling"])
    code, settings = context.arguments["stanza_code"], context.params["gender.stanza"]
    annotator = StanzaAnnotator(context.input("stanza"), code, settings, spelling)
    dropped: Counter[str] = Counter()

    def read(part: str) -> Iterator[Sentence]:
        return (spelling.respell(sentence) for path in context.inputs[part] for sentence in read_conllu(path, dropped))

    test = list(read("test"))
    held_out = {tuple(sentence.forms) for sentence in test}
    # What Stanza was trained on is not known. "Unseen" means what it does for the built-in tagger: the same tokens.
    known: Counter[str] = Counter()
    for sentence in read("train"):
        if tuple(sentence.forms) in held_out:
            dropped["training sentences that are also test sentences"] += 1
        else:
            known.update(sentence.forms)
    scores = evaluate_annotator(lambda gold: annotator.tag(gold, dropped), test, known)
    return Outcome({"training_tokens": known.total(), **scores}, dropped=dropped)
