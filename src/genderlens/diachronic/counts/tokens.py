"""Text as word ids, which wait on disk, period by period."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, count
from pathlib import Path

import numpy as np

from genderlens.diachronic.words import is_compound, mark_breaks, pieces, split_compounds, words_of_compound
from genderlens.storage import Array

Text = Iterable[str] | str
"""A stream of tokens, such as lemmas, is counted as it is, less any empty ones. A string is cut into words."""

CompoundParts = dict[str, tuple[int, int, str]]
"""Each word has how often it is part of a compound, how often it occurs in all, and its most frequent compound."""

GAP = 0
"""The id that stands between documents. It belongs to the empty word."""

BLOCK_TOKENS = 1 << 20
BUFFER_BYTES = 1 << 25
_CACHED_CHARACTERS = 1 << 22
_SHARE_IN_COMPOUNDS, _FEWEST_IN_COMPOUNDS = 0.25, 20


class _Pieces(dict[str, str]):
    """Cache the ids of what stands between two spaces, as a look-up is much quicker than splitting it again.

    Their bytes are held as Latin-1 text, because Python joins strings several times as fast as bytes.
    """

    def __init__(self, ids: defaultdict[str, int], compounds: defaultdict[str, int], language: str | None) -> None:
        self._ids, self._compounds, self._language, self._characters = ids, compounds, language, 0

    def __missing__(self, piece: str) -> str:
        self._characters += len(piece)
        if self._characters > _CACHED_CHARACTERS:
            self.clear()
            self._characters = 0
        tokens = split_compounds(piece, self._language)
        ids = [(self._compounds if is_compound(token) else self._ids)[token] for token in tokens]
        self[piece] = array("i", ids).tobytes().decode("latin-1")
        return self[piece]


class TokenStore:
    """A store holds the distinct words and a buffer in memory, and the rest of the text in `folder`.

    What a hyphen means, only the whole corpus tells. So a compound has a negative id until the text is asked for, and
    then gives way to its words. The hyphenated words in `keep` stay whole.
    """

    def __init__(self, folder: Path, *, gap: int, keep: Collection[str] = (), language: str | None = None) -> None:
        self.ids: defaultdict[str, int] = defaultdict(count(GAP + 1).__next__, {"": GAP})
        self.periods: set[int] = set()
        self._within: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._folder, self._keep = folder, frozenset(keep)
        self._compounds: defaultdict[str, int] = defaultdict(lambda: -1 - len(self._compounds))
        self._pieces = _Pieces(self.ids, self._compounds, language)
        self._gap = array("i", [GAP] * gap).tobytes()
        self._buffers: defaultdict[int, bytearray] = defaultdict(bytearray)
        self._buffered = 0
        self._totals: Array | None = None

    def add(self, period: int, text: Text) -> bool:
        """Append a document, and tell whether it had any words."""
        if isinstance(text, str):
            tokens = "".join(map(self._pieces.__getitem__, pieces(text))).encode("latin-1")
        else:
            tokens = array("i", map(self.ids.__getitem__, filter(None, text))).tobytes()
        if tokens:
            self._append(period, tokens + self._gap)
        return bool(tokens)

    def add_all(self, period: int, texts: Sequence[str]) -> None:
        """Append documents that all have words, as `add` would one by one.

        Arrow cuts them at once and finds the distinct pieces, so that each is looked up only once.
        """
        import pyarrow as pa
        import pyarrow.compute as pc

        try:
            cut = pc.ascii_split_whitespace(pa.array(list(map(mark_breaks, texts)), pa.large_string()))
        except UnicodeEncodeError:  # half a character, as JSON can hold
            for text in texts:
                self.add(period, text)
            return
        found, look_up = pc.dictionary_encode(cut.flatten()), self._pieces.__getitem__
        # Python knows more kinds of white space, so it splits again.
        ids = ["".join(map(look_up, piece.split())).encode("latin-1") for piece in found.dictionary.to_pylist()]
        order = np.insert(found.indices.to_numpy(), cut.offsets.to_numpy()[1:], len(ids))
        taken = pa.array([*ids, self._gap], pa.large_binary()).take(order)
        if size := pc.sum(pc.binary_length(taken)).as_py():
            self._append(period, taken.buffers()[2][:size].to_pybytes())

    def _append(self, period: int, tokens: bytes) -> None:
        self.periods.add(period)
        self._totals = None
        self._buffers[period] += tokens
        self._buffered += len(tokens)
        if self._buffered > BUFFER_BYTES:
            self._spill()

    def blocks(self, period: int) -> Iterator[Array]:
        """Write out the buffer, and return the period's word ids in blocks."""
        self._spill()
        if self._compounds:
            self._split_compounds()
        return read_blocks(self._folder, period)

    def totals(self) -> Array:
        """Return how often each id occurs."""
        if self._totals is None:
            blocks = [self.blocks(period) for period in self.periods]
            self._totals = np.zeros(len(self.ids), np.int64)
            for block in chain.from_iterable(blocks):
                self._totals += np.bincount(block, minlength=len(self.ids))
        return self._totals

    def compound_parts(self) -> CompoundParts:
        """Return the words that are often cut from compounds."""
        totals, parts = self.totals(), {}
        for word, compounds in sorted(self._within.items()):
            inside, total = compounds.total(), int(totals[self.ids[word]])
            if inside >= _FEWEST_IN_COMPOUNDS and inside > _SHARE_IN_COMPOUNDS * total:
                parts[word] = inside, total, compounds.most_common(1)[0][0]
        return parts

    def _spill(self) -> None:
        for period, tokens in self._buffers.items():
            with (self._folder / str(period)).open("ab") as stream:
                stream.write(tokens)
        self._buffers.clear()
        self._buffered = 0

    def _split_compounds(self) -> None:
        offset = len(self._compounds)
        totals = np.zeros(offset + len(self.ids), np.int64)
        for block in chain.from_iterable(read_blocks(self._folder, period) for period in self.periods):
            totals += np.bincount(block + offset, minlength=len(totals))
        counts = dict(zip([*reversed(self._compounds), *self.ids], totals.tolist(), strict=True))
        parts = []
        for compound in self._compounds:
            words = words_of_compound(compound, counts, self._keep)
            parts.append(array("i", map(self.ids.__getitem__, words)).tobytes())
            for word in dict.fromkeys(words) if len(words) > 1 else ():
                self._within[word]["-".join(words)] += counts[compound]
        for period in self.periods:
            with (split := self._folder / f"{period}.split").open("wb") as stream:
                stream.writelines(_replaced(read_blocks(self._folder, period), parts))
            split.replace(self._folder / str(period))
        self._compounds.clear()
        self._pieces.clear()


def _replaced(blocks: Iterable[Array], parts: list[bytes]) -> Iterator[bytes]:
    """Yield each block with the ids `parts[n]` in the place of the id -1 - n."""
    for block in blocks:
        places, whole, start = np.flatnonzero(block < 0), block.tobytes(), 0
        for place, number in zip((4 * places).tolist(), block[places].tolist(), strict=True):
            yield whole[start:place] + parts[-1 - number]
            start = place + 4
        yield whole[start:]


def read_blocks(folder: Path, period: int) -> Iterator[Array]:
    """Yield, in blocks, the ids that a store has written to `folder` for this period."""
    with (folder / str(period)).open("rb") as stream:
        while len(block := np.fromfile(stream, np.int32, BLOCK_TOKENS)):
            yield block
