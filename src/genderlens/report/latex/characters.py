"""What LaTeX prints for each character, and how wide that is.

A file keeps the real characters. At its top it declares a substitute for each that pdflatex has no letter for. LuaLaTeX
and XeLaTeX take the substitute only if the current font lacks the character.

Widths are upper bounds for Computer Modern, in units of two digits, which is about an em.
"""

import string
import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

_DECLARE = (
    r"\providecommand\genderlenscharacter[2]{\ifdefined\Umathcode\iffontchar\font`#1 \else\catcode`#1 13 \begingroup"
    r"\lccode126 `#1 \lowercase{\endgroup\protected\def~}{#2}\fi\else"
    r"\expandafter\protected\expandafter\def\csname\detokenize{u8:#1}\endcsname{#2}\fi}"
)
# The Cyrillic font of the American Mathematical Society comes with every TeX, and needs no package.
_CYRILLIC_FONT = r"\def\GLcyrillic#1{\mbox{\font\GLfont wncyr10 at\csname f@size\endcsname pt\GLfont\char#1}}"

_WIDTHS = {
    character: width
    for width, characters in {
        0.29: "il.,:;!'`|‘’¡",
        0.34: " fj-",
        0.4: "rstI()[]",
        0.46: "cez",
        0.5: string.digits,
        0.53: 'agoJ"$*/?\\^{}~–“”¿ßø',
        0.58: "bdhknpquvxyS",
        0.74: "wBCEFLPRTZ",
        0.8: "ADGHKNOQUVXY&+<=>@_æœØ",
        0.85: "m#%",
        1.05: "MWÆŒ",
        1.35: "—…",
    }.items()
    for character in characters
}
_ACCENTED = "áàâäãåăçćčďéèêëěíìîïĺľłńñňóòôöõőŕřśšşșťţțúùûüůűýÿźżž"
_NATIVE = frozenset([*_WIDTHS, *_ACCENTED, *_ACCENTED.upper()])
"""pdflatex sets these under any preamble."""

