"""The treebanks on which an annotator is trained and scored."""

from collections import Counter

from genderlens.corpus.conllu import Sentence, read_conllu
from genderlens.morphology.spelling import Spelling
from genderlens.pipeline.stage import Context


def read_treebanks(
    context: Context, spelling: Spelling, dropped: Counter[str]
) -> tuple[list[Sentence], list[Sentence]]:
    """The training and the test sentences, respelled. No test sentence is among the former."""
    train, test = (
        [spelling.respell(sentence) for path in context.inputs[part] for sentence in read_conllu(path, dropped)]
        for part in ("train", "test")
    )
    held_out = {tuple(sentence.forms) for sentence in test}
    kept = [sentence for sentence in train if tuple(sentence.forms) not in held_out]
    dropped["training sentences that are also test sentences"] += len(train) - len(kept)
    return kept, test
