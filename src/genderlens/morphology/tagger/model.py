"""A trained tagger: what it stores, and how it annotates."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Self

from genderlens.corpus.conllu import Sentence, Word
from genderlens.morphology.tagger.candidates import Candidate, Dictionary
from genderlens.morphology.tagger.crf import build_lattice, decode
from genderlens.morphology.tagger.features import Entry, encode_tagset, encode_word
from genderlens.morphology.tokeniser import Tokeniser
from genderlens.storage import Array, Format

UNKNOWN_TAG = "X"

_FORMAT = Format("tagger", 1)
_BATCH_WORDS = 50_000
_CACHED_TYPES = 100_000


def tag_inventory(words: Iterable[Word]) -> dict[str, int]:
    return {tag: number for number, tag in enumerate(sorted({UNKNOWN_TAG, *(word.tag for word in words)}))}


class Tagger:
    def __init__(self, language: str, tokeniser: Tokeniser, words: Mapping[Word, int], weights: Array) -> None:
        self.language = language
        self.tokeniser = tokeniser
        self.dictionary = Dictionary(words)
        self._words = words
        self._weights = weights
        self._tag_ids = tag_inventory(words)
        self._tagset = encode_tagset(list(self._tag_ids))
        self._analyses = lru_cache(_CACHED_TYPES)(self._analyse)

    def save(self, path: Path) -> None:
        words = [[*word, count] for word, count in self._words.items()]
        header = {"language": self.language, "tokeniser": self.tokeniser.to_json(), "words": words}
        _FORMAT.write_arrays(path, header, weights=self._weights)

    @classmethod
    def load(cls, path: Path) -> Self:
        header, arrays = _FORMAT.read_arrays(path)
        words = {Word(form, lemma, tag): count for form, lemma, tag, count in header["words"]}
        return cls(header["language"], Tokeniser.from_json(header["tokeniser"]), words, arrays["weights"])

    def annotate(self, paragraphs: Iterable[str]) -> Iterator[Sentence]:
        """Split running text into sentences and words, and tag them."""
        return self.tag(sentence for paragraph in paragraphs for sentence in self.tokeniser.sentences(paragraph))

    def tag(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        """Keep each sentence's tokens, and predict their lemmas and tags."""
        batch: list[Sentence] = []
        size = 0
        for sentence in sentences:
            batch.append(sentence)
            size += len(sentence.words)
            if size >= _BATCH_WORDS:
                yield from self._tag_batch(batch)
                batch, size = [], 0
        if batch:
            yield from self._tag_batch(batch)

    def _tag_batch(self, batch: Sequence[Sentence]) -> Iterator[Sentence]:
        rows: dict[str, int] = {}
        types = [rows.setdefault(word.form, len(rows)) for sentence in batch for word in sentence.words]
        entries, analyses = zip(*map(self._analyses, rows), strict=True)
        lattice = build_lattice(entries, types, [len(sentence.words) for sentence in batch])
        choices = decode(self._weights, lattice, self._tagset).tolist()
        words = [analyses[row][choice] for row, choice in zip(types, choices, strict=True)]
        for sentence, start in zip(batch, lattice.bounds.tolist(), strict=False):
            yield replace(sentence, words=words[start : start + len(sentence.words)])

    def _analyse(self, form: str) -> tuple[Entry, list[Word]]:
        candidates = self.dictionary.candidates(form) or [Candidate(form, UNKNOWN_TAG, "", "")]
        entry = encode_word(form, candidates, self.dictionary, self._tag_ids)
        return entry, [Word(form, candidate.lemma, candidate.tag) for candidate in candidates]
