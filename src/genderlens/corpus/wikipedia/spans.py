"""Finds and replaces nested markup in one pass, however unbalanced it is."""

import re
from collections.abc import Callable, Iterable

GAP = "\x7f"
"""Marks where something was removed, so that its neighbours do not join into new markup. `normalise` drops it."""
BLANK = GAP + " \t"

Span = tuple[int, int]


def outermost(brackets: re.Pattern[str], text: str) -> list[Span]:
    """The balanced spans that lie in no other. `brackets` has the groups `open` and `close`; strays are ignored."""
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
    pieces: list[str] = []
    position = 0
    for start, stop in spans:
        pieces += text[position:start], replacement(start, stop)
        position = stop
    pieces.append(text[position:])
    return "".join(pieces)
