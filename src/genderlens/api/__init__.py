"""The Python API, for notebooks. `genderlens` itself exports it."""

from genderlens.api.analyses import adjectives, bias, dimension, noun, passages, probe
from genderlens.api.results import BiasResults, Results, load_results

__all__ = ["BiasResults", "Results", "adjectives", "bias", "dimension", "load_results", "noun", "passages", "probe"]
