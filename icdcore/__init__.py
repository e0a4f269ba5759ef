"""Which items in basket, 0/1 or categorical data are alike."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from icdcore.errors import Cancelled, InputError

if TYPE_CHECKING:
    from icdcore.groups import Groups as Groups
    from icdcore.matrix import Distances as Distances
    from icdcore.measures import MEASURES as MEASURES
    from icdcore.measures import distances as distances
    from icdcore.reading import read as read
    from icdcore.table import Table as Table

# Names load on first use, so that `icd --help` imports neither NumPy nor Numba.
_HOMES = {
    "Groups": "groups",
    "Distances": "matrix",
    "MEASURES": "measures",
    "distances": "measures",
    "read": "reading",
    "Table": "table",
}

__all__ = ["Cancelled", "InputError"]
__all__ += list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'icdcore' has no attribute {name!r}")
    return getattr(import_module(f"icdcore.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
