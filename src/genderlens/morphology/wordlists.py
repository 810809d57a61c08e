"""The tables that define the evaluation set: concepts, their words, gender overrides, and a user's own nouns."""

from collections import Counter
from collections.abc import Callable, Collection
from functools import cache
from pathlib import Path

from genderlens.corpus.tables.lists import read_table
from genderlens.corpus.text import normalise
from genderlens.errors import InputError
from genderlens.morphology.conditions import as_token
from genderlens.morphology.gender import FEMININE, MASCULINE, NEUTER, written_gender
from genderlens.morphology.spelling import NounConventions, Spelling

EXCLUDED = "exclude"

Respelling = Callable[[str], str]
NEUTERS = "neuter nouns"
"""The reason under which `dropped` counts them."""

LEXICON_COLUMNS = (("word", "lemma", "noun", "lemme"), ("gender", "genus", "genre"))


def respelling(spelling: Spelling, conventions: NounConventions) -> Respelling:
    """Return the function that turns a listed word into its token in the annotated corpus."""
    respell = spelling.for_tokens().apply

    def token(word: str) -> str:
        return as_token(respell(conventions.unstressed(normalise(word))))

    written = {token(listed): token(word) for listed, word in conventions.written_as.items()}
    return cache(lambda word: written.get(own := token(word), own))


def read_concepts(path: Path) -> list[str]:
    """Return the table's distinct NorthEuraLex concept ids in order, and refuse a table that has none."""
    concepts = list(dict.fromkeys(concept for _, (concept,) in read_table(path, ("concept",)) if concept))
    if not concepts:
        raise InputError("lists no concept. Add NorthEuraLex ids such as Auge::N, one on each line.", file=path)
    return concepts


def read_northeuralex(
    path: Path, *, language: str, concepts: Collection[str], respell: Respelling = as_token
) -> dict[str, list[str]]:
    """Map each of the language's words for the concepts to those that it names. A word counts once."""
    wanted = set(concepts)
    words: dict[str, list[str]] = {}
    for _, (code, concept, form) in read_table(path, ("language_id", "concept_id", "word_form"), quoted=False):
        if code == language and concept in wanted and (word := respell(form)) and concept not in words.get(word, ()):
            words.setdefault(word, []).append(concept)
    if not words:
        remedy = "Check the language's wordlist_code in the catalogue, and data/concepts.tsv."
        raise InputError(f"has no word for the listed concepts with Language_ID {language!r}. {remedy}", file=path)
    return words


def read_overrides(path: Path, *, respell: Respelling = as_token) -> dict[str, str]:
    """Map words to `m`, `f`, `n` or `exclude`."""
    overrides: dict[str, str] = {}
    for line, (word, cell) in read_table(path, LEXICON_COLUMNS):
        gender = written_gender(cell) or cell.lower()
        if not word or gender not in (MASCULINE, FEMININE, NEUTER, EXCLUDED):
            remedy = f"Give a word, and m, f, n or {EXCLUDED}."
            raise InputError(f"{word!r} has the gender {cell!r}. {remedy}", file=path, line=line)
        if overrides.setdefault(respell(word), gender) != gender:
            raise InputError(f"{word!r} is listed with two genders. Keep one row.", file=path, line=line)
    return overrides


def read_gendered_words(
    path: Path, *, respell: Callable[[str], str] = normalise, dropped: Counter[str] | None = None
) -> dict[str, str]:
    """Map each word to `m` or `f`, in sorted order. Repeated rows count once, and neuters are counted in `dropped`."""
    listed: dict[str, tuple[str, int]] = {}
    for line, (written, cell) in read_table(path, LEXICON_COLUMNS):
        if not (word := written and respell(written)):
            raise InputError("the row has no word. Add it, or remove the row.", file=path, line=line)
        if (gender := written_gender(cell)) is None:
            remedy = "Write m or f (or n, which is left out), or remove the row."
            raise InputError(f"{written!r} has the gender {cell!r}. {remedy}", file=path, line=line)
        earlier, earlier_line = listed.setdefault(word, (gender, line))
        if earlier != gender:
            message = f"{written!r} is {gender} here and {earlier} on line {earlier_line}. Keep one row, or neither."
            raise InputError(message, file=path, line=line)
    words = {word: gender for word, (gender, _) in sorted(listed.items()) if gender != NEUTER}
    if dropped is not None and len(words) < len(listed):
        dropped[NEUTERS] += len(listed) - len(words)
    return words
