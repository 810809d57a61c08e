"""The probe that a sweep selected, as an MLflow model. Stored models name this module, so it cannot move."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from genderlens.probing.mlp import SelectedProbe
from genderlens.studies.gender.steps.experiments import PROBE


class _Model(NamedTuple):
    probe: SelectedProbe

    def predict(self, vectors: Any, params: object = None) -> pd.DataFrame:
        """Return a row for each vector of the probe's own embedding."""
        feminine = self.probe.p_feminine(np.asarray(vectors, np.float32))
        return pd.DataFrame({"gender": np.where(feminine > 0.5, "f", "m"), "p_feminine": feminine})

    def get_raw_model(self) -> SelectedProbe:
        return self.probe


def _load_pyfunc(folder: str) -> _Model:
    return _Model(SelectedProbe.load(Path(folder, PROBE)))
