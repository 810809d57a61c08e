"""Is the direction gender at all? It is checked on words that did not define it, and nothing is fitted to them."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import NamedTuple

import numpy as np

from genderlens.diachronic.measures.axis import Axis
from genderlens.diachronic.measures.direction import unit
from genderlens.diachronic.measures.space import Space
from genderlens.diachronic.results import AxisCheck, Explained, Verdict
from genderlens.diachronic.settings import TrajectorySettings
from genderlens.morphology.gender import FEMININE
from genderlens.storage import Array, Json

# Each check has the value that a valid axis reaches, and then that beyond which an axis is invalid.
ANCHORS, HUMAN_R, GRAMMAR_R2 = (0.8, 0.65), (0.25, 0.1), (0.1, 0.25)
FEWEST_ANCHORS, FEWEST_RATED, FEWEST_THINGS = 3, 100, 10
"""The first and the last count for each side."""

_SWAPPED = 0.25
_SCARCE = 3
"""One side's pair words are scarce if the other's are this many times as frequent."""


class Yardsticks(NamedTuple):
    """This is what is known of words from outside the corpus."""

    anchors: Mapping[str, bool] = {}
    """Each of these words says whether it belongs to the positive side."""
    ratings: Mapping[str, float] = {}
    """These are people's ratings, on which high is the positive side."""
    things: Mapping[str, str] = {}
    """These inanimate nouns have their grammatical genders."""


class _Checks(NamedTuple):
    anchors: float
    human_r: float | None
    grammar_r2: float | None
    misplaced: list[str]


def check_axis(space: Space, axis: Axis, known: Yardsticks, settings: TrajectorySettings) -> AxisCheck:
    """Judge the direction of the whole corpus, and that of each period. `faults` says what speaks against it."""
    checker = _Checker(space, axis, known, settings)
    whole = checker.check(space.pooled, axis.pooled, axis.pooled_without)
    periods = [
        checker.check(vectors, direction, without)
        for vectors, direction, without in zip(
            space.model.vectors, axis.directions, axis.without.swapaxes(0, 1), strict=True
        )
    ]
    verdicts = [_verdict(checker.faults(own)) for own in periods]
    faults = list(checker.faults(whole))
    cosines = unit(space.pooled) @ axis.pooled
    unmarked = {word: rating for word, rating in checker.ratings.items() if word not in known.anchors}
    return {
        "verdict": _verdict(faults),
        "faults": [fault for _, fault in sorted(faults, key=lambda each: each[0])],
        "cause": checker.likely_cause(whole) if faults else None,
        "anchors": whole.anchors,
        "anchor_words": len(checker.sides),
        "misplaced": whole.misplaced,
        "human_r": whole.human_r,
        "human_r_without_anchors": checker.correlation(cosines, unmarked, fewest=FEWEST_RATED),
        "rated_words": len(checker.ratings),
        "grammar_r2": whole.grammar_r2,
        "things": len(checker.feminine),
        "by_period": {
            "verdict": verdicts,
            "anchors": [own.anchors for own in periods],
            "human_r": [own.human_r for own in periods],
            "grammar_r2": [own.grammar_r2 for own in periods],
        },
    }


def _verdict(faults: Iterable[tuple[Verdict, Explained]]) -> Verdict:
    verdicts = {verdict for verdict, _ in faults}
    return "invalid" if "invalid" in verdicts else "weak" if verdicts else "valid"


