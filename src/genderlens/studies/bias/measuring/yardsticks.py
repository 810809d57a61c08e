"""Gathers what is known of a corpus's words from outside it, which the axis is then held against."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from genderlens.diachronic.gendered_words import ENGLISH, base_language, listed_languages, recognise_language
from genderlens.diachronic.index.articles import guess_genders
from genderlens.diachronic.index.search import respelt
from genderlens.diachronic.measures.validity import Yardsticks
from genderlens.diachronic.pairs import GENDER_POLES, PairTable
from genderlens.diachronic.words import spelt
from genderlens.semantics.ratings import rate_words, read_rated_rows, translate_ratings
from genderlens.semantics.settings import GENDER_SCALE
from genderlens.semantics.wordnet import THING, Wordnet
from genderlens.studies.bias.question import Fitted


class References(NamedTuple):
    """These files are at hand. Ratings reach another language through its `wordnets` and the `english` one."""

    ratings: Path | None = None
    english: Sequence[Path] = ()
    wordnets: Sequence[Path] = ()
    rated_rows: Sequence[tuple[str, float]] = ()
    """These are the rows of the `ratings`, if they have been read already."""


def gather_yardsticks(fitted: Fitted, pairs: PairTable, language: str | None, files: References) -> Yardsticks:
    """Return the anchors, ratings and inanimate nouns of a corpus. An axis other than gender has none.

    Without a `language`, the vocabulary shows it.
    """
    if pairs.poles != GENDER_POLES:
        return Yardsticks()
    vocabulary, index = dict.fromkeys(fitted.model.words), fitted.text.index if fitted.text else None
    code = base_language(language) or recognise_language(vocabulary)
    listed = listed_languages().get(code or "")

    def respell(word: str) -> str:
        return respelt(index, spelt(word, language)) if index else spelt(word, language)

    wordnet = Wordnet.read(files.wordnets, respell=respell)
    things = dict(listed.things) if listed else {}
    if index and "grammar" in index.about and (files.wordnets or not listed):
        for word, gender in index.about["grammar"]["genders"].items():
            if not files.wordnets or ((meaning := wordnet.meaning(word)) and meaning.kind == THING):
                things.setdefault(word, gender)
    elif index and not listed:
        things = guess_genders(index, pairs.pairs, fitted.model.words)

    rows = files.rated_rows or (read_rated_rows(files.ratings, GENDER_SCALE) if files.ratings else [])
    ratings = rate_words(rows, respell=respell)
    if rows and files.english and code != ENGLISH:
        translated = translate_ratings(rate_words(rows), Wordnet.read(files.english), wordnet, nouns=True)
        ratings = max(ratings, translated, key=lambda own: len(own.keys() & vocabulary))  # the table may be the user's
    return Yardsticks(listed.anchors if listed else {}, ratings, things)