_ACCENTS = {
    **dict(zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308", "`'^~=u.\"", strict=True)),
    **dict(zip("\u030a\u030b\u030c\u0323\u0327\u0331", "rHvdcb", strict=True)),
    "\u0326": "textcommabelow",
    "\u0328": r"UseTextAccent{T1}{\k}",
}
_CYRILLIC = {
    **dict(zip("абцдефгхијклмнопчрстувщшызьъ", [*range(97, 123), 126, 127], strict=True)),
    **dict(zip("АБЦДЕФГХИЈКЛМНОПЧРСТУВЩШЫЗЬЪ", [*range(65, 91), 94, 95], strict=True)),
    **{letter: code for code, letter in enumerate("ЊЉЏЭІЄЂЋњљџэієђћЮЖЙЁѴѲЅЯюжйёѵѳѕя")},
    **{"Ѣ": 35, "ѣ": 43, "№": 125},
}
_WIDE_CYRILLIC = "жмфшщыъюњљђћѣ"
_HEBREW = dict(
    zip(
        "אבגדהוזחטיךכלםמןנסעףפץצקרשת" + "".join(map(chr, range(0x5B0, 0x5BC))) + "־׳״",
        [*"’bgdhwzḥṭykklmmnns‘ppṣṣqršt", *"eeaoieeaaoou", *"-’”"],
        strict=True,
    )
)
_GREEK = {
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", (rf"\mathrm{{{letter}}}" for letter in "ABEZHIKMNOPTX"), strict=True)),
    **{"ο": "o", "ς": r"\varsigma", "λ": r"\lambda", "Λ": r"\Lambda"},
    **{letter: "\\" + unicodedata.name(letter).split()[-1].lower() for letter in "αβγδεζηθικμνξπρστυφχψω"},
    **{letter: "\\" + unicodedata.name(letter).split()[-1].title() for letter in "ΓΔΘΞΠΣΥΦΨΩ"},
}
_MATHS = _GREEK | {
    **{"−": "-", "±": r"\pm", "×": r"\times", "÷": r"\div", "·": r"\cdot", "≤": r"\leq", "≥": r"\geq", "≠": r"\neq"},
    **{"≈": r"\approx", "∼": r"\sim", "∞": r"\infty", "√": r"\surd", "∑": r"\Sigma", "∈": r"\in", "∆": r"\Delta"},
    **{"→": r"\rightarrow", "←": r"\leftarrow", "↔": r"\leftrightarrow", "↑": r"\uparrow", "↓": r"\downarrow"},
    **{"°": r"{}^\circ", "′": "{}'", "•": r"\bullet", "†": r"\dagger", "‡": r"\ddagger", "✓": r"\surd"},
    **{"§": r"\mathsection", "¶": r"\mathparagraph", "⟨": r"\langle", "⟩": r"\rangle"},
}
_OF_T1 = {
    **{"«": "guillemotleft", "»": "guillemotright", "‹": "guilsinglleft", "›": "guilsinglright"},
    **{"„": "quotedblbase", "‚": "quotesinglbase", "đ": "dj", "Đ": "DJ", "ð": "dh", "Ð": "DH", "þ": "th", "Þ": "TH"},
    **{"ŋ": "ng", "Ŋ": "NG"},
}
_OF_TEXT = {
    **{"ł": r"\l", "Ł": r"\L", "ı": r"\i", "£": r"\pounds", "€": r"\texteuro", "©": r"\copyright"},
    **{"‐": "-", "‑": "-", "‒": "--", "―": "---", "ʼ": "'", "ʻ": "`", "´": r"\'{}"},
    **{raised: rf"\textsuperscript{{{plain}}}" for raised, plain in zip("⁰¹²³⁴⁵⁶⁷⁸⁹ªº", "0123456789ao", strict=True)},
}


class _Substitute(NamedTuple):
    latex: str
    width: float


@cache
def character_width(character: str) -> float:
    """Return the width of a character, or of its substitute."""
    return _substitute(character).width


def declarations(characters: Iterable[str]) -> list[str]:
    """Return the commands that let any engine set these characters. Most Latin text needs none."""
    foreign = sorted(each for each in set(characters) - _NATIVE if not each.isascii())
    own = [rf"\genderlenscharacter{{{each}}}{{{_substitute(each).latex}}}" for each in foreign]
    font = [_CYRILLIC_FONT] if any(r"\GLcyrillic" in line for line in own) else []
    return [_DECLARE, *font, *own] if own else []


def code_point(character: str) -> str:
    """Return what stands for a character that cannot be shown, as in [U+4E2D]."""
    return f"[U+{ord(character):04X}]"


@cache
def _substitute(character: str) -> _Substitute:
    if character in _WIDTHS:
        return _Substitute(character, _WIDTHS[character])
    if character in _CYRILLIC:
        width = 0.84 if character.lower() in _WIDE_CYRILLIC else 0.62
        return _Substitute(rf"\GLcyrillic{{{_CYRILLIC[character]}}}", width if character.islower() else 1.5 * width)
    if character in _HEBREW:
        latex, width = _substitute(_HEBREW[character])
        return _Substitute(rf"{{\itshape {latex}}}", width + 0.1)
    if character in _MATHS:
        return _Substitute(rf"\ensuremath{{{{{_MATHS[character]}}}}}", 1.0 if character in "∞→←↔ΗΜΝ∆Δ✓√" else 0.8)
    if character in _OF_T1:
        return _Substitute(rf"\UseTextSymbol{{T1}}{{\{_OF_T1[character]}}}", 0.8)
    if character in _OF_TEXT:
        return _Substitute(f"{{{_OF_TEXT[character]}}}", 1.15 if character in "©―" else 0.8)
    if character in _ACCENTS:  # such as the mark of stress on a Russian vowel
        return _Substitute(rf"\llap{{\{_ACCENTS[character]}{{}}}}", 0)
    if unicodedata.category(character) == "Cf" or unicodedata.name(character, "").startswith("HEBREW POINT"):
        return _Substitute("", 0)
    return _composed(character) or _Substitute(
        f"{{{code_point(character)}}}", sum(map(character_width, code_point(character)))
    )


def _composed(character: str) -> _Substitute | None:
    """Return a letter under its accents, or the letters of a ligature."""
    parts = unicodedata.normalize("NFKD", character)
    base, rest = parts[0], parts[1:]
    if parts == character or not base.isalnum():
        return None
    if not all(mark in _ACCENTS for mark in rest):
        if not all(part.isalnum() or unicodedata.combining(part) for part in rest):
            return None
        return _Substitute("".join(_substitute(part).latex for part in parts), sum(map(character_width, parts)))
    latex, width = _substitute(base)
    if not base.isascii():
        return _Substitute(latex + "".join(_substitute(mark).latex for mark in rest), width)
    if base in "ij" and rest and unicodedata.combining(rest[0]) == unicodedata.combining("\u0301"):
        latex = f"\\{base}"
    for mark in rest[:1]:
        latex = f"\\{_ACCENTS[mark]}{{{latex}}}"
    further = "".join(_substitute(mark).latex for mark in rest[1:])
    return _Substitute(latex + further, width + 0.15 * (character in "ďľťĽ"))
