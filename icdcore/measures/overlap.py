"""Measures that look only at what two sets share.

Each formula takes the size of the overlap, the sizes of the two sets, and the number of possible members.
So it serves for two items (sets of rows) and for two rows (sets of items).
"""

from collections.abc import Callable
from numbers import Real
from typing import Any

import numpy as np

from icdcore.arrays import Floats
from icdcore.errors import InputError
from icdcore.loops.threads import each_band
from icdcore.matrix import Distances
from icdcore.measures.counts import name_items, shared_rows
from icdcore.progress import Progress
from icdcore.table import Table


def _jaccard(both: Floats, a: Floats, b: Floats, n: int) -> Floats:
    return 1 - both / (a + b - both)


def _cosine(both: Floats, a: Floats, b: Floats, n: int) -> Floats:
    return 1 - both / np.sqrt(a * b)


def _correlation(both: Floats, a: Floats, b: Floats, n: int) -> Floats:
    # Without variance the numerator is 0 too, so any positive divisor gives φ = 0.
    spread = np.sqrt(np.maximum(a * (n - a), 1) * np.maximum(b * (n - b), 1))
    return np.asarray(np.clip(1 - (n * both - a * b) / spread, 0, 2))


def _minkowski(both: Floats, a: Floats, b: Floats, n: int, p: float = 2) -> Floats:
    differing = a + b - 2 * both
    distance: Floats = np.sign(differing) if p == np.inf else differing ** (1 / p)
    return distance


FORMULAS: dict[str, Callable[..., Floats]] = {
    "jaccard": _jaccard,
    "cosine": _cosine,
    "correlation": _correlation,
    "minkowski": _minkowski,
}


def jaccard(table: Table, progress: Progress | None) -> Distances:
    """1 − f(AB) / (f(A) + f(B) − f(AB))."""
    return _between_items(table, progress, _jaccard)


def cosine(table: Table, progress: Progress | None) -> Distances:
    """1 − f(AB) / √(f(A) f(B))."""
    return _between_items(table, progress, _cosine)


def correlation(table: Table, progress: Progress | None) -> Distances:
    """1 − φ. An item in every row has no variance, and its φ is taken as 0."""
    result = _between_items(table, progress, _correlation)
    remark = "in every row {}: with no variance, the correlation is taken as 0."
    result.notes.extend(name_items(table, table.counts == table.row_count, remark))
    return result


def minkowski(table: Table, progress: Progress | None, p: float = 2) -> Distances:
    """L_p between the columns. For 0/1 data it is the number of rows that differ, to the power 1/p."""
    if not isinstance(p, Real) or not p > 0:
        raise InputError(f"p is {p!r}. Give a positive number, or infinity.")
    if np.log(table.row_count) / p > 300:
        raise InputError(f"p is {p!r}, so small that the distances overflow. Give a larger p.")
    return _between_items(table, progress, _minkowski, p=p)


def _between_items(
    table: Table, progress: Progress | None, formula: Callable[..., Floats], **parameters: Any
) -> Distances:
    shared = shared_rows(table, progress)
    counts = table.counts.astype(float)
    values = np.empty(shared.shape)

    def fill(band: slice) -> None:
        both = shared[band].astype(float)
        values[band] = formula(both, counts[band, None], counts, table.row_count, **parameters)

    each_band(fill, len(counts))
    np.fill_diagonal(values, 0)
    return Distances(values, table.items)
