"""One spelling for text that looks the same."""

import re
import unicodedata

LONGEST_PARAGRAPH = 1 << 16
"""A paragraph of plain text or TEI is cut at about this many characters."""
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff"
    "\ud800-\udfff]"  # half a character, as JSON can hold
)


def normalise(text: str) -> str:
    """Compose accents, drop invisible characters, and turn all white space into single spaces."""
    plain = text.strip()
    if plain.isprintable() and "  " not in plain:  # no character is invisible, and every space is U+0020
        return unicodedata.normalize("NFC", plain)
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())


def printable(name: str) -> str:
    """Replace what UTF-8 cannot encode. A file's name need not be UTF-8, and stored text must."""
    return name.encode(errors="replace").decode()


def split_near_end(text: str) -> tuple[str, str]:
    """Split the text in its second half: after the last sentence, or else the last word, or else at the end."""
    for mark in (". ", " ", "\n", "\t"):
        if (place := text.rfind(mark, len(text) // 2)) >= 0:
            return text[: place + len(mark)], text[place + len(mark) :]
    return text, ""
