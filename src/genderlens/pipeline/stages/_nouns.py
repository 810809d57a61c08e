"""The inputs that both experiments share."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from genderlens.embeddings.vectors import load_vectors, look_up
from genderlens.morphology.gender import FEMININE
from genderlens.morphology.lexicon import Lexicon
from genderlens.pipeline.stage import Context
from genderlens.probing.splits import load_splits
from genderlens.storage import Array


class Nouns(NamedTuple):
    lexicon: Lexicon
    training: tuple[Array, Array]
    """Vectors, and whether each is feminine."""
    evaluation: tuple[Array, Array]
    dev: Array


def load_nouns(context: Context, embedding: Path | None = None) -> Nouns:
    """With the vectors in the file `embedding`, if the stage has several."""
    lexicon = Lexicon.load(context.input("lexicon"))
    vectors = load_vectors(embedding or context.input("vectors"))
    training, evaluation = (
        (look_up(vectors, [noun.word for noun in nouns]), np.array([noun.gender == FEMININE for noun in nouns]))
        for nouns in (lexicon.training, lexicon.evaluation)
    )
    dev = load_splits(context.input("splits"), [noun.word for noun in lexicon.evaluation])
    return Nouns(lexicon, training, evaluation, dev)
