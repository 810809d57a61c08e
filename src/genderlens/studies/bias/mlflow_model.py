"""The dynamic model as an MLflow model. Stored models name this module, so it cannot move."""

from typing import NamedTuple

import pandas as pd

from genderlens.diachronic.embeddings import DynamicEmbeddings, load_model
from genderlens.errors import InputError


class _Model(NamedTuple):
    embeddings: DynamicEmbeddings

    def predict(self, table: pd.DataFrame, params: object = None) -> pd.DataFrame:
        """Return a row for each word of the column `word` in each period."""
        if not len(table):
            raise InputError("no word was given. List some in the column `word`.")
        parts = [self.embeddings.trajectory(word).to_frame().assign(word=word) for word in table["word"]]
        return pd.concat(parts, ignore_index=True)[["word", "year", "mean", "low", "high"]]

    def get_raw_model(self) -> DynamicEmbeddings:
        return self.embeddings


def _load_pyfunc(folder: str) -> _Model:
    return _Model(load_model(folder))
