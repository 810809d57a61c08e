"""A trained tagger: what it stores, and how it annotates."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa

from genderlens.batching import batches
from genderlens.corpus.conllu import Sentence, Word
from genderlens.errors import InputError
from genderlens.morphology.shards import Shard
from genderlens.morphology.spelling import Spelling
from genderlens.morphology.strings import take, unpack
from genderlens.morphology.tagger.candidates import Dictionary
from genderlens.morphology.tagger.decoding import transition_table, viterbi
from genderlens.morphology.tagger.features import CONTEXT
from genderlens.morphology.tagger.scoring import part_scratch
from genderlens.morphology.tagger.tagset import Tagset
from genderlens.morphology.tagger.type_cache import TypeCache
from genderlens.morphology.tokeniser import Tokeniser
from genderlens.storage import Array, Format

_FORMAT = Format("tagger", 3, oldest=1)
_BATCH_WORDS = 100_000
_BATCH_LETTERS = 1_000_000


def holds_tagger(path: Path) -> bool:
    """Tell whether the path is a tagger file of a version that this release reads."""
    try:
        return path.is_file() and bool(_FORMAT.read_arrays(path))
    except InputError:
        return False


class Tagger:
    def __init__(
        self,
        language: str,
        tokeniser: Tokeniser,
        words: Mapping[Word, int],
        weights: Array,
        spelling: Spelling = Spelling(),
    ) -> None:
        self.language = language
        self.tokeniser = tokeniser
        self.spelling = spelling
        self.dictionary = Dictionary(words, Tagset(word.tag for word in words), lower=spelling.casing.lower)
        self._words = words
        self._weights = weights

    def save(self, path: Path) -> None:
        header = {
            "language": self.language,
            "spelling": self.spelling.model_dump(),
            "tokeniser": self.tokeniser.to_json(),
            "words": [[*word, count] for word, count in self._words.items()],
        }
        _FORMAT.write_arrays(path, header, weights=self._weights)

    @classmethod
    def load(cls, path: Path) -> Self:
        header, arrays = _FORMAT.read_arrays(path)
        words = {Word(form, lemma, tag): count for form, lemma, tag, count in header["words"]}
        # Files before version 3 left ligatures as they were, and version 1 had no spelling at all.
        spelling = Spelling(**{"plain_letters": False, **header.get("spelling", {})})
        return cls(header["language"], Tokeniser.from_json(header["tokeniser"]), words, arrays["weights"], spelling)

    def annotate_shard(self, text: str, dropped: Counter[str]) -> Shard:
        """Split paragraphs, one on each line, into sentences and words, and tag them. Nothing is left out."""
        return self._tag_shard(self.tokeniser.tokenise(self.spelling.apply(text)))

    def annotate(self, paragraphs: Iterable[str]) -> Iterator[Sentence]:
        """Split running text into sentences and words, and tag them."""
        for batch in batches(paragraphs, len, _BATCH_LETTERS):
            text = "\n".join(paragraph.replace("\n", " ") for paragraph in batch)
            yield from self.annotate_shard(text, Counter()).sentences()

    def tag(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        """Keep each sentence's tokens as they are spelled, and predict their lemmas and tags."""
        for batch in batches(sentences, lambda sentence: len(sentence.words), _BATCH_WORDS):
            bare = (self.spelling.respell(Sentence(list(map(Word, sentence.forms)))) for sentence in batch)
            for sentence, tagged in zip(batch, self._tag_shard(Shard.from_sentences(bare)).sentences(), strict=True):
                pairs = zip(sentence.words, tagged.words, strict=True)
                yield replace(sentence, words=[Word(word.form, lemma, tag) for word, (_, lemma, tag) in pairs])

    @cached_property
    def _types(self) -> TypeCache:
        return TypeCache(self.dictionary, self._weights)

    @cached_property
    def _transitions(self) -> Array:
        return transition_table(self._weights, self.dictionary.tagset.arrays.views)

    def _tag_shard(self, shard: Shard) -> Shard:
        """`shard.analyses` are distinct forms."""
        if not len(shard.codes):
            return shard
        tagset, forms = self.dictionary.tagset, [word.form for word in shard.analyses]
        types = self._types.rows(forms)[shard.codes]
        choices, parts = self._types.choices, tagset.arrays.parts
        bounds = np.append(shard.starts, len(types))
        back = np.zeros((np.diff(bounds).max(), np.diff(choices.offsets).max()), np.int32)
        scratch = part_scratch(parts)
        chosen = viterbi(self._weights, self._transitions, parts, CONTEXT, choices, types, bounds, scratch, back)
        distinct = pa.array(chosen).dictionary_encode()
        rows, codes = distinct.dictionary.to_numpy(), distinct.indices.to_numpy()
        form_codes = np.empty(len(rows), np.int64)
        form_codes[codes] = shard.codes
        written = map(forms.__getitem__, form_codes.tolist())
        lemmas = unpack(take(self._types.lemmas, rows))
        tags = map(tagset.names.__getitem__, choices.tags[rows].tolist())
        return replace(shard, analyses=list(map(Word, written, lemmas, tags)), codes=codes)
