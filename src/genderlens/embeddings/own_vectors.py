"""Finds the vectors of some words in a user's file, in one pass that keeps no other vector."""

import unicodedata
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from genderlens.corpus.text import normalise
from genderlens.embeddings.formats import Row, VectorFile
from genderlens.progress import Progress, silent
from genderlens.storage import Array

_SUGGESTED_FROM = 200_000
"""Near matches come from this many rows. Vector files start with their most frequent words."""


@dataclass(frozen=True)
class FoundVectors:
    format: str
    rows: int
    dimensions: int
    tokens: dict[str, str]
    """The file's spelling of each word that has a vector. Several words may share one."""
    vectors: dict[str, Array]
    """By word."""
    missing: dict[str, list[str]]
    """The words that are not in the file, each with its near matches."""
    zero: list[str]
    """The words whose vector is all zeros, which stands for no vector."""
    warnings: list[str]


def find_vectors(path: Path, words: Collection[str], *, progress: Progress = silent) -> FoundVectors:
    """A word takes the first row that is spelt as it is, or else the first that differs in case or in `_` for space."""
    file = VectorFile(path, progress=progress)
    candidates: dict[str, dict[str, Row]] = {_folded(word): {} for word in words}
    frequent: list[str] = []
    repeated: set[str] = set()
    rows = undecodable = 0
    for row in file.rows():
        rows += 1
        try:
            token = row[1].decode()
        except UnicodeDecodeError:
            undecodable += 1
            continue
        if rows <= _SUGGESTED_FROM:
            frequent.append(token)
        if (spellings := candidates.get(_folded(token))) is not None and spellings.setdefault(token, row) is not row:
            repeated.add(token)

    tokens = {word: _closest(word, found) for word in sorted(words) if (found := candidates[_folded(word)])}
    chosen = sorted((candidates[_folded(word)][token], word) for word, token in tokens.items())
    vectors = {word: file.vector(row) for row, word in chosen}
    warnings = []
    if file.declared_rows not in (None, rows):
        warnings.append(f"its header gives {file.declared_rows:,} words, and it holds {rows:,}. Is it whole?")
    if undecodable:
        warnings.append(f"words that are not UTF-8 were skipped ({undecodable:,}). Save it as UTF-8 to use them.")
    if used := sorted(repeated.intersection(tokens.values())):
        warnings.append(f"of several rows for one word, the first is used ({len(used):,} words, such as {used[0]!r}).")
    return FoundVectors(
        file.format,
        rows,
        file.dimensions,
        tokens={word: token for word, token in tokens.items() if vectors[word].any()},
        vectors={word: vector for word, vector in vectors.items() if vector.any()},
        missing=near_matches(sorted(set(words) - set(tokens)), frequent),
        zero=[word for word in tokens if not vectors[word].any()],
        warnings=[f"{path}: {warning}" for warning in warnings],
    )


def near_matches(words: Sequence[str], tokens: Iterable[str]) -> dict[str, list[str]]:
    """Find up to three tokens for each word that equal it, accents aside, once each has lost at most one letter."""
    by_shortening: dict[str, list[str]] = {}
    for word in words:
        for shortening in _shortenings(word):
            by_shortening.setdefault(shortening, []).append(word)
    near: dict[str, set[str]] = {word: set() for word in words}
    for token in tokens if words else ():
        for shortening in by_shortening.keys() & _shortenings(token):
            for word in by_shortening[shortening]:
                near[word].add(token)
    return {
        word: sorted(get_close_matches(word, found, len(found) or 1, 0), key=lambda t: _bare(t) != _bare(word))[:3]
        for word, found in near.items()
    }


def _closest(word: str, tokens: Iterable[str]) -> str:
    return min(tokens, key=lambda token: (token != word, normalise(token) != normalise(word)))


def _folded(word: str) -> str:
    """Ignore case and `_` for space. `casefold` would make one word of Maße and Masse."""
    return normalise(word).lower().replace(" ", "_")


def _bare(word: str) -> str:
    if word.isascii():
        return word.lower()
    return "".join(letter for letter in unicodedata.normalize("NFD", word.lower()) if not unicodedata.combining(letter))


def _shortenings(word: str) -> set[str]:
    bare = _bare(word[:100])
    return {bare[:place] + bare[place + 1 :] for place in range(len(bare) + 1)}
