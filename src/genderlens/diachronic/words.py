"""What the bias study counts as a word. One rule serves all scripts, and rests on Unicode's properties."""

import re
import string
import unicodedata
from collections.abc import Collection, Mapping

import regex

from genderlens.corpus.text import normalise

HYPHEN, BREAK = "\u2010", "\u2e17"
"""These join the parts of a compound: a hyphen within a line, and one at its end, which may belong to no word."""

_MOST_PARTS = 10
_DOTLESS_I = ("tr", "az", "tur", "aze")
"""The languages for which Unicode's SpecialCasing makes I small as ı."""
_COMPATIBLE = regex.compile(r"[[\p{L}\p{M}]--\p{Decomposition_Type=Super}]+", regex.V1)
_OPTIONAL = regex.compile(
    r"(?<=[\p{Hebrew}\p{Arabic}\p{Syriac}\u0640]\p{M}*)\p{Mn}"  # vowel points
    r"|(?<=\p{Cyrillic})[\u0300\u0301]"  # stress
    r"|\u0640|\p{Variation_Selector}"  # the tatweel only stretches a word
    r"|(?<=[\p{Latin}\p{Cyrillic}\p{Greek}]\p{M}*)\p{Join_Control}"  # here it only decides on a ligature
)
_APOSTROPHE = regex.compile(r"(?<=[\p{Hebrew}\p{Cyrillic}])[’ʼ׳]")
_PART = (
    r"\p{L}(?:[\p{L}\p{M}]|\p{Join_Control}+(?=[\p{L}\p{M}])|[[\p{Word_Break=MidLetter}]--[:\uff1a]](?=\p{L})"
    r"""|(?<=\p{Hebrew})["'](?=\p{Hebrew})|(?<=\p{Cyrillic})'(?=\p{Cyrillic}))*"""
)
_WORD = regex.compile(_PART, regex.V1)
_COMPOUND = regex.compile(rf"{_PART}(?:[{HYPHEN}{BREAK}]{_PART})*", regex.V1)
_LINE_END = re.compile(r"-(?<=[^\W\d_]-)\s+(?=[^\W\d_])")
_JOINT = re.compile(f"([{HYPHEN}{BREAK}])")
_UNSPACED = (
    (regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}ー]+"), 4),
    (regex.compile(r"\p{Line_Break=Complex_Context}+"), 12),
)
"""The scripts that are written without spaces, each with a mean length that its words stay far below."""


def spelt(text: str, language: str | None = None) -> str:
    """Return the text as words are counted: small, in plain letters, and without optional marks."""
    if (text := normalise(text)).isascii() and not language:
        return text.lower()
    if not unicodedata.is_normalized("NFKC", text):
        text = _COMPATIBLE.sub(lambda letters: unicodedata.normalize("NFKC", letters[0]), text)
    text = _APOSTROPHE.sub("'", _OPTIONAL.sub("", small_i(text, language).lower()))
    return unicodedata.normalize("NFC", text.replace("״", '"').replace("\u2011", "-").replace(HYPHEN, "-"))


def small_i(text: str, language: str | None) -> str:
    """Return the text with its capitals I and İ made small, as the language does it."""
    text = unicodedata.normalize("NFC", text).replace("İ", "i")
    return text.replace("I", "ı") if language and language.partition("-")[0] in _DOTLESS_I else text


def split_words(text: str, language: str | None = None) -> list[str]:
    """Return the words, so `women's` counts towards `women` and `man-made` towards `man`. Numbers are left out."""
    words: list[str] = _WORD.findall(spelt(text, language))
    return words


def one_word(text: str, language: str | None = None) -> str:
    """Return the text as the corpus's words are spelled. Raise `ValueError` unless it is one word, with any hyphens."""
    word = spelt(text, language)
    if not all(map(_WORD.fullmatch, word.split("-"))):
        raise ValueError(f"{text!r} is not a single word of letters")
    return word


def pieces(text: str) -> list[str]:
    """Return what stands between spaces, once `mark_breaks` has joined the words that lines' ends broke."""
    return mark_breaks(text).split()


def mark_breaks(text: str) -> str:
    """Return the text with a `BREAK` for each hyphen and white space that stand between two letters."""
    for hyphen in (HYPHEN, BREAK, "¬"):  # the others are Fraktur's, and what text recognition makes of that
        if hyphen in text:
            text = text.replace(hyphen, "-")
    return _LINE_END.sub(BREAK, text)


def split_compounds(piece: str, language: str | None) -> list[str]:
    """Return the words of a piece as `split_words` does, but those that hyphens join as one compound."""
    if (bare := piece.strip(string.punctuation)).isascii() and bare.isalpha() and not language:  # for speed alone
        return [bare.lower()]
    found: list[str] = _COMPOUND.findall(spelt(piece, language).replace("-", HYPHEN))
    return found


def is_compound(token: str) -> bool:
    """Tell whether one of `split_compounds` has parts."""
    return HYPHEN in token or BREAK in token


def words_of_compound(compound: str, counts: Mapping[str, int], keep: Collection[str]) -> list[str]:
    """Return a compound's words, given the `counts` of all of a corpus's words and compounds.

    A word that a line's end broke is joined if the corpus more often writes it so than with a hyphen, or else if its
    second half is no word. The hyphenated words in `keep` stay whole.
    """
    first, *rest = _JOINT.split(compound)
    parts = [first]
    for joint, part in zip(rest[::2], rest[1::2], strict=True):
        whole, apart = counts.get(parts[-1] + part, 0), counts.get(parts[-1] + HYPHEN + part, 0)
        if joint == BREAK and (whole > apart or (whole == apart and not counts.get(part))):
            parts[-1] += part
        else:
            parts.append(part)
    words = []
    while parts:
        ends = range(min(len(parts), _MOST_PARTS), 1, -1)
        length = next((end for end in ends if "-".join(parts[:end]) in keep), 1)
        words.append("-".join(parts[:length]))
        del parts[:length]
    return words


def lacks_spaces(text: str) -> bool:
    """Tell whether a text is mostly in a script such as Chinese or Thai, and has not been cut into words."""
    letters = sum(map(str.isalpha, text))
    for script, longest in _UNSPACED:
        runs = script.findall(text)
        if sum(map(len, runs)) > max(letters / 2, longest * len(runs)):
            return True
    return False
