"""Measures that look only at what two sets share."""

from collections.abc import Callable
from numbers import Real
from typing import Any

import numpy as np

from icdcore.common.arrays import Floats
from icdcore.common.errors import InputError
from icdcore.common.progress import Progress
from icdcore.compiled.threads import parallel_bands
from icdcore.measures.counts import name_items, shared_rows
from icdcore.measures.matrix import Distances
from icdcore.table import Table


class Overlap:
    """Makes a measure of a formula in the size of the overlap, the two sets' sizes, and the most possible.

    So it serves for two items (sets of rows) and for two rows (sets of items).
    """

    def __init__(self, formula: Callable[..., Floats]) -> None:
        self.formula = formula

    def __call__(self, table: Table, progress: Progress | None, **parameters: Any) -> Distances:
        shared = shared_rows(table, progress)
        counts = table.counts.astype(float)
        values = np.empty(shared.shape)

        def fill(band: slice) -> None:
            both = shared[band].astype(float)
            values[band] = self.formula(both, counts[band, None], counts, table.row_count, **parameters)

        parallel_bands(fill, len(counts))
        np.fill_diagonal(values, 0)
        return Distances(values, table.items, notes=self.notes(table))

    def notes(self, table: Table) -> list[str]:
        return []


class _NeedsVariance(Overlap):
    def notes(self, table: Table) -> list[str]:
        remark = "in every row {}: with no variance, the correlation is taken as 0."
        return name_items(table, table.counts == table.row_count, remark)


@Overlap
def jaccard(both: Floats, a: Floats, b: Floats, n: int) -> Floats:
    return 1 - both / (a + b - both)


@Overlap
def cosine(both: Floats, a: Floats, b: Floats, n: int) -> Floats:
    return 1 - both / np.sqrt(a * b)


@_NeedsVariance
def correlation(both: Floats, a: Floats, b: Floats, n: int) -> Floats:
    """1 − φ."""
    # Without variance the numerator is 0 too, so any positive divisor gives φ = 0.
    spread = np.sqrt(np.maximum(a * (n - a), 1) * np.maximum(b * (n - b), 1))
    return np.asarray(np.clip(1 - (n * both - a * b) / spread, 0, 2))


@Overlap
def minkowski(both: Floats, a: Floats, b: Floats, n: int, p: float = 2) -> Floats:
    """L_p. For 0/1 data it is the number of places that differ, to the power 1/p."""
    if not isinstance(p, Real) or not p > 0:
        raise InputError(f"p is {p!r}. Give a positive number, or infinity.")
    if np.log(n) / p > 300:
        raise InputError(f"p is {p!r}, so small that the distances overflow. Give a larger p.")
    differing = a + b - 2 * both
    distance: Floats = np.sign(differing) if p == np.inf else differing ** (1 / p)
    return distance
