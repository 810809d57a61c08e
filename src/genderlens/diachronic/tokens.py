"""Running text as word ids, kept on disk period by period."""

from array import array
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import numpy as np

from genderlens.diachronic.words import split_words
from genderlens.storage import Array

GAP = 0
"""The id that stands between documents. It belongs to the empty word."""

BLOCK_TOKENS = 1 << 20
BUFFER_BYTES = 1 << 25
_CACHED_CHARACTERS = 1 << 22


class _Pieces(dict[str, bytes]):
    """The ids of what stands between two spaces. Looking a piece up is much quicker than splitting it again."""

    def __init__(self, ids: defaultdict[str, int]) -> None:
        self._ids, self._characters = ids, 0

    def __missing__(self, piece: str) -> bytes:
        self._characters += len(piece)
        if self._characters > _CACHED_CHARACTERS:
            self.clear()
            self._characters = 0
        self[piece] = array("i", map(self._ids.__getitem__, split_words(piece))).tobytes()
        return self[piece]


class TokenStore:
    """Holds the distinct words and a buffer in memory, and the rest in `folder`."""

    def __init__(self, folder: Path, *, gap: int) -> None:
        self.ids: defaultdict[str, int] = defaultdict(count(GAP + 1).__next__, {"": GAP})
        self.periods: set[int] = set()
        self._folder = folder
        self._pieces = _Pieces(self.ids)
        self._gap = array("i", [GAP] * gap).tobytes()
        self._buffers: defaultdict[int, bytearray] = defaultdict(bytearray)
        self._buffered = 0

    def add(self, period: int, text: str) -> bool:
        """Append a document, and tell whether it had any words."""
        if tokens := b"".join(map(self._pieces.__getitem__, text.split())):
            self.periods.add(period)
            self._buffers[period] += tokens + self._gap
            self._buffered += len(tokens) + len(self._gap)
            if self._buffered > BUFFER_BYTES:
                self._spill()
        return bool(tokens)

    def blocks(self, period: int) -> Iterator[Array]:
        self._spill()
        return read_blocks(self._folder, period)

    def _spill(self) -> None:
        for period, tokens in self._buffers.items():
            with (self._folder / str(period)).open("ab") as stream:
                stream.write(tokens)
        self._buffers.clear()
        self._buffered = 0


def read_blocks(folder: Path, period: int) -> Iterator[Array]:
    """The ids that a store has written to `folder`."""
    with (folder / str(period)).open("rb") as stream:
        while len(block := np.fromfile(stream, np.int32, BLOCK_TOKENS)):
            yield block
