"""Compiling loops, and keeping them between runs. A cache that fails costs a wait, and never the answer."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

import numba
from numba.core.caching import FunctionCache


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # Unpickling a damaged file can raise anything.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(Exception):  # A full disk, or a damaged index that could not be cleared.
            super().save_overload(signature, result)


def compiled[Function: Callable[..., Any]](function: Function) -> Function:
    """Numba's `parallel=True` can abort the process when two runs overlap, so loops free the GIL instead."""
    loop = numba.njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError):  # No folder can be written.
        loop._cache = _ForgivingCache(function)
    return cast(Function, loop)


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """A part of a compiled loop, which costs no call."""
    return cast(Function, numba.njit(forceinline=True, _nrt=False, error_model="numpy")(function))
