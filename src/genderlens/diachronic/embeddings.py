"""A fitted model for notebooks and scripts: vectors, neighbours and bias in any year."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from genderlens.corpus.text import normalise
from genderlens.diachronic.measures.axis import Axis
from genderlens.diachronic.measures.bands import posterior_bands
from genderlens.diachronic.measures.direction import unit
from genderlens.diachronic.measures.space import Space, nearest, require_words
from genderlens.diachronic.model import DynamicModel
from genderlens.diachronic.pairs import DEFAULT_PAIRS, GENDER_POLES, Pair, read_pair_table
from genderlens.diachronic.results import WordCurve
from genderlens.diachronic.settings import TrajectorySettings
from genderlens.diachronic.sizes import measuring_sizes
from genderlens.diachronic.words import spelt
from genderlens.errors import InputError
from genderlens.storage import Array, Format

if TYPE_CHECKING:
    import pandas as pd
    from gensim.models import KeyedVectors

MODEL_FILE, RESULT_FILE = "model.npz", "bias.json"
RESULT_FORMAT = Format("bias", 1)

_DETAILS_FORMAT = Format("details", 1)
_GROUP = "bias.trajectories."


@dataclass(frozen=True)
class Trajectory:
    """A trajectory holds a word's cosine with the direction in each period, and the band around it."""

    years: Array
    mean: Array
    low: Array
    high: Array

    def to_frame(self) -> "pd.DataFrame":
        """Return a table with the columns `year`, `mean`, `low` and `high`."""
        import pandas as pd

        return pd.DataFrame(vars(self)).rename(columns={"years": "year"})


class DynamicEmbeddings:
    """The embeddings give word vectors in any year, on the straight line between the periods' starts around it."""

    def __init__(
        self,
        model: DynamicModel,
        *,
        pairs: Iterable[tuple[str, str]],
        settings: TrajectorySettings,
        poles: tuple[str, str] = GENDER_POLES,
    ) -> None:
        self.model, self.settings, self.poles = model, settings, poles
        self._space = Space(model)
        self.listed_pairs = list(dict.fromkeys(Pair(*map(self._spelt, pair)) for pair in pairs))

    @property
    def years(self) -> list[float]:
        """Return the time at which each period starts."""
        return list(self.model.years)

    @property
    def words(self) -> list[str]:
        """Return the words that have vectors, most frequent first."""
        return list(self._space.rows)

    @property
    def pairs(self) -> list[Pair]:
        """Return the pairs that are frequent enough to define the direction."""
        return list(self._axis.pairs)

    def __contains__(self, word: str) -> bool:
        return self._spelt(word) in self._space.rows

    def __repr__(self) -> str:
        periods, _, dimensions = self.model.vectors.shape
        years = f"{periods} periods from {self.years[0]:g} to {self.years[-1]:g}"
        return f"<DynamicEmbeddings: {len(self._space.rows):,} words, {dimensions} dimensions, {years}>"

    def count(self, word: str) -> int:
        """Return how often the word occurs in the whole corpus."""
        return int(self._space.totals[self._row(word)])

    def vector(self, word: str, year: float) -> Array:
        """Return the word's posterior mean in that year, of shape (dimensions,)."""
        return self._at(self.model.vectors[:, self._row(word)], year)

    def similarity(self, word: str, other: str, year: float) -> float:
        """Return the cosine of two words in that year."""
        return float(np.clip(unit(self.vector(word, year)) @ unit(self.vector(other, year)), -1, 1))

    def neighbours(
        self, word: str, year: float, *, top: int = 10, min_count: int | None = None
    ) -> list[tuple[str, float]]:
        """Return the nearest words with their cosines, but none rarer than `min_count` (or `min_ranked_count`)."""
        pool = self._space.frequent(self.settings.min_ranked_count if min_count is None else min_count)
        found = nearest(self._at(self.model.vectors, year), self._row(word), pool, top)
        return [(self.model.words[row], cosine) for row, cosine in found]

    def direction(self, year: float | None = None) -> Array:
        """Return the unit vector from the negative pole (male) to the positive (female), in `year` or the latest."""
        return unit(self._at(self._axis.directions, self.years[-1] if year is None else year))

    def trajectory(self, word: str, *, own_direction: bool = False) -> Trajectory:
        """Return the word's bias against the latest direction, or against each period's own."""
        row = self._row(word)
        bands = posterior_bands(self.model, self.settings, pairs=self._axis.pairs, rows=[row])
        curves = self._axis.trajectory(self.model.words[row], bands, 0)
        keys: tuple[WordCurve, ...]
        keys = ("bias_own_direction", "own_low", "own_high") if own_direction else ("bias", "low", "high")
        return Trajectory(np.array(self.years), *(curves[key] for key in keys))

    def to_gensim(self, year: float) -> "KeyedVectors":
        """Return a copy of one year's vectors, with each word's count in the whole corpus."""
        from gensim.models import KeyedVectors

        vectors = self._at(self.model.vectors, year)[list(self._space.rows.values())]
        exported = KeyedVectors(vectors.shape[1])
        exported.add_vectors(self.words, vectors)
        for word in self.words:
            exported.set_vecattr(word, "count", self._space.counts[word])
        return exported

    @cached_property
    def _axis(self) -> Axis:
        """Make the axis on first use, so that a model in a language without pairs still gives vectors."""
        return Axis(self._space, self.listed_pairs, self.settings)

    def _row(self, word: str) -> int:
        require_words([known := self._spelt(word)], self._space.rows)
        return self._space.rows[known]

    def _spelt(self, word: str) -> str:
        """A model does not know its language's casing, and one from an earlier release kept ligatures and marks."""
        spellings = normalise(word).lower(), spelt(word), spelt(word, "tr"), normalise(word)
        return next((each for each in spellings if each in self._space.counts), spellings[1])

    def _at(self, values: Array, year: float) -> Array:
        """Return a copy of (periods, ...) values at one time."""
        years = self.model.years
        if not years[0] <= year <= years[-1]:
            raise InputError(f"the model has no year {year:g}. Its periods start from {years[0]:g} to {years[-1]:g}.")
        after = max(1, int(np.searchsorted(years, year)))
        weight = float((year - years[after - 1]) / (years[after] - years[after - 1]))
        between: Array = (1 - weight) * values[after - 1] + weight * values[after]
        return between


