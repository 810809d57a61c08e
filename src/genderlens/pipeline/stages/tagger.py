"""Trains the built-in tagger, and scores it on held-out folds and on the test treebank (Table 1)."""

from collections import Counter
from collections.abc import Sequence

from genderlens.corpus.conllu import Sentence, read_conllu
from genderlens.morphology.spelling import Spelling
from genderlens.morphology.tagger.evaluation import evaluate_held_out, evaluate_tagger
from genderlens.morphology.tagger.model import Tagger
from genderlens.morphology.tagger.training import is_annotated, train_tagger
from genderlens.pipeline.stage import Context, Outcome, curve_by_epoch
from genderlens.pipeline.stages._treebanks import read_treebanks


def run(context: Context) -> Outcome:
    dropped: Counter[str] = Counter()
    spelling = Spelling.model_validate(context.arguments["spelling"])
    treebank, test = read_treebanks(context, spelling, dropped)
    dropped["words without a lemma or tag"] = sum(
        not is_annotated(word) for sentence in treebank for word in sentence.words
    )
    sample = [sentence for path in context.inputs.get("distilled", ()) for sentence in read_conllu(path)]

    def train(sentences: Sequence[Sentence]) -> tuple[Tagger, list[float]]:
        settings, language = context.params["gender.tagger"], context.arguments["language"]
        return train_tagger(
            [*sentences, *sample], settings, language=language, spelling=spelling, progress=context.progress
        )

    tagger, losses = train(treebank)
    tagger.save(context.output / "tagger.npz")
    metrics = {
        "training_tokens": sum(len(sentence.words) for sentence in (*treebank, *sample)),
        **evaluate_tagger(tagger, test),
        **evaluate_held_out(lambda sentences: train(sentences)[0], treebank),
    }
    return Outcome(metrics, curve_by_epoch(losses), +dropped)
