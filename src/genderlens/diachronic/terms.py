"""What can be followed: a word, a phrase, or several of these merged with `|`."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from genderlens.corpus.text import normalise
from genderlens.diachronic.words import one_word

Phrase = tuple[str, ...]
"""A phrase is one word or several in a row, spelt as the corpus's words are."""

_BETWEEN_WORDS = re.compile("[ '’]+")


class Term(NamedTuple):
    """A term is used wherever one of its `phrases` stands. Results list it under its `key`."""

    key: str
    phrases: tuple[Phrase, ...]

    @classmethod
    def of_word(cls, word: str) -> "Term":
        """Return the term for a word that is spelt as the corpus's words are."""
        return cls(word, ((word,),))

    @property
    def is_word(self) -> bool:
        """Tell whether the term is one word, which the fit itself gives a vector."""
        return self.phrases == ((self.key,),)


def parse_term(text: str, language: str | None = None) -> Term:
    """Read a term such as `nurse`, `prime minister` or `teacher|teachers`. Raise `ValueError` if it is none.

    A single word's key is in small letters. Any other key is as it was typed.
    """
    try:
        phrases = tuple(dict.fromkeys(_phrase(part, language) for part in normalise(text).split("|")))
    except ValueError:
        raise ValueError(f"{text!r} is no word of letters, and no phrase of such words") from None
    is_word = len(phrases[0]) == 1 and "|" not in text
    return Term(phrases[0][0] if is_word else normalise(text), phrases)


def term_key(text: str) -> str:
    """Return the key of a term in the settings."""
    return parse_term(text).key


def single_words(terms: Iterable[Term]) -> set[str]:
    """Return the terms that are one word, which the vocabulary has to keep."""
    return {term.key for term in terms if term.is_word}


def _phrase(text: str, language: str | None) -> Phrase:
    words: list[str] = []
    for piece in text.split() or [""]:
        try:
            words.append(one_word(piece, language))
        except ValueError:  # an apostrophe parts words in most scripts
            words += [one_word(part, language) for part in _BETWEEN_WORDS.split(piece.strip("'’"))]
    return tuple(words)
