"""How much memory a fit and its measures take, so that one that is too large is refused before it starts."""

import warnings

from genderlens.diachronic.counts.matrices import Counts
from genderlens.diachronic.settings import NullSettings, SmoothingSettings, TrajectorySettings
from genderlens.errors import InputWarning
from genderlens.memory import gigabytes, require_memory

_COPIES_OF_THE_MEAN = {"smoothing": 7.5, "point": 6.5, "filtering": 3}
"""Six for the CPU's engine or five without its draw, and the result's nu and omega. Filtering keeps little else."""
_COPIES_BESIDE_A_GPU = 3
_COPIES_OF_ONE_PERIOD = 16
_BYTES_PER_COUNT = 8
_BYTES_PER_SAMPLE = 36
_ROWS_PER_SAMPLE = 64
_NOTABLE, _RARE = 1_000_000_000, 5
_COMPILED_CODE = 90_000_000


def fit_bytes(counts: Counts, settings: SmoothingSettings, *, on_gpu: bool = False) -> int:
    """Return about the most memory that a fit takes besides its counts, and besides that of a GPU."""
    periods, words, dimensions = len(counts.years), len(counts.words), settings.dimensions
    copies = _COPIES_BESIDE_A_GPU if on_gpu else _COPIES_OF_THE_MEAN[settings.method]
    at_once = 1 if settings.method == "filtering" else periods
    vectors = 8 * words * dimensions * (copies * periods + _COPIES_OF_ONE_PERIOD)
    rotations = 8 * dimensions**2 * (4 * at_once + 8)
    present = sorted((counts.frequencies > 0).sum(axis=1).tolist())[-at_once:]
    samples = 0 if on_gpu else sum(size * min(size, settings.negative_samples) for size in present) / _ROWS_PER_SAMPLE
    merged = sum(sorted(int(period.nnz) for period in counts.positive)[-at_once:])
    return int(vectors + rotations + _BYTES_PER_SAMPLE * samples + _BYTES_PER_COUNT * merged + _COMPILED_CODE)


def require_fit_memory(
    counts: Counts,
    settings: SmoothingSettings,
    on_gpu: bool = False,
    *,
    lower: str = "bias.counts.vocabulary or bias.smoothing.dimensions, or take longer periods",
) -> None:
    """Refuse a fit that memory cannot hold, and name the settings to `lower`. Warn of a large one of rare words."""
    task = (
        f"A fit of {len(counts.words):,} words in {settings.dimensions:,} dimensions over {len(counts.years):,} periods"
    )
    require_memory(needed := fit_bytes(counts, settings, on_gpu=on_gpu), task, lower)
    rare = int((counts.frequencies.sum(axis=0) < _RARE).sum())
    if needed > _NOTABLE and rare > len(counts.words) / 4:
        warnings.warn(
            f"{task} needs about {gigabytes(needed)} of memory, and much of its time goes to {rare:,} words that "
            f"occur under {_RARE} times. Lower bias.counts.vocabulary to {len(counts.words) - rare} or less.",
            InputWarning,
            stacklevel=1,
        )


def require_band_memory(periods: int, dimensions: int, settings: TrajectorySettings) -> None:
    """Refuse more draws than memory holds. The direction's are all kept, and worked on in double precision."""
    task = f"A band from {settings.draws:,} draws"
    require_memory(32 * settings.draws * periods * (dimensions + 2), task, "bias.trajectories.draws")


def require_null_memory(periods: int, dimensions: int, settings: NullSettings, *, words: int) -> None:
    """Refuse tests of change that memory cannot hold. `words` counts those of the pairs too."""
    replicates, bases = 24 * settings.replicates * (periods + words), 16 * words * dimensions**2
    task = f"Testing {words:,} words in {dimensions:,} dimensions against {settings.replicates:,} replicates"
    require_memory(
        replicates + bases, task, "bias.nulls.replicates" if replicates > bases else "bias.smoothing.dimensions"
    )