class _Checker:
    def __init__(self, space: Space, axis: Axis, known: Yardsticks, settings: TrajectorySettings) -> None:
        self._space, self._pairs = space, axis.pairs
        paired = set(chain(*axis.pairs))

        def usable(word: str) -> bool:
            return word in space.rows and word not in paired and space.counts[word] >= settings.min_pair_count

        self._anchors = {word: side for word, side in known.anchors.items() if usable(word)}
        self._words = [*self._anchors, *chain(*axis.pairs)]
        self.sides = np.array([*self._anchors.values(), *[False, True] * len(axis.pairs)])
        self.ratings = {word: rating for word, rating in known.ratings.items() if usable(word)}
        self.feminine = {word: float(gender == FEMININE) for word, gender in known.things.items() if usable(word)}
        if min(sum(self.feminine.values()), len(self.feminine) - sum(self.feminine.values())) < FEWEST_THINGS:
            self.feminine = {}

    def check(self, vectors: Array, direction: Array, without: Array) -> _Checks:
        """Check one direction. A pair's words are held against the one of those `without` that leaves them out."""
        units, places = unit(vectors), self._space.positions
        cosines = units @ np.column_stack([direction, *without])
        offsets = cosines - np.median(cosines[list(self._space.rows.values())], axis=0)
        columns = np.r_[np.zeros(len(self._anchors), int), 1 + np.arange(len(self._pairs)).repeat(2)]
        leaning = offsets[places(self._words), columns]
        right = np.where(self.sides, leaning > 0, leaning < 0)
        wrong = {word for word, is_right in zip(self._words, right, strict=True) if not is_right}
        grammar = self.correlation(cosines[:, 0], self.feminine, fewest=FEWEST_THINGS)
        return _Checks(
            float(right[self.sides].mean() + right[~self.sides].mean()) / 2,
            self.correlation(cosines[:, 0], self.ratings, fewest=FEWEST_RATED),
            None if grammar is None else grammar**2,
            sorted(wrong, key=lambda word: (-self._space.counts[word], word)),
        )

    def correlation(self, cosines: Array, values: Mapping[str, float], *, fewest: int) -> float | None:
        """Return Pearson's r between the words' cosines and their values, if they are enough and both vary."""
        series = np.array([cosines[self._space.positions(list(values))], list(values.values())])
        return float(np.corrcoef(series)[0, 1]) if len(values) >= fewest and series.std(axis=1).all() else None

    def faults(self, checks: _Checks) -> Iterator[tuple[Verdict, Explained]]:
        """Yield each check that falls short, with the verdict that it calls for."""
        for name, value, (enough, worst), sign, words in (
            ("grammar", checks.grammar_r2, GRAMMAR_R2, -1, len(self.feminine)),
            ("anchors", checks.anchors, ANCHORS, 1, len(self.sides)),
            ("ratings", checks.human_r, HUMAN_R, 1, len(self.ratings)),
        ):
            if value is not None and sign * value < sign * enough:
                facts = {"value": value, "needed": enough, "words": words}
                yield "invalid" if sign * value < sign * worst else "weak", {"reason": name, "facts": facts}
        if min(self.sides.sum(), (~self.sides).sum()) < FEWEST_ANCHORS:
            yield "weak", {"reason": "few_anchors", "facts": {"words": len(self.sides), "needed": FEWEST_ANCHORS}}

    def likely_cause(self, checks: _Checks) -> Explained:
        """Return the first explanation that fits, from the most certain to the least."""
        counts = [sum(self._space.counts[word] for word in side) for side in zip(*self._pairs, strict=True)]
        facts: Json = {
            "counts": counts,
            "misplaced": [word for word in checks.misplaced if word in chain(*self._pairs)],
        }
        fitting = {
            "grammar": (checks.grammar_r2 or 0) > GRAMMAR_R2[0],
            "swapped": checks.anchors < _SWAPPED or (checks.human_r or 0) < -HUMAN_R[0] or self._anchors_oppose(checks),
            "other_senses": len(facts["misplaced"]) > (1 - ANCHORS[0]) * 2 * len(self._pairs),
            "scarce": max(counts) > _SCARCE * min(counts),
            "little_text": True,
        }
        return {"reason": next(name for name, fits in fitting.items() if fits), "facts": facts}

    def _anchors_oppose(self, checks: _Checks) -> bool:
        """Swapped pairs agree with one another, so only the other anchors show the fault."""
        wrong = sum(word in self._anchors for word in checks.misplaced)
        return len(self._anchors) >= 4 * FEWEST_ANCHORS and wrong > (1 - _SWAPPED) * len(self._anchors)
