"""Any text as LaTeX prints it: escaped, so that it can give no command, measured, and with places to break."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from genderlens.report.latex.characters import character_width, code_point

_ESCAPES = str.maketrans(
    {
        **{character: f"\\{character}" for character in "#$%&_{}"},
        # After a row's end, these would be read as its option.
        **{character: f"{{{character}}}" for character in "[]*"},
        "`": r"\mbox{`}",  # in LuaLaTeX, braces alone prevent no ligature
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\texttt{\char34}",  # LaTeX's default encoding has no \textquotedbl
    }
)
_CONTROL = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_REFUSED = re.compile("[\ud800-\udfff\ufeff\ufffd-\uffff]")
"""Some engine takes each of these for damage to the file."""
_DOUBLED = re.compile(r"([-',])(?=\1)")
_JOINTS = re.compile(r"(?<=[-/._:,=|])(?![-',])")
_LONGEST_PIECE = 5.0
_LONGEST_IN_PROSE = 12.0


def plain(text: str) -> str:
    """Return a text on one line, in the characters that a LaTeX file will hold."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", _REFUSED.sub(lambda found: code_point(found[0]), text))
    return _CONTROL.sub(" ", text)


def escape(text: str) -> str:
    """Return a text that LaTeX prints as it is."""
    return _DOUBLED.sub(r"\1\\mbox{}", plain(text).translate(_ESCAPES))


@lru_cache(maxsize=2**16)
def width(text: str) -> float:
    """Return the most that a `plain` text can measure, in units of two digits."""
    return sum(map(character_width, text))


def breakable(text: str, line: float = _LONGEST_IN_PROSE) -> str:
    """Escape a text, and let a word that is wider than the line, such as a hash or a path, break within."""
    words = plain(text).split(" ")
    if max(map(width, words)) <= line:
        return escape(text)
    return " ".join(r"\allowbreak{}".join(map(escape, _pieces(word, line))) for word in words)


def wrap(text: str, line: float) -> list[str]:
    """Return a `plain` text in lines of at most this width. Each keeps the space that it ends with."""
    lines, used = [""], 0.0
    for word in text.split(" "):
        for piece in _pieces(word, line):
            if used + width(piece) > line and lines[-1].strip():
                lines.append("")
                used = 0
            lines[-1] += piece
            used += width(piece)
        lines[-1] += " "
        used += width(" ")
    return lines


def shortened(text: str, most: float) -> str:
    """Return a `plain` text, cut off with an ellipsis if it is wider than `most`."""
    return text if width(text) <= most else f"{wrap(text, most)[0].rstrip()}…"


def _pieces(word: str, line: float) -> Iterator[str]:
    if width(word) <= line:
        yield word
        return
    for part in filter(None, _JOINTS.split(word)):
        if width(part) <= line:
            yield part
            continue
        piece, used = "", 0.0
        for character in part:
            if piece and (own := character_width(character)) and used + own > _LONGEST_PIECE:
                yield piece
                piece, used = "", 0.0
            piece, used = piece + character, used + character_width(character)
        yield piece
