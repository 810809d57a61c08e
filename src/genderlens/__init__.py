"""Experiments on grammatical gender and on gender bias over time."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from genderlens.errors import InputError

if TYPE_CHECKING:
    from genderlens.diachronic.embeddings import DynamicEmbeddings, Trajectory, load_model

__all__ = ["DynamicEmbeddings", "InputError", "Trajectory", "load_model"]


def __getattr__(name: str) -> Any:
    """The API loads on first use, so that the command line starts at once."""
    if name in __all__:
        return getattr(import_module("genderlens.diachronic.embeddings"), name)
    raise AttributeError(f"module 'genderlens' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
