"""Compiles functions with numba, and caches them for as long as all the code that they can reach stays the same."""

from collections.abc import Callable
from typing import Any, TypeVar

from numba import njit

from genderlens.fingerprints import digest, hash_code

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(**options: Any) -> Callable[[Function], Function]:
    """Return `njit(cache=True, **options)`, with a cache that also sees edits to the modules that are imported.

    numba itself looks only at the function's own file. It names the cached file after the function, so the hash of the
    rest goes into that name.
    """

    def decorate(function: Function) -> Function:
        function.__qualname__ += f"_{digest(hash_code([function.__module__])[0])[:8]}"
        dispatcher: Function = njit(cache=True, **options)(function)
        return dispatcher

    return decorate
