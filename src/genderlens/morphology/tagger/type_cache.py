"""Analyses each word type once. Running text repeats its types, so this is where most work is saved."""

from collections.abc import Sequence

import numpy as np

from genderlens.morphology.strings import join, offsets_of, pack, ranges, take
from genderlens.morphology.tagger.candidates import Dictionary, lemmas_of
from genderlens.morphology.tagger.decoding import Choices, prune
from genderlens.morphology.tagger.features import LIKELY_CLASSES, Encoder
from genderlens.morphology.tagger.scoring import part_scratch
from genderlens.storage import Array

_CAPACITY = 200_000
_BATCH = 2000  # its candidates' features stay in the processor's cache
_PRUNING_MARGIN = 5.0  # an analysis this far behind on the word alone is beyond the context's help


class TypeCache:
    def __init__(self, dictionary: Dictionary, weights: Array) -> None:
        self._dictionary = dictionary
        self._encoder = Encoder(dictionary)
        self._weights = weights
        self._rows: dict[str, int] = {}
        attributes = np.empty((0, LIKELY_CLASSES + 1), np.uint32)
        self.choices = Choices(attributes, np.zeros(1, np.int64), np.empty(0, np.int64), np.empty(0, np.float32))
        self.lemmas = pack([])
        """The lemma of each of the `choices`."""

    def rows(self, forms: Sequence[str]) -> Array:
        """Return (forms,) the row of each of these distinct forms in `choices`. They hold until the next call."""
        if new := [form for form in forms if form not in self._rows]:
            if len(self._rows) + len(new) > _CAPACITY:
                self._keep([form for form in forms if form in self._rows])
            self._add(new)
        return self._find(forms)

    def _find(self, forms: Sequence[str]) -> Array:
        return np.fromiter(map(self._rows.__getitem__, forms), np.int64, len(forms))

    def _keep(self, forms: Sequence[str]) -> None:
        """Forget all other types. Those that recur in the text at hand are the likeliest to recur again."""
        rows, old = self._find(forms), self.choices
        sizes = np.diff(old.offsets)[rows]
        kept = ranges(old.offsets[rows], sizes)
        self.choices = Choices(old.attributes[rows], offsets_of(sizes), old.tags[kept], old.scores[kept])
        self.lemmas = take(self.lemmas, kept)
        self._rows = {form: row for row, form in enumerate(forms)}

    def _add(self, forms: Sequence[str]) -> None:
        parts = self._dictionary.tagset.arrays.parts
        old = self.choices
        batches = [(old.attributes, np.diff(old.offsets), old.tags, old.scores)]
        lemmas = [self.lemmas]
        for start in range(0, len(forms), _BATCH):
            candidates = self._dictionary.propose(forms[start : start + _BATCH])
            features = self._encoder.encode(candidates)
            scores = prune(self._weights, features, parts, _PRUNING_MARGIN, part_scratch(parts))
            kept = np.flatnonzero(scores > -np.inf)
            sizes = np.bincount(candidates.words[kept])
            batches.append((features.attributes, sizes, features.tags[kept], scores[kept].astype(np.float32)))
            lemmas.append(lemmas_of(candidates, kept))
        attributes, sizes, tags, scores = map(np.concatenate, zip(*batches, strict=True))
        self.choices, self.lemmas = Choices(attributes, offsets_of(sizes), tags, scores), join(*lemmas)
        self._rows.update(zip(forms, range(len(self._rows), len(attributes)), strict=True))
