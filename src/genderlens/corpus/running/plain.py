"""Plain text, with a paragraph on each line or hard-wrapped."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise

from genderlens.corpus.text import LONGEST_PARAGRAPH, normalise, split_near_end

_SAMPLE_LINES = 200
_FEWEST_WRAPS = 3
_WRAP_WIDTHS = range(40, 201)
_SENTENCE_ENDS = tuple(".!?…:\"”»'’)")
_LINE_END = re.compile(r"[-\u2010][ \t]*+\n")
_BROKEN = re.compile(r"(?<!\w)(\w*+)(?<=[^\W\d_])[-\u2010][ \t]*+\n[ \t]*+([^\W\d_]++)")
_HYPHENATED = re.compile(r"(?<!\w)(?=(\w++-\w++))")


def read_plain(lines: Iterable[str]) -> Iterator[str]:
    """Yield paragraphs. The first lines decide whether the text is hard-wrapped."""
    stripped = map(normalise, lines)
    sample = list(islice(stripped, _SAMPLE_LINES))
    width = _wrap_width(sample)
    hyphenated: set[str] = set(_HYPHENATED.findall(" ".join(sample).lower())) if width else set()
    paragraph: list[str] = []
    length = 0
    for line, following in pairwise(chain(sample, stripped, [""])):
        if line:
            paragraph.append(line)
            length += len(line)
        continues = width and line and following and (_full(line, following, width) or following[0].islower())
        if paragraph and (not continues or length > LONGEST_PARAGRAPH):
            yield rejoined("\n".join(paragraph), hyphenated).replace("\n", " ")
            paragraph, length = [], 0


def rejoined(text: str, hyphenated: set[str]) -> str:
    """Join the words that a hyphen broke at a line's end.

    The hyphen stays before a capital, and in the words that are `hyphenated` within lines. This text adds to those.
    """
    if not _LINE_END.search(text):
        return text
    hyphenated.update(_HYPHENATED.findall(text.lower()))

    def join(found: re.Match[str]) -> str:
        compound = f"{found[1]}-{found[2]}"
        return compound if found[2].istitle() or compound.lower() in hyphenated else found[1] + found[2]

    return _BROKEN.sub(join, text)


def cut_between_words(pieces: Iterable[str]) -> Iterator[str]:
    """Move each cut in a long line back to the end of a sentence, or else of a word. A soft hyphen joins lines."""
    rest = ""
    for piece in pieces:
        line, rest = rest + piece, ""
        if len(piece) == LONGEST_PARAGRAPH and piece[-1] != "\n":
            line, rest = split_near_end(line)
        elif line.endswith("\u00ad\n") and len(line) < LONGEST_PARAGRAPH:
            rest = line[:-2]
            continue
        yield line
    if rest:
        yield rest


def _wrap_width(sample: list[str]) -> int | None:
    """Return the width of the lines, if most of them are full and stop in mid-sentence."""
    pairs = [(line, following) for line, following in pairwise(sample) if line and following]
    if not pairs or (width := max(map(len, sample))) not in _WRAP_WIDTHS:
        return None
    cut = sum(_full(line, following, width) and not line.endswith(_SENTENCE_ENDS) for line, following in pairs)
    return width if cut >= max(_FEWEST_WRAPS, len(pairs) / 2) else None


def _full(line: str, following: str, width: int) -> bool:
    """Tell whether the next word would have filled the line, with slack for proportional fonts."""
    return len(line) + 1 + len(following.partition(" ")[0]) > 0.85 * width
