"""Compiles functions with numba, and caches them for as long as all the code that they can reach stays the same."""

import warnings
from collections.abc import Callable
from typing import Any, TypeVar

from numba import njit
from numba.core.caching import FunctionCache

from genderlens.errors import InputWarning
from genderlens.fingerprints import digest, hash_code

Function = TypeVar("Function", bound=Callable[..., Any])


class _Cache(FunctionCache):
    """numba's own cache fails in every later run once one of its files is cut short."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)  # type: ignore[no-untyped-call]
        except Exception:  # unpickling can raise anything
            message = f"{self.cache_path}: the cache of compiled code is damaged, so the code is compiled again."
            warnings.warn(message, InputWarning, stacklevel=1)
            self.flush()  # type: ignore[no-untyped-call]
            return None


def compiled(**options: Any) -> Callable[[Function], Function]:
    """Return `njit(cache=True, **options)`, with a cache that also sees edits to the modules that are imported.

    numba itself looks only at the function's own file. It names the cached file after the function, so the hash of the
    rest goes into that name.
    """

    def decorate(function: Function) -> Function:
        function.__qualname__ += f"_{digest(hash_code([function.__module__])[0])[:8]}"
        dispatcher: Function = njit(**options)(function)
        dispatcher._cache = _Cache(function)  # type: ignore[attr-defined, no-untyped-call]
        return dispatcher

    return decorate
