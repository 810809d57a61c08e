"""A model's gender direction, how firmly the pairs fix it, and the trajectories of words along it."""

from collections.abc import Sequence
from functools import cached_property
from typing import get_args

import numpy as np

from genderlens.diachronic.measures.associations import relative_norms
from genderlens.diachronic.measures.bands import Bands
from genderlens.diachronic.measures.direction import SAME_AXIS, Weighting, gender_directions
from genderlens.diachronic.measures.space import Space
from genderlens.diachronic.pairs import Pair, usable_pairs
from genderlens.diachronic.results import Curve, DirectionCurve, PairResult, WordCurve
from genderlens.diachronic.settings import Estimator, TrajectorySettings
from genderlens.errors import InputError
from genderlens.storage import Array

CURVES: tuple[WordCurve, ...] = get_args(WordCurve)
"""What a word has for each period."""


class Axis:
    """An axis holds the (periods, dimensions) unit `directions` that the usable `pairs` define."""

    def __init__(self, space: Space, pairs: Sequence[Pair], settings: TrajectorySettings) -> None:
        self.space, self._settings = space, settings
        self.pairs = usable_pairs(pairs, space.informed_counts(), settings)
        male, female = map(space.vectors, zip(*self.pairs, strict=True))
        self._differences, self.weighting = female - male, Weighting.of(space.model, self.pairs)
        self.directions, self._explained = gender_directions(self._differences, settings.direction, self.weighting)
        if not (found := self.directions.any(axis=1)).all():
            raise InputError(
                f"the two sides of the pairs do not differ in {space.model.years[found.argmin()]:g}, so there is no "
                "direction. Add pairs whose words occur then, or start in a later year."
            )

    @cached_property
    def without(self) -> Array:
        """Return the (pairs, periods, dimensions) directions without each pair in turn."""
        return self._leaving_out(self._differences)

    @cached_property
    def pooled(self) -> Array:
        """Return the direction of the whole corpus, among the space's pooled vectors."""
        direction: Array = gender_directions(self._pooled_differences, self._settings.direction, self.weighting)[0][0]
        return direction

    @cached_property
    def pooled_without(self) -> Array:
        """Return the (pairs, dimensions) directions of the whole corpus without each pair in turn."""
        return self._leaving_out(self._pooled_differences)[:, 0]

    @property
    def _pooled_differences(self) -> Array:
        male, female = (self.space.pooled[self.space.positions(side)] for side in zip(*self.pairs, strict=True))
        differences: Array = (female - male)[None]
        return differences

    def _leaving_out(self, differences: Array) -> Array:
        directions = []
        for pair in range(len(self.pairs)):
            weighting = self.weighting._replace(pairs=np.delete(self.weighting.pairs, pair))
            rest = np.delete(differences, pair, axis=1)
            directions.append(gender_directions(rest, self._settings.direction, weighting)[0])
        return np.stack(directions)

    @cached_property
    def _agreement(self) -> Array:
        is_component = self._settings.direction == "principal_component"
        other: Estimator = "mean_difference" if is_component else "principal_component"
        cosines: Array = np.vecdot(self.directions, gender_directions(self._differences, other)[0])
        return cosines.clip(-1, 1)

    def curves(self, bands: Bands) -> dict[DirectionCurve, Curve]:
        """Return how the direction turns over time, with bands, and how well the pairs and estimators agree on it."""
        similarity = (self.directions @ self.directions[-1]).clip(-1, 1)
        curves: dict[DirectionCurve, Array] = {
            "similarity": similarity,
            "derivative": np.gradient(similarity, self.space.model.years),
            "explained_variance": self._explained,
            "pair_agreement": (np.matvec(self._differences, self.directions) > 0).mean(axis=1),
            "estimators_agree": self._agreement,
        }
        curves["similarity_low"], curves["similarity_high"] = bands.direction_similarity
        curves["derivative_low"], curves["derivative_high"] = bands.direction_derivative
        return {key: values.tolist() for key, values in curves.items()}

    def unsteady_years(self) -> list[float]:
        """Return the periods whose first component is not the pairs' common difference, but something else in them."""
        return [self.space.model.years[period] for period in np.flatnonzero(self._agreement < SAME_AXIS)]

    def describe(self, pair: Pair) -> PairResult:
        """Return a pair's counts and, if it is used, the least cosine between the directions with and without it."""
        used = pair in self.pairs
        without = self.without[self.pairs.index(pair)] if used else None
        return {
            "male": pair.male,
            "female": pair.female,
            "male_count": self.space.counts.get(pair.male, 0),
            "female_count": self.space.counts.get(pair.female, 0),
            "used": used,
            "cosine_without": None if without is None else min(1.0, float(np.vecdot(without, self.directions).min())),
        }

    def trajectory(self, word: str, bands: Bands, column: int) -> dict[WordCurve, Array]:
        """Return the `CURVES` of a word, whose bands are in this column."""
        units = self.space.units([word])[:, 0]
        without = units @ self.without[:, -1].T
        cosines = (
            *(units @ self.directions[-1], *bands.bias[..., column]),
            *(np.vecdot(units, self.directions), *bands.own_bias[..., column]),
            *(units @ units[-1], *bands.similarity[..., column]),
            *(without.min(axis=1), without.max(axis=1)),
        )
        curves = [values.clip(-1, 1) for values in cosines]
        for at in (0, 3, 6):  # rounding must not put an estimate outside a band of no width
            curves[at + 1], curves[at + 2] = np.minimum(*curves[at : at + 2]), np.maximum(curves[at], curves[at + 2])
        curves.append(relative_norms(self.space, [word], self.pairs)[:, 0])
        curves.append(self.space.model.frequencies[:, self.space.rows[word]])
        return dict(zip(CURVES, curves, strict=True))
