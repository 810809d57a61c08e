"""People's ratings of words, and the ratings that a language's adjectives get from them. No corpus is read."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import fmean

from genderlens.corpus.files import single_member
from genderlens.corpus.tables.columns import Columns, Row, column_name
from genderlens.corpus.tables.records import read_records
from genderlens.errors import InputError
from genderlens.morphology.conditions import as_token
from genderlens.semantics.settings import GENDER_SCALE
from genderlens.semantics.wordnet import Wordnet, words_of

_WORD_COLUMNS = ("word", "words", "adjective", "lemma")
_GLASGOW_COLUMNS = {GENDER_SCALE: "gend_m", "valence": "val_m", "size": "size_m"}
_GLASGOW_ENDS = 1 + 7
_SENSE = re.compile(r"\s*\(.*\)$")
_BLANKS = ("", "na", "n/a", "nan", "none", "null", "-")


def read_ratings(path: Path, scale: str, *, respell: Callable[[str], str] = as_token) -> dict[str, float]:
    """Return each word's rating in the column `scale`."""
    return rate_words(read_rated_rows(path, scale), respell=respell)


def read_rated_rows(path: Path, scale: str) -> list[tuple[str, float]]:
    """Return each row's word, as written, and rating. The Glasgow norms' gender is turned, so that high is feminine."""
    name = column_name(scale)
    names = (name, _GLASGOW_COLUMNS.get(name, name), *(["rating"] if name == GENDER_SCALE else []))
    remedy = " Name the column of ratings with --scale, or gender.adjectives.scale."
    rows = []
    with single_member(path) as member:
        for row in read_records(member, Columns([_WORD_COLUMNS, names], remedy=remedy), Counter()):
            word, column = (next(name for name in own if name in row.cells) for own in (_WORD_COLUMNS, names))
            written, rating = str(row.cells[word] or "").strip(), _number(row, column)
            if written and rating is not None:
                rows.append((written, _GLASGOW_ENDS - rating if column == _GLASGOW_COLUMNS[GENDER_SCALE] else rating))
    if not rows:
        raise InputError("rates no word. Add rows under its header.", file=path)
    return rows


def rate_words(rows: Sequence[tuple[str, float]], *, respell: Callable[[str], str] = as_token) -> dict[str, float]:
    """Return each word's mean. Rows for senses, as in `light (weight)`, count only if it has no row of its own."""
    whole: defaultdict[str, list[float]] = defaultdict(list)
    senses: defaultdict[str, list[float]] = defaultdict(list)
    for written, rating in rows:
        (senses if _SENSE.search(written) else whole)[respell(_SENSE.sub("", written))].append(rating)
    return {word: fmean(ratings) for word, ratings in (senses | whole).items()}


def _number(row: Row, column: str) -> float | None:
    if (cell := str(row.cells[column]).strip()).lower() in _BLANKS:
        return None
    try:
        if math.isfinite(number := float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))):
            return number
    except ValueError:
        pass
    raise InputError(f"the rating {cell[:40]!r} is no number. Write one, or leave the cell empty.", file=row.place)


def rate_adjectives(
    path: Path, scale: str, *, english: Sequence[Path], wordnet: Wordnet, respell: Callable[[str], str]
) -> dict[str, float]:
    """Return the ratings of a language's adjectives. Without an `english` wordnet, the table rates them itself."""
    if not english:
        return read_ratings(path, scale, respell=respell)
    return translate_ratings(read_ratings(path, scale), Wordnet.read(english), wordnet)


def translate_ratings(
    ratings: Mapping[str, float], english: Wordnet, wordnet: Wordnet, *, nouns: bool = False
) -> dict[str, float]:
    """Give each adjective the mean over its rated synsets, and each synset the mean over its rated English words.

    With `nouns`, those are rated too.
    """
    found: defaultdict[str, list[float]] = defaultdict(list)
    for part in ("adjectives", "nouns") if nouns else ("adjectives",):
        rated = {word: offsets for word, offsets in getattr(english, part).items() if word in ratings}
        synsets = {offset: fmean(map(ratings.__getitem__, words)) for offset, words in words_of(rated).items()}
        for word, own in getattr(wordnet, part).items():
            found[word] += [synsets[each] for each in own if each in synsets]
    return {word: fmean(own) for word, own in found.items() if own}
