"""What Unicode says of letters: their two cases, and the plain letters behind those that only typesetting needs."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import regex

DOTLESS_LOWER = {"İ": "i", "I": "ı"}
"""The small letters of these capitals, in an alphabet that has both a dotted and a dotless i."""

# Raised letters and Latin-1's micro sign are not among them, as `1º` and `µm` are spelled so in treebanks.
_TYPESET = regex.compile(
    r"[\p{L}&&[\p{dt=compat}\p{dt=font}\p{dt=wide}\p{dt=narrow}\p{dt=initial}\p{dt=medial}\p{dt=final}\p{dt=isolated}]"
    r"--[\x00-\xff]]",
    regex.VERSION1,
)
_STRETCH = regex.compile(r"[\p{L}&&\p{Joining_Type=Join_Causing}]+", regex.VERSION1)
_IN_WORDS = regex.compile(r"[\p{L}\p{M}]")
_PLANE = 0x10000


class Casing(NamedTuple):
    lower: Callable[[str], str]
    upper: Callable[[str], str]


def casing(*, dotless_i: bool) -> Casing:
    """Return the functions that change case, in the usual way or in an alphabet with a dotless i."""
    return Casing(_dotless_lower, _dotless_upper) if dotless_i else Casing(str.lower, str.upper)


def _dotless_lower(text: str) -> str:
    return text.replace("İ", "i").replace("I", "ı").lower()


def _dotless_upper(text: str) -> str:
    return text.replace("i", "İ").upper()


def to_plain_letters(text: str) -> str:
    """Replace ligatures, positional and wide forms by their letters, and drop the tatweel that stretches a word."""
    if text.isascii():
        return text
    pattern, plain = _plain_letters()

    def replacement(match: re.Match[str]) -> str:
        if match["stretch"] is None:
            return plain.get(match[0], match[0])
        neighbours = text[match.start() - 1 : match.start()] + text[match.end() : match.end() + 1]
        return "" if _IN_WORDS.search(neighbours) else match[0]  # on its own, it is a dash

    replaced, count = pattern.subn(replacement, text)
    return unicodedata.normalize("NFC", replaced) if count else text


@cache
def _plain_letters() -> tuple[re.Pattern[str], dict[str, str]]:
    """Return a pattern that finds the letters to replace, and their replacements.

    `re` looks the first plane's letters up in a bitmap, several times as fast as `regex` tests their properties.
    """
    characters = "".join(map(chr, range(2 * _PLANE)))
    plain = {}
    for letter in _TYPESET.findall(characters):
        letters = _STRETCH.sub("", unicodedata.normalize("NFKC", letter)).strip()
        if " " not in letters:  # a sign for a whole phrase stays one token
            plain[letter] = letters
    stretches = "".join(_STRETCH.findall(characters))
    first_plane = "".join(letter for letter in plain if ord(letter) < _PLANE)
    any_letter = f"[{stretches}{first_plane}{chr(_PLANE)}-{max(plain)}]"
    return re.compile(f"{any_letter}(?P<stretch>(?<=[{stretches}])[{stretches}]*)?"), plain
