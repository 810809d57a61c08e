"""What the bias study counts as a word."""

import regex

from genderlens.corpus.text import normalise

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")


def split_words(text: str) -> list[str]:
    """Return the lower-cased runs of letters, so `women's` counts towards `women`, and numbers are left out."""
    words: list[str] = _WORD.findall(normalise(text).lower())
    return words


def one_word(text: str) -> str:
    """Return the text as the corpus's words are spelled. Raise `ValueError` unless it is exactly one word."""
    word = normalise(text).lower()
    if not _WORD.fullmatch(word):
        raise ValueError(f"{text!r} is not a single word of letters")
    return word
