"""Google Books n-grams, in the formats of 2009, 2012 and 2020."""

import codecs
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from genderlens.corpus.files import Member
from genderlens.errors import InputError
from genderlens.storage import Array

_BLOCK_BYTES = 1 << 22
_N = rb"[0-9]{1,15}+"
_TAGGED = re.compile(rb"_(?:ADJ|ADP|ADV|CONJ|DET|NOUN|NUM|PRON|PRT|VERB|X|\.|ROOT)_?(?: |$)")


@dataclass(frozen=True)
class _Layout:
    lines: re.Pattern[bytes]
    """Matches all the lines of one n-gram at once, as most are tagged and need no second look."""
    width: int
    """The numbers for each year. The year and the count of matches come first."""
    shape: str


def _layout(numbers: bytes, width: int, shape: str) -> _Layout:
    return _Layout(re.compile(rb"([^\t\n]++)(%b\n(?:\1%b\n)*+)\n*+" % (numbers, numbers)), width, shape)


_LAYOUTS = (
    _layout(rb"\t[0-9]{4}\t%b\t%b\t%b" % (_N, _N, _N), 4, "n-gram, year, matches, pages and volumes"),
    _layout(rb"\t[0-9]{4}\t%b\t%b" % (_N, _N), 3, "n-gram, year, matches and volumes"),
    _layout(rb"(?:\t[0-9]{4},%b,%b)++" % (_N, _N), 3, "n-gram and then year,matches,volumes for each year"),
)


@dataclass(frozen=True)
class Ngrams:
    """A batch holds some untagged n-grams, and an entry for each year of each."""

    tokens: list[list[str]]
    owners: Array
    """(entries,) positions in `tokens`."""
    years: Array
    matches: Array


def ngram_length(member: Member) -> int | None:
    """Return the n of a file of n-grams, by its first line, or None for any other file."""
    line = _first_line(member)
    return len(line.partition(b"\t")[0].split(b" ")) if _layout_of(line) else None


def read_ngrams(member: Member, length: int, dropped: Counter[str]) -> Iterator[Ngrams]:
    """Yield the n-grams of `length` tokens in batches. Tagged ones repeat the plain ones, so they are left out."""
    if not member.head().strip():
        return
    if not (layout := _layout_of(_first_line(member))):
        message = "this is no line of Google Books n-grams. Replace the file with the published one."
        raise InputError(message, file=member.label, line=1)
    line = 1
    for raw in member.blocks(_BLOCK_BYTES):
        block = raw.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")
        tokens, numbers, entries = [], [], []
        tagged = 0
        position = len(block) - len(block.lstrip(b"\n"))
        while found := layout.lines.match(block, position):
            position, ngram = found.end(), found[1]
            if _TAGGED.search(ngram):
                tagged += 1
            elif len(parts := ngram.decode(errors="replace").split(" ")) != length:
                dropped["n-grams of another length"] += 1
            else:
                tokens.append(parts)
                numbers.append(found[2].replace(b"\n" + ngram + b"\t", b"\t").replace(b",", b"\t"))
                entries.append(numbers[-1].count(b"\t") // layout.width)
        line += block.count(b"\n", 0, position)
        if position < len(block):
            message = f"expected {layout.shape}, separated by tabs. Replace the file with a whole copy."
            raise InputError(message, file=member.label, line=line)
        if tagged:
            dropped["tagged n-grams"] += tagged
        if tokens:
            table = np.fromstring(b"".join(numbers), np.int64, sep=" ").reshape(-1, layout.width)
            yield Ngrams(tokens, np.repeat(np.arange(len(tokens)), entries), table[:, 0], table[:, 1])


def _first_line(member: Member) -> bytes:
    return member.head().lstrip("\r\n").partition("\n")[0].rstrip("\r").encode() + b"\n"


def _layout_of(line: bytes) -> _Layout | None:
    return next((layout for layout in _LAYOUTS if layout.lines.match(line)), None)
