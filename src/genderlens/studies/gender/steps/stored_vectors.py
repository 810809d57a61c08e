"""Reads the vectors of chosen words from the file that an `embed` stage wrote."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from genderlens.storage import Array


def find_vectors(embedding: Path, words: Iterable[str]) -> dict[str, Array]:
    """Return the vectors that a stage's file has of these words. No other is kept, and gensim is not imported."""
    from genderlens.embeddings.formats import VectorFile

    wanted, rows = {word.encode(): word for word in words}, VectorFile(embedding).rows()
    return {wanted[token]: np.frombuffer(numbers, "<f4") for _, token, numbers in rows if token in wanted}


def vectors_of(embedding: Path, words: Sequence[str]) -> Array:
    """Return the (words, dimensions) vectors in a stage's file. A missing word is an error."""
    if (found := find_vectors(embedding, words)).keys() >= set(words):
        return np.array([found[word] for word in words])
    from genderlens.embeddings.vectors import load_vectors, look_up

    return look_up(load_vectors(embedding), words)  # which suggests spellings from the whole vocabulary
