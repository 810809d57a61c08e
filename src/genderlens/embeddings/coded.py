"""A corpus as integer codes in a file, with its vocabulary. Only the vocabulary is held in memory."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np

from genderlens.batching import batches
from genderlens.embeddings.settings import SkipGramSettings
from genderlens.errors import InputError
from genderlens.morphology.conditions import CodedText
from genderlens.storage import Array

END = -1
"""It stands before and after each sentence."""
LONGEST_SENTENCE = 10_000
"""A longer one is cut, because gensim silently drops what follows."""
_BATCH_TOKENS = 1 << 18
_NOISE_POWER = 0.75


@dataclass(frozen=True)
class CodedCorpus:
    path: Path
    length: int
    """The file has so many int32 codes, those for END included."""
    longest: int
    """No sentence has more tokens."""
    checksum: int
    rows: Array
    """(codes + 1,) each code's place in `words`. A rare word has `len(words)`, and the last entry is END's own."""
    words: list[str]
    """They are in gensim's order: the most frequent first, and of equally frequent ones that which occurs later."""
    counts: Array
    kept: Array
    """(words,) the share of each word's tokens that subsampling keeps, by word2vec's formula."""

    @property
    def noise(self) -> Array:
        """Return (words,) the probability with which each word is drawn as a negative."""
        weights: Array = self.counts**_NOISE_POWER
        return weights / float(weights.sum())

    def read(self, start: int, stop: int) -> Array:
        """Return the `rows` of the whole sentences that start within this part of the file, with END around each."""
        codes = np.fromfile(self.path, np.int32, stop - start + self.longest + 1, offset=4 * start)
        ends = np.flatnonzero(codes == END)
        last = ends[min(int(ends.searchsorted(stop - start)), len(ends) - 1)]
        rows: Array = self.rows.take(codes[ends[0] : last + 1])
        return rows

    def write_text(self, path: Path) -> int:
        """Write a sentence on each line, and return the number of tokens. One unknown word stands for all rare ones."""
        unknown, tokens = "_" * (1 + max(len(word) for word in ("", *self.words) if not word.strip("_"))), 0
        spelled = np.array([*self.words, unknown, "\n"], object)
        with path.open("w", encoding="utf-8") as stream:
            for start in range(0, self.length, _BATCH_TOKENS):
                rows = self.read(start, start + _BATCH_TOKENS)[1:]
                stream.write(" ".join(spelled[rows].tolist()))
                tokens += int(np.count_nonzero(rows != END))
        return tokens


def code_sentences(sentences: Iterable[Sequence[str]]) -> Iterator[CodedText]:
    """Yield the sentences in batches, with a code for each distinct token of a batch."""
    for batch in batches(filter(len, sentences), len, _BATCH_TOKENS):
        tokens = list(chain.from_iterable(batch))
        places = {token: place for place, token in enumerate(dict.fromkeys(tokens))}
        codes = np.fromiter(map(places.__getitem__, tokens), np.int32, len(tokens))
        yield CodedText(list(places), codes, np.cumsum([0, *map(len, batch[:-1])]))


def write_corpus(texts: Iterable[CodedText], settings: SkipGramSettings, path: Path) -> CodedCorpus:
    """Count the tokens, and write them to `path` with one code for each word of the whole corpus."""
    known: dict[str, int] = {}
    counts, longest, checksum = np.zeros(0, np.int64), 0, 0
    with path.open("wb") as stream:
        stream.write(np.int32(END).tobytes())
        for tokens, codes, starts in texts:
            codes = _corpus_codes(tokens, codes, known).take(codes)
            counts = np.pad(counts, (0, len(known) - len(counts))) + np.bincount(codes, minlength=len(known))
            ends = _sentence_ends(starts, len(codes))
            ended, longest = np.insert(codes, ends, END), max(longest, int(np.diff(ends, prepend=0).max()))
            stream.write(ended.data)
            checksum = zlib.crc32(ended.data, checksum)
        length = stream.tell() // 4
    frequent = np.flatnonzero(counts >= settings.min_count)
    if len(frequent) < 2:
        remedy = "Give a larger corpus, or lower gender.skipgram.min_count."
        raise InputError(f"fewer than two words occur {settings.min_count} times. {remedy}")
    order = frequent[np.argsort(counts[frequent], kind="stable")[::-1]]
    rows = np.full(len(known) + 1, len(order), np.int32)
    rows[order], rows[END] = np.arange(len(order)), END
    words, counts = np.array(list(known), object)[order].tolist(), counts[order]
    excess = counts / ((settings.subsample or 1) * counts.sum())
    kept = np.minimum(1, (np.sqrt(excess) + 1) / excess)
    return CodedCorpus(path, length, longest, checksum, rows, words, counts, kept)


def _corpus_codes(tokens: Sequence[str], codes: Array, known: dict[str, int]) -> Array:
    """Return (tokens,) their codes in `known`, which gains the new words in the order in which they first occur."""
    first = np.full(len(tokens), len(codes))
    np.minimum.at(first, codes, np.arange(len(codes)))
    used = np.argsort(first)[: np.count_nonzero(first < len(codes))]
    translated = np.zeros(len(tokens), np.int32)
    translated[used] = [known.setdefault(tokens[code], len(known)) for code in used.tolist()]
    return translated


def _sentence_ends(starts: Array, length: int) -> Array:
    stops = np.append(starts[1:], length)
    long = np.flatnonzero(stops - starts > LONGEST_SENTENCE)
    cuts = [np.arange(starts[each] + LONGEST_SENTENCE, stops[each], LONGEST_SENTENCE) for each in long]
    return np.sort(np.concatenate([stops, *cuts]))
