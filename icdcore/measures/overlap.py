"""Measures that look only at the rows two items share."""

from collections.abc import Callable
from numbers import Real

import numpy as np

from icdcore.arrays import Floats
from icdcore.errors import InputError
from icdcore.loops.threads import each_band
from icdcore.matrix import Distances
from icdcore.measures.counts import name_items, shared_rows
from icdcore.progress import Progress
from icdcore.table import Table

Formula = Callable[[Floats, Floats, Floats], Floats]


def jaccard(table: Table, progress: Progress | None) -> Distances:
    """1 − f(AB) / (f(A) + f(B) − f(AB))."""
    return _pairwise(table, progress, lambda both, a, b: 1 - both / (a + b - both))


def cosine(table: Table, progress: Progress | None) -> Distances:
    """1 − f(AB) / √(f(A) f(B))."""
    return _pairwise(table, progress, lambda both, a, b: 1 - both / np.sqrt(a * b))


def correlation(table: Table, progress: Progress | None) -> Distances:
    """1 − φ. An item in every row has no variance, and its φ is taken as 0."""
    n = table.row_count

    def formula(both: Floats, a: Floats, b: Floats) -> Floats:
        # Without variance the numerator is 0 too, so any positive divisor gives φ = 0.
        spread = np.sqrt(np.maximum(a * (n - a), 1) * np.maximum(b * (n - b), 1))
        return np.clip(1 - (n * both - a * b) / spread, 0, 2)

    notes = name_items(table, table.counts == n, "in every row {}: with no variance, the correlation is 0.")
    return _pairwise(table, progress, formula, notes)


def minkowski(table: Table, progress: Progress | None, p: float = 2) -> Distances:
    """L_p between the columns. For 0/1 data it is the number of rows that differ, to the power 1/p."""
    if not isinstance(p, Real) or not p > 0:
        raise InputError(f"p is {p!r}. Give a positive number, or infinity.")
    if np.log(table.row_count) / p > 300:
        raise InputError(f"p is {p!r}, so small that the distances overflow. Give a larger p.")
    if p == np.inf:
        return _pairwise(table, progress, lambda both, a, b: np.sign(a + b - 2 * both))
    return _pairwise(table, progress, lambda both, a, b: (a + b - 2 * both) ** (1 / p))


def _pairwise(
    table: Table, progress: Progress | None, formula: Formula, notes: list[str] | None = None
) -> Distances:
    shared = shared_rows(table, progress)
    counts = table.counts.astype(float)
    values = np.empty(shared.shape)

    def fill(band: slice) -> None:
        values[band] = formula(shared[band].astype(float), counts[band, None], counts)

    each_band(fill, len(counts))
    np.fill_diagonal(values, 0)
    return Distances(values, table.items, notes=notes or [])
