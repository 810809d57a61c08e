"""Every word's trajectory, band and neighbours, in little space, for the report's explorer."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from genderlens.diachronic.measures.axis import Axis
from genderlens.diachronic.measures.bands import bias_bands
from genderlens.diachronic.measures.direction import unit
from genderlens.diachronic.measures.neighbours import nearest_rows
from genderlens.diachronic.measures.space import Space
from genderlens.diachronic.measures.trajectories import listed_periods
from genderlens.diachronic.model import DynamicModel
from genderlens.diachronic.pairs import Pair
from genderlens.diachronic.results import Passage
from genderlens.diachronic.settings import TrajectorySettings
from genderlens.memory import require_memory
from genderlens.progress import Progress, silent
from genderlens.storage import Array, Format

SCALE = 10_000
_FORMAT = Format("atlas", 2, oldest=1)
_IN_HEADER = ("words", "rare_below", "listed", "passages")


@dataclass(frozen=True)
class ExplorerIndex:
    words: list[str]
    """Most frequent first."""
    rare_below: int
    listed: list[int]
    """The periods whose neighbours are given."""
    counts: Array
    """(words,)"""
    curves: Array
    """(words, 3, periods) the cosine with the latest direction and the ends of its band, in units of 1 / `SCALE`."""
    neighbours: Array
    """(words, listed, neighbours) places in `words`, nearest first."""
    firsts: Array | None = None
    """(words,) the period in which each first occurs. Version 1 of the format lacks it."""
    passages: dict[str, list[Passage]] | None = None
    """A few sentences of each word, if the corpus's text was at hand. Version 1 lacks these too."""

    def save(self, path: Path) -> None:
        arrays = {name: value for name, value in vars(self).items() if value is not None}
        _FORMAT.write_arrays(path, {key: arrays.pop(key) for key in _IN_HEADER if key in arrays}, **arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        header, arrays = _FORMAT.read_arrays(path)
        header.update(arrays)
        return cls(**header)


def build_explorer_index(
    model: DynamicModel,
    settings: TrajectorySettings,
    *,
    pairs: Sequence[Pair],
    progress: Progress = silent,
    known: ExplorerIndex | None = None,
    threads: int = 1,
) -> ExplorerIndex:
    """Compute for every word the same numbers that `measure_bias` gives for a word that is asked for.

    `known` is an index of the same fit, settings and pairs, with any terms folded in. The fit's words keep its curves.
    """
    space = Space(model)
    axis, rows = Axis(space, pairs, settings), list(space.rows.values())
    own = len(space.rows.keys() - set(model.fit.get("folded", ())))
    curves = known.curves[:own] if known else _curves(axis, settings, rows[:own], progress, threads)
    if rows[own:]:
        curves = np.concatenate([curves, _curves(axis, settings, rows[own:], silent, threads)])
    counts, listed = space.totals[rows], listed_periods(model.years, settings)
    pool = np.flatnonzero(np.isin(rows, space.frequent(settings.min_ranked_count)))
    size = max(0, min(settings.neighbours, len(pool) - 1))  # a word of the pool has no more others
    found = len(rows) * len(listed) * size
    require_memory(20 * found, f"Listing {found:,} neighbours", "bias.trajectories.neighbours")
    nearest = (nearest_rows(unit(model.vectors[period, rows]), np.arange(len(rows)), pool, size) for period in listed)
    neighbours = np.stack([np.array(own, np.int32) for own in nearest], axis=1)
    firsts = (model.frequencies[:, rows] > 0).argmax(axis=0)
    return ExplorerIndex(list(space.rows), settings.min_ranked_count, listed, counts, curves, neighbours, firsts)


def _curves(axis: Axis, settings: TrajectorySettings, rows: Sequence[int], progress: Progress, threads: int) -> Array:
    bias, model = axis.space.cosines(axis.directions[-1])[:, rows].T, axis.space.model
    low, high = bias_bands(
        model, settings, pairs=axis.pairs, rows=rows, progress=progress, weighting=axis.weighting, threads=threads
    )
    curves = np.stack([bias, np.minimum(low.T, bias), np.maximum(high.T, bias)], axis=1)
    scaled: Array = np.rint(curves * SCALE).astype(np.int16)
    return scaled
