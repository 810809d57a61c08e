"""What the bias study counts as a word."""

import regex

from genderlens.corpus.text import normalise

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")


def split_words(text: str) -> list[str]:
    """Lower-cased runs of letters, so `women's` counts towards `women`, and numbers are left out."""
    words: list[str] = _WORD.findall(normalise(text).lower())
    return words


def one_word(text: str) -> str:
    """The text as the corpus's words are spelled, if it is exactly one."""
    word = normalise(text).lower()
    if not _WORD.fullmatch(word):
        raise ValueError(f"{text!r} is not a single word of letters")
    return word
