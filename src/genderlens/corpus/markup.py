"""Takes out of a text what is not its words: HTML, entities, written escapes and web addresses."""

import html
import re
from collections import Counter

_ESCAPE = re.compile(
    r"\\(?:(?P<bytes>x[0-9a-f]{2}(?:\\x[0-9a-f]{2})*+)|u(?P<code>[0-9a-fA-F]{4})|U000(?P<far>[0-9a-fA-F]{5})"
    r"""|(?P<short>[n"']|[rt](?![a-z])|(?<=\\[nrt]\\)[rt]))"""  # a backslash may well stand before a word
)
_SHORT = {"n": "\n", "r": "\n", "t": " "}
_CODE_POINT = re.compile(r"<U\+(?:000)?([0-9A-F]{4,5})>")  # as R writes what its locale lacks
_COLOUR = re.compile(r"\x1b\[[0-9;]*+[A-Za-z]")
_ENTITY = re.compile(r"&(?:amp;)*(#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});")
_HIDDEN = re.compile(
    r"<(?:!--(?:[^<-]|<(?!!--)|-(?!->))*+--|(script|style)\b[^<>]*+>(?:[^<]|<(?!/?\1))*+</\1\s*+)>", re.IGNORECASE
)
# A tag with attributes must give its first or second a value, or a stray < in scanned text would take words with it.
_TAG = re.compile(
    r"""<(?<!<<)(?:/?([A-Za-z][\w:.-]*+)(?:\s*+/?|(?:\s++[\w:.-]++(?!\s*+=))?+\s++[\w:.-]++\s*+=[^<>]*+)"""
    r"|(?:!(?i:doctype)|\?xml)[^<>]*+)>"
)
_INLINE = {"b", "i", "u", "s", "em", "strong", "span", "font", "small", "mark", "wbr"}
_REST = r"""(?:[.,;:!?)]*+[^\s<>"“”»\[\].,;:!?)])*+"""
_HOST = r"[A-Za-z0-9-]{1,63}+(?:\.[A-Za-z0-9-]{1,63}+){0,8}"
# A country's domain needs more than a word after it, or student.he/she would be an address.
_ADDRESS = re.compile(
    rf"(?i:(?:https?|ftp)://|\bwww\.(?=\w)){_REST}"
    rf"|(?<![\w.-]){_HOST}\.(?:(?:com|org|net|edu|gov|int)/|[a-z]{{2}}/(?![^\W0-9]++(?![0-9/=?-])))(?=\w){_REST}"
    rf"|(?<![\w.+-])[\w.+-]{{1,64}}+@{_HOST}\.[a-z]{{2,}}\b"
)
_PATH = re.compile(r"/(?:/|(?<=\.[a-z]{2}/)|(?<=\.[a-z]{3}/))")
_BROKEN_SOFTLY = re.compile(r"\u00ad[ \t]*+\n\s*+")


def without_markup(text: str, dropped: Counter[str]) -> str:
    """Return the text as a reader would see it, and count the tags and addresses that were taken out in `dropped`.

    Few texts have any markup, so each step first looks for one character, which is far quicker than its pattern.
    """
    if "\\" in text:
        text = _ESCAPE.sub(_unescaped, text)
    if "\x1b" in text:
        text = _COLOUR.sub("", text)
    if "&" in text:
        text = _ENTITY.sub(_character, text).replace("&nbsp", " ")
    if "<" in text:
        text = _CODE_POINT.sub(lambda found: chr(int(found[1], 16)), text)
        text = _replace(_HIDDEN, text, "HTML comments, scripts and styles", dropped)
        text = _replace(_TAG, text, "HTML tags", dropped)
    if "@" in text or "www." in text or ("/" in text and _PATH.search(text)):
        text = _replace(_ADDRESS, text, "web addresses", dropped)
    return _BROKEN_SOFTLY.sub("", text) if "\u00ad" in text else text


def _unescaped(escape: re.Match[str]) -> str:
    if escape["bytes"]:
        return bytes.fromhex(escape[0].replace("\\x", "")).decode(errors="replace")
    if code := escape["code"] or escape["far"]:
        return chr(int(code, 16))
    return _SHORT.get(escape["short"], escape["short"])


def _character(entity: re.Match[str]) -> str:
    """Leave alone what only starts as an entity does, such as &notes;."""
    character = html.unescape(f"&{entity[1]};")
    return character if len(character) <= 2 else entity[0].replace("amp;", "")


def _replace(pattern: re.Pattern[str], text: str, reason: str, dropped: Counter[str]) -> str:
    """Styling may stand within a word. Anything else parts the words around it."""
    text, count = pattern.subn(lambda found: "" if found.lastindex and found[1].lower() in _INLINE else " ", text)
    if count:
        dropped[reason] += count
    return text
