"""Finds nested markup in one pass, however unbalanced it is, and replaces links by their visible text."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable

GAP = "\x7f"
"""Marks where something was removed, so that its neighbours do not join into new markup. `normalise` drops it."""
BLANK = GAP + " \t"

Span = tuple[int, int]
FILE_NAME = re.compile(
    r"\.(?:jpe?g|png|svg|gif|tiff?|webp|xcf|pdf|djvu|og[gav]|opus|wav|flac|mp3|midi?|webm|mpe?g|stl)\s*$", re.IGNORECASE
)
_FILES = {"file", "image", "media"}  # every wiki knows the English names
_CATEGORY = "category"
_ORDINARY = re.compile(r"\[\[(?:[^\[\]|:\n]*+\||(?=[^\[\]:]*+\]\]))([^\[\]]*+)\]\]")
_BRACKETS = re.compile(r"\[(?P<open>\[)|\](?P<close>\])")
_EXTERNAL = re.compile(r"\[(?:https?:|ftp:|mailto:|//)[^\s\[\]]*+[ \t]*+([^\[\]\n]*+)\]", re.IGNORECASE)
_ADDRESS = re.compile(r"(?:http|https|ftp)://(?:[.,;:!?)]*+[^\s\x7f<>\[\].,;:!?)])++")
_NOTHING_FOLLOWS = re.compile(r"[ \t\x7f]*+(?:\n|\Z|\[\[[^\[\]|:]*+:)")
_NAMESPACED = re.compile(r"[^\W\d][\w -]*+:\S")


def outermost(brackets: re.Pattern[str], text: str) -> list[Span]:
    """Return the balanced spans within no other, ignoring strays. `brackets` has the groups `open` and `close`."""
    opened: list[int] = []
    spans: list[Span] = []
    for bracket in brackets.finditer(text):
        if bracket.lastgroup == "open":
            opened.append(bracket.start())
        elif bracket.lastgroup == "close" and opened:
            start = opened.pop()
            while spans and spans[-1][0] > start:
                spans.pop()
            spans.append((start, bracket.end()))
    return spans


def replace_spans(text: str, spans: Iterable[Span], replacement: Callable[[int, int], str]) -> str:
    """Replace each span by `replacement(start, stop)`. The spans are in order, and do not overlap."""
    pieces: list[str] = []
    position = 0
    for start, stop in spans:
        pieces += text[position:start], replacement(start, stop)
        position = stop
    pieces.append(text[position:])
    return "".join(pieces)


def resolve_links(text: str, dropped: Counter[str], hidden: Collection[str]) -> str:
    """Replace links by their visible text. `hidden` holds the wiki's names for files and categories, in lower case.

    Their aliases are in no dump, so such links are also known by their shape: a file by its extension or its
    options, and a category or another language by `Prefix:Name` with no label, or with nothing after it on the line.
    """
    text = "".join(_ORDINARY.split(text))
    text = _EXTERNAL.sub(lambda link: link[1] or GAP, text)

    def visible(start: int, stop: int) -> str:
        target, _, label = text[start + 2 : stop - 2].partition("|")
        target = target.strip()
        prefix, colon, _ = target.partition(":")
        prefix = prefix.strip().lower()
        if prefix and colon and (prefix in _FILES or FILE_NAME.search(target) or "|" in label):
            dropped["images and other files"] += 1
            return GAP
        ends_line = prefix and colon and _NOTHING_FOLLOWS.match(text, stop)
        namespaced = _NAMESPACED.match(target.removeprefix(":"))
        if (
            (colon and (prefix == _CATEGORY or prefix in hidden))
            or (namespaced and (ends_line or not label))
            or (ends_line and text[start - 1 : start] in ("", "\n"))
        ):
            dropped["categories and other links that show no prose"] += 1
            return GAP
        return label or target.removeprefix(":")

    return remove_addresses(replace_spans(text, outermost(_BRACKETS, text), visible), dropped)


def remove_addresses(text: str, dropped: Counter[str]) -> str:
    """Put a `GAP` in the place of each bare web address, and count them in `dropped`."""
    if "://" in text:
        text, count = _ADDRESS.subn(GAP, text)
        if count:
            dropped["web addresses"] += count
    return text
