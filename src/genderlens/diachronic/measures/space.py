"""Cosines in a fitted model. No method copies all of its vectors, which can fill most of the memory."""

from collections.abc import Collection, Sequence
from difflib import get_close_matches
from functools import cached_property

import numpy as np

from genderlens.diachronic.measures.direction import pooled_vectors, unit
from genderlens.diachronic.model import DynamicModel
from genderlens.diachronic.results import Explained
from genderlens.errors import InputError
from genderlens.storage import Array

_NO_LENGTH = 1e-6
_MOST_NAMED = 10
_ABSENT, _ISOLATED = "does not occur", "never stands beside another word of the vocabulary"


class Space:
    def __init__(self, model: DynamicModel, *, isolated: Collection[str] = ()) -> None:
        """`isolated` are the words that never stand beside another: their vectors are the prior's, and mean nothing."""
        isolated = {*isolated, *model.fit.get("isolated", ())}
        self.model = model
        self.totals = model.frequencies.sum(axis=0)
        self.counts: dict[str, int] = dict(zip(model.words, self.totals.tolist(), strict=True))
        self._lengths = np.sqrt(np.vecdot(model.vectors, model.vectors))
        self._void = ~(np.isfinite(self._lengths) & (self._lengths > _NO_LENGTH))
        self._void[:, [word in isolated for word in model.words]] = True
        self._lengths[self._void] = np.inf
        self._positions = {word: row for row, word in enumerate(model.words)}
        whole = ~self._void.any(axis=0)
        self.rows = {word: row for word, row in self._positions.items() if whole[row]}
        """The words that have a vector in every period."""

    def absence(self, word: str) -> Explained:
        """Return the reason why a word has no trajectory, which is None if it has one."""
        if word in self.rows or not self.counts.get(word):
            return {"reason": None if word in self.rows else "absent"}
        void = self._void[:, self._positions[word]]
        facts = {"gaps": int(void.sum()), "periods": len(void)}
        return {"reason": "isolated" if void.all() else "gaps", "facts": facts}

    def informed_counts(self) -> dict[str, int]:
        """Return the counts of the words that have a vector in some period."""
        informed = ~self._void.all(axis=0)
        return {word: count for word, count in self.counts.items() if informed[self._positions[word]]}

    def near_matches(self, word: str) -> list[str]:
        """Return up to three words with a vector that are spelled much like this one."""
        return get_close_matches(word, self.rows)

    def frequent(self, least: int) -> Array:
        """Return the rows of the vocabulary's words with a vector and at least this count."""
        folded = self.model.fit.get("folded", ())
        return np.array(
            [row for word, row in self.rows.items() if self.counts[word] >= least and word not in folded], int
        )

    @cached_property
    def pooled(self) -> Array:
        """Return each word's (words, dimensions) mean over the periods, which count by the word's frequency in them."""
        return pooled_vectors(self.model.vectors, self.model.frequencies)

    def positions(self, words: Sequence[str]) -> list[int]:
        """Return the words' rows in the model, even if they lack a vector in some period."""
        return [self._positions[word] for word in words]

    def vectors(self, words: Sequence[str]) -> Array:
        """Return the (periods, words, dimensions) vectors in double precision."""
        return self.model.vectors[:, self.positions(words)].astype(np.float64)

    def units(self, words: Sequence[str]) -> Array:
        """Return the (periods, words, dimensions) vectors, scaled to length one."""
        return unit(self.vectors(words))

    def cosines(self, direction: Array) -> Array:
        """Return the (periods, all words) cosines with one unit vector. Only the columns in `rows` have meaning."""
        vectors = self.model.vectors
        cosines: Array = (vectors @ direction.astype(vectors.dtype)) / self._lengths
        return cosines.clip(-1, 1)


def nearest(vectors: Array, row: int, pool: Array, count: int) -> list[tuple[int, float]]:
    """Return the rows of `pool` nearest to `row` among one period's (words, dimensions) vectors, with cosines."""
    pool = pool[pool != row]
    cosines = unit(vectors[pool]) @ unit(vectors[row])
    return [(int(pool[at]), float(cosines[at])) for at in np.argsort(-cosines, kind="stable")[:count]]


def require_words(words: Sequence[str], known: Collection[str], *, occurring: Collection[str] | None = None) -> None:
    """Refuse if none of `words` is among those `known`. `occurring` is given where all of the corpus was searched."""
    if not any(word in known for word in words):
        causes = []
        for word in words[:_MOST_NAMED]:
            cause = "has no vector in the model" if occurring is None else _ISOLATED if word in occurring else _ABSENT
            causes.append(f"{word!r} {cause} (near matches: {', '.join(get_close_matches(word, known)) or 'none'})")
        raise InputError(f"{'; '.join(causes)}. Check the spelling, or ask for another word.")