def load_model(
    path: str | PathLike[str],
    *,
    pairs: str | PathLike[str] | Iterable[tuple[str, str]] | None = None,
    settings: TrajectorySettings | None = None,
) -> DynamicEmbeddings:
    """Load a model's file, the folder of `genderlens bias -o`, or a workspace's `artifacts/smooth-*` folder.

    `pairs` is a table's path, or (negative, positive) words. Without it, a model takes those that it was measured
    with, or its workspace's, or the English ones. Without `settings`, it takes the command's, or ones for its size.
    """
    path = Path(path).expanduser()
    file = path / MODEL_FILE if path.is_dir() else path
    model = DynamicModel.load(file)
    result = file.with_name(RESULT_FILE)
    saved = RESULT_FORMAT.read(result) if file.name == MODEL_FILE and result.is_file() else None
    folder = file.resolve().parent
    details = folder.parent / folder.name.replace("smooth-", "bias-", 1) / "details.json"
    staged = _DETAILS_FORMAT.read(details) if folder.name.startswith("smooth-") and details.is_file() else None
    if settings is None:
        sizes = measuring_sizes(int(model.frequencies.sum()), model.years[-1] - model.years[0])
        if staged:
            sizes["direction"] = staged.get("estimator", "principal_component")
        if saved:
            sizes = {key.removeprefix(_GROUP): value for key, value in saved["settings"].items() if _GROUP in key}
        settings = TrajectorySettings(**sizes)
    if pairs is None and (measured := saved or staged):
        listed = [(pair["male"], pair["female"]) for pair in measured["pairs"]]
        return DynamicEmbeddings(
            model, pairs=listed, settings=settings, poles=tuple(measured.get("poles", GENDER_POLES))
        )
    if pairs is None:
        artifacts = folder.parent
        own = artifacts.parent / "data" / "pairs.tsv"
        pairs = own if artifacts.name == "artifacts" and own.is_file() else DEFAULT_PAIRS
    if isinstance(pairs, str | PathLike):
        table = read_pair_table(Path(pairs).expanduser())
        return DynamicEmbeddings(model, pairs=table.pairs, settings=settings, poles=table.poles)
    return DynamicEmbeddings(model, pairs=pairs, settings=settings, poles=("negative", "positive"))
