"""Trains the built-in tagger, and scores it on the test treebank."""

from collections import Counter

from genderlens.corpus.conllu import read_conllu
from genderlens.morphology.tagger.evaluation import evaluate_tagger
from genderlens.morphology.tagger.training import is_annotated, train_tagger
from genderlens.pipeline.stage import Context, Outcome, curve_by_epoch


def run(context: Context) -> Outcome:
    dropped: Counter[str] = Counter()
    train, test = (
        [sentence for path in context.inputs[part] for sentence in read_conllu(path, dropped)]
        for part in ("train", "test")
    )
    held_out = {tuple(sentence.forms) for sentence in test}
    kept = [sentence for sentence in train if tuple(sentence.forms) not in held_out]
    dropped["training sentences that are also test sentences"] = len(train) - len(kept)
    dropped["words without a lemma or tag"] = sum(
        not is_annotated(word) for sentence in kept for word in sentence.words
    )
    settings = context.params["gender.tagger"]
    tagger, losses = train_tagger(kept, settings, language=context.arguments["language"], progress=context.progress)
    tagger.save(context.output / "tagger.npz")
    metrics = {"training_tokens": sum(len(sentence.words) for sentence in kept), **evaluate_tagger(tagger, test)}
    return Outcome(metrics, curve_by_epoch(losses), +dropped)
