"""The Python API, for notebooks. `genderlens` itself exports it."""

from genderlens.api.analyses import bias, dimension, probe
from genderlens.api.results import BiasResults, Results, load_results

__all__ = ["BiasResults", "Results", "bias", "dimension", "load_results", "probe"]
