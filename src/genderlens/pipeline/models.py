"""The selected probe and the dynamic model as MLflow models. Stored models name this module, so it cannot move."""

import shutil
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from genderlens.errors import InputError
from genderlens.pipeline.bias_settings import main_key
from genderlens.pipeline.records import Record
from genderlens.pipeline.stage import ARTIFACTS, MODEL, PROBE
from genderlens.storage import Json, link_or_copy

if TYPE_CHECKING:
    from genderlens.diachronic.embeddings import DynamicEmbeddings
    from genderlens.probing.selected import SelectedProbe


def model_writer(root: Path, lineage: Sequence[Record], details: Json) -> Callable[[Path], None] | None:
    """For the last record. One of a release that kept no probe has none."""
    record = lineage[-1]
    if (probe := f"{ARTIFACTS}/{record.stage}/{PROBE}") in record.outputs:
        return partial(_write, root / probe, None)
    if record.step == "bias":
        (smooth,) = (earlier for earlier in lineage if earlier.step == "smooth")
        settings = {main_key(key): value for key, value in record.params.items()}
        measured = {"settings": settings, "pairs": details["pairs"], "poles": details.get("poles", ["male", "female"])}
        return partial(_write, root / ARTIFACTS / smooth.stage / MODEL, measured)
    return None


def _write(file: Path, measured: Json | None, folder: Path) -> None:
    from mlflow.models import ModelSignature
    from mlflow.pyfunc import save_model
    from mlflow.types import ColSpec, Schema

    from genderlens.diachronic.embeddings import RESULT_FILE, RESULT_FORMAT

    (data := folder.with_name("genderlens")).mkdir(parents=True)
    link_or_copy(file, data / file.name)
    if measured:
        RESULT_FORMAT.write(data / RESULT_FILE, measured)
    # Not genderlens itself: MLflow would look for it in a package index, where that name is not ours.
    needs = [f"{name}=={version(name).partition('+')[0]}" for name in ("mlflow", "numpy", "scipy", "torch")]
    signature = ModelSignature(Schema([ColSpec("string", "word")])) if measured else None
    warnings.filterwarnings("ignore", ".*An input example was not provided")  # MLflow would load the model to try it
    save_model(str(folder), loader_module=__name__, data_path=str(data), pip_requirements=needs, signature=signature)
    shutil.rmtree(data)


class _Probe:
    def __init__(self, probe: "SelectedProbe") -> None:
        self._probe = probe

    def predict(self, vectors: Any, params: Json | None = None) -> Any:
        """A row for each vector of the probe's own embedding."""
        import pandas as pd

        feminine = self._probe.p_feminine(np.asarray(vectors, np.float32))
        return pd.DataFrame({"gender": np.where(feminine > 0.5, "f", "m"), "p_feminine": feminine})

    def get_raw_model(self) -> "SelectedProbe":
        return self._probe


class _Dynamic:
    def __init__(self, embeddings: "DynamicEmbeddings") -> None:
        self._embeddings = embeddings

    def predict(self, table: Any, params: Json | None = None) -> Any:
        """A row for each word of the column `word` in each period."""
        import pandas as pd

        if not len(table):
            raise InputError("no word was given. List some in the column `word`.")
        parts = [self._embeddings.trajectory(word).to_frame().assign(word=word) for word in table["word"]]
        return pd.concat(parts, ignore_index=True)[["word", "year", "mean", "low", "high"]]

    def get_raw_model(self) -> "DynamicEmbeddings":
        return self._embeddings


def _load_pyfunc(folder: str) -> _Probe | _Dynamic:
    """What `mlflow.pyfunc.load_model` calls."""
    if Path(folder, PROBE).exists():
        from genderlens.probing.selected import SelectedProbe

        return _Probe(SelectedProbe.load(Path(folder, PROBE)))
    from genderlens.diachronic.embeddings import load_model

    return _Dynamic(load_model(folder))
