"""Finds the vectors of some words in a user's file, in one pass that keeps no other vector."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path

from genderlens.corpus.text import normalise
from genderlens.embeddings.formats import Row, VectorFile
from genderlens.progress import Progress, silent
from genderlens.storage import Array

_SUGGESTED_FROM = 200_000
"""Near matches come from this many rows. Vector files start with their most frequent words."""
_NOUN_TAG = re.compile(r"(?<=.)[_|/](?:NOUN|NN|N)$")
_CAPITALISED_SHARE, _FEWEST_CAPITALISED = 0.75, 10
"""A file capitalises nouns if the first row of this share of the words, and of this many, has a capital."""
_RIVALLED_SHARE, _FEWEST_RIVALLED = 0.1, 5
"""Fewer words with an earlier row in another case are usual, as some nouns are names too."""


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
    examples: list[str] = field(default_factory=list)
    """A few of the file's own words, which show how it writes them."""


def find_vectors(path: Path, words: Collection[str], *, progress: Progress = silent) -> FoundVectors:
    """Give each word the first row that is spelt as it is, or else the first that differs only in how it is written.

    That is in case, in `_` for a space, or by quotes or a noun's tag. If the words are all in lower case and the file
    capitalises them, as German does, they take the capitalised rows.
    """
    file = VectorFile(path, progress=progress)
    candidates: dict[str, dict[str, Row]] = {_folded(word): {} for word in words}
    frequent: list[str] = []
    repeated: set[str] = set()
    rows = undecodable = 0
    for row in file.rows():
        rows += 1
        if (token := file.word(row[1])) is None:
            undecodable += 1
            continue
        if rows <= _SUGGESTED_FROM:
            frequent.append(token)
        spellings = candidates.get(_folded(token))
        if spellings is not None and spellings.setdefault(token, row) is not row:
            repeated.add(token)

    rows_of = {word: found for word in sorted(words) if (found := candidates[_folded(word)])}
    tokens, warnings = _choose_rows(rows_of)
    chosen = sorted((candidates[_folded(word)][token], word) for word, token in tokens.items())
    vectors = {word: file.vector(row) for row, word in chosen}
    examples = frequent[:1000][:: max(len(frequent[:1000]) // 4, 1)][-3:]
    if 2 * len(tokens) < len(words):
        shown = ", ".join(map(repr, examples))
        warnings.append(f"it has only {len(tokens):,} of the {len(words):,} words. Its own are written as in {shown}.")
    if file.has_column_names:
        warnings.append("its first row has no numbers, and was skipped as the names of the columns.")
    if file.declared_rows not in (None, rows):
        warnings.append(f"its header gives {file.declared_rows:,} words, and it holds {rows:,}. Is it whole?")
    if undecodable:
        warnings.append(f"words that are not UTF-8 were skipped ({undecodable:,}). To use them, give --encoding.")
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
        examples=examples,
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


def _choose_rows(rows_of: Mapping[str, Mapping[str, Row]]) -> tuple[dict[str, str], list[str]]:
    """Return each word's token, from those that it may take in the file's order, and the warnings about case."""
    capitalised = _capitalises(rows_of)
    tokens = {word: _closest(word.capitalize() if capitalised else word, rows) for word, rows in rows_of.items()}
    if capitalised:
        passed_over = [word for word, rows in rows_of.items() if tokens[word] != _closest(word, rows)]
        if not passed_over:
            return tokens, []
        example = f"{len(passed_over):,} words, such as {tokens[passed_over[0]]!r} for {passed_over[0]!r}"
        return tokens, [f"it capitalises these nouns, so of rows that differ in case those are used ({example})."]
    first = {word: next(iter(rows)) for word, rows in rows_of.items()}
    rivals = [word for word in tokens if _written(first[word]) != _written(tokens[word])]
    if len(rivals) >= max(_RIVALLED_SHARE * len(tokens), _FEWEST_RIVALLED):
        example = f"{len(rivals):,} words, such as {first[rivals[0]]!r} before {tokens[rivals[0]]!r}"
        remedy = "The lexicon's spelling is used, so write each noun in the case that the vectors' text does."
        return tokens, [f"an earlier row differs only in case ({example}). {remedy}"]
    return tokens, []


def _capitalises(rows_of: Mapping[str, Mapping[str, Row]]) -> bool:
    """Tell whether words in lower case mostly come first with a capital. An earlier row is a more frequent one."""
    if any(word != word.lower() for word in rows_of):
        return False
    first = sorted((row[0], _written(token)) for rows in rows_of.values() for token, row in [*rows.items()][:1])
    initials = [word[0] for _, word in first if word[:1].isupper()]
    in_ascii = [letter for letter in initials if letter.isascii()] or initials
    if in_ascii == sorted(in_ascii):  # in an alphabetical file, the order says nothing
        return False
    return len(initials) >= max(_CAPITALISED_SHARE * len(first), _FEWEST_CAPITALISED)


def _closest(word: str, tokens: Iterable[str]) -> str:
    def distance(token: str) -> tuple[bool, bool, bool]:
        return token != word, normalise(token) != normalise(word), _written(token) != _written(word)

    return min(tokens, key=distance)


def _written(token: str) -> str:
    """Return the word without R's quotes or a noun's tag, as in `"casa"` and `casa_NOUN`, and with `_` for space."""
    if len(token) > 2 and token[0] == token[-1] == '"':
        token = token[1:-1]
    if token.endswith("N"):
        token = _NOUN_TAG.sub("", token)
    return normalise(token).replace(" ", "_")


def _folded(word: str) -> str:
    """Ignore case too. `casefold` would make one word of Maße and Masse."""
    return word.lower() if word.isascii() and word.isalnum() else _written(word).lower()


def _bare(word: str) -> str:
    if word.isascii():
        return word.lower()
    return "".join(letter for letter in unicodedata.normalize("NFD", word.lower()) if not unicodedata.combining(letter))


def _shortenings(word: str) -> set[str]:
    bare = _bare(word[:100])
    return {bare[:place] + bare[place + 1 :] for place in range(len(bare) + 1)}
