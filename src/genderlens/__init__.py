"""Experiments on grammatical gender and on gender bias over time."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from genderlens.errors import InputError, InputWarning

if TYPE_CHECKING:
    from genderlens.api import BiasResults, Results, adjectives, bias, dimension, load_results, noun, passages, probe
    from genderlens.diachronic.embeddings import DynamicEmbeddings, Trajectory, load_model

# It is imported by name, so that an entry in its table makes no stage stale.
import_module("genderlens.compatibility.moved")

__all__ = [
    "BiasResults",
    "DynamicEmbeddings",
    "InputError",
    "InputWarning",
    "Results",
    "Trajectory",
    "adjectives",
    "bias",
    "dimension",
    "load_model",
    "load_results",
    "noun",
    "passages",
    "probe",
]


def __getattr__(name: str) -> Any:
    """The API loads on first use, so that the command line starts at once."""
    if name in ("DynamicEmbeddings", "Trajectory", "load_model"):
        return getattr(import_module("genderlens.diachronic.embeddings"), name)
    if name in __all__:
        return getattr(import_module("genderlens.api"), name)
    raise AttributeError(f"module 'genderlens' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
