"""Vector files, in word2vec's binary format."""

from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from genderlens.errors import InputError
from genderlens.storage import Array, atomic

if TYPE_CHECKING:
    from gensim.models import KeyedVectors


def write_vectors(words: Sequence[str], vectors: Array, path: Path) -> None:
    """Write (words, dimensions) vectors in word2vec's binary format. The file appears whole or not at all."""
    with atomic(path) as scratch, scratch.open("wb") as stream:
        stream.write(f"{len(words)} {vectors.shape[1]}\n".encode())
        for word, vector in zip(words, np.asarray(vectors, "<f4"), strict=True):
            stream.write(f"{word} ".encode() + vector.tobytes())


def save_vectors(vectors: "KeyedVectors", path: Path) -> None:
    """Write the vectors in word2vec's binary format. The file appears whole or not at all."""
    with atomic(path) as scratch:
        vectors.save_word2vec_format(str(scratch), binary=True)


def load_vectors(path: Path) -> "KeyedVectors":
    """Read a whole file in word2vec's binary format into memory."""
    from gensim.models import KeyedVectors

    return KeyedVectors.load_word2vec_format(str(path), binary=True)


def look_up(vectors: "KeyedVectors", words: Sequence[str]) -> Array:
    """Return the (words, dimensions) vectors. A missing word is an error, never a zero vector."""
    for word in words:
        if word not in vectors.key_to_index:
            near = ", ".join(get_close_matches(word, vectors.index_to_key)) or "none"
            raise InputError(f"{word!r} has no vector (near matches: {near}). Mend its spelling, or leave it out.")
    rows: Array = vectors.vectors[[vectors.key_to_index[word] for word in words]]
    return rows
