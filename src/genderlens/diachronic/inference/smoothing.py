"""Fits dynamic word embeddings (Bamler & Mandt 2017) by smoothing, filtering or a point estimate."""

from functools import partial
from pathlib import Path

from genderlens.diachronic.counts.matrices import Counts, isolated_words
from genderlens.diachronic.inference.ascent import Curve
from genderlens.diachronic.inference.checkpoints import Checkpoints
from genderlens.diachronic.inference.devices import choose_engine, single_threaded_libraries
from genderlens.diachronic.inference.filtering import fit_filtering
from genderlens.diachronic.inference.joint import fit_jointly
from genderlens.diachronic.memory import require_fit_memory
from genderlens.diachronic.model import DynamicModel
from genderlens.diachronic.settings import SmoothingSettings, deciding_values
from genderlens.progress import Progress, Watch, silent, unwatched
from genderlens.storage import Json


def fit_smoothing(
    counts: Counts,
    settings: SmoothingSettings,
    *,
    threads: int = 1,
    progress: Progress = silent,
    watch: Watch = unwatched,
    checkpoints: Path | None = None,
    keep_checkpoint: bool = False,
) -> tuple[DynamicModel, Curve]:
    """Return the model, and the full fit's curve of its objective per count.

    The number of `threads` does not change the result. Nor does resuming: a fit that is interrupted goes on from its
    last checkpoint, when given the same folder again. A fit that ends removes its checkpoint, unless the caller
    would `keep_checkpoint` until the model is safely stored. A fit that memory cannot hold is refused at once.
    """
    new_engine = choose_engine(settings, threads=threads, check=partial(require_fit_memory, counts, settings))
    saved = Checkpoints(checkpoints, counts, settings)
    method = fit_filtering if settings.method == "filtering" else fit_jointly
    with single_threaded_libraries():
        fit = method(counts, settings, new_engine, saved, progress, watch)
    if not keep_checkpoint:
        saved.clear()
    record: Json = {"converged": fit.converged, "steps": fit.curve[-1]["step"]}
    record |= {
        "settings": deciding_values(settings.model_dump(mode="json")),
        "isolated": sorted(isolated_words(counts)),
    }
    vectors, contexts = fit.mean[:, 0], fit.mean[:, 1]
    model = DynamicModel(counts.words, counts.years, counts.frequencies, vectors, contexts, fit.nu, fit.omega, record)
    return model, fit.curve
