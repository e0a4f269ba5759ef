"""Measures that look only at what two sets share."""

from collections.abc import Callable
from functools import cached_property, partial
from numbers import Real
from typing import Any

import numpy as np

from icdcore.common.arrays import Flags, Floats, Ints
from icdcore.common.errors import InputError
from icdcore.common.progress import Progress
from icdcore.compiled.overlaps import contenders
from icdcore.compiled.products import Compressed, dense_product
from icdcore.compiled.threads import parallel_bands, parallel_spans
from icdcore.measures.counts import Counts
from icdcore.measures.model import Model
from icdcore.measures.nearest import Nearest
from icdcore.measures.registry import MEASURES
from icdcore.measures.row_spaces import OverlapSpace, RowSpace
from icdcore.table import Table


class Overlap:
    """Makes a measure of a formula in the size of the overlap, the two sets' sizes, and the most possible.

    So it serves for two items (sets of rows) and for two rows (sets of items). The distance must fall as the
    overlap grows, and rise as a set does.
    """

    def __init__(self, formula: Callable[..., Floats]) -> None:
        self.formula = formula

    def __call__(self, table: Table, progress: Progress | None, **parameters: Any) -> Model:
        self.formula(*np.ones((3, 1)), table.row_count, **parameters)  # It refuses bad parameters.
        return OverlapModel(table, self.remarks(table))

    def remarks(self, table: Table) -> dict[str, Flags]:
        return {}


class OverlapModel(Model):
    def __init__(self, table: Table, remarks: dict[str, Flags]) -> None:
        super().__init__(table)
        self._remarks = remarks
        self._shared, self._counts = Counts(table), table.counts.astype(float)

    def between(self, first: Ints, second: Ints, progress: Progress | None = None) -> Floats:
        both = dense_product(self._shared.holders[first], self.table.matrix[:, second], progress)
        away = self._formula(both, self._counts[first, None], self._counts[second], self.table.row_count)
        return np.where(first[:, None] == second, 0, away)

    def row_space(self) -> RowSpace:
        return OverlapSpace(self._formula, len(self.table.items))

    @property
    def _formula(self) -> Callable[..., Floats]:
        # Looked up, because a decorated function cannot be pickled.
        return partial(MEASURES[self.measure].load().formula, **self.parameters)

    def _square(self, positions: Ints, progress: Progress | None) -> Floats:
        shared, counts = self._shared.among(positions, progress), self._counts[positions]
        values, formula = np.empty(shared.shape), self._formula

        def fill(band: slice) -> None:
            values[band] = formula(
                shared[band].astype(float), counts[band, None], counts, self.table.row_count
            )

        parallel_bands(fill, len(counts))
        np.fill_diagonal(values, 0)
        return values

    def _fill_nearest(self, found: Nearest, positions: Ints, within: Ints, progress: Progress | None) -> None:
        table, ranks, formula = self.table, self.table.name_ranks, self._formula
        order, numbers, by_name, rows, holders = self._arranged(within) if within.any() else self._ungrouped
        codes, count = within[positions], found.positions.shape[1]
        spans = np.column_stack([np.searchsorted(within[order], codes, side) for side in ("left", "right")])
        spans[codes < 0] = 0

        def fill(start: int, stop: int) -> None:
            own = positions[start:stop]
            starts, others, both = contenders(
                holders, rows, numbers[own], spans[start:stop], by_name, count, len(order)
            )
            others, counts = order[others], np.repeat(self._counts[own], np.diff(starts))
            away = formula(both.astype(float), counts, self._counts[others], table.row_count)
            found.fill(slice(start, stop), starts, others, away, ranks)

        parallel_spans(fill, len(positions), len(positions) * len(order), progress, "Finding neighbours", 512)

    def _arranged(self, within: Ints) -> tuple[Ints, Ints, Ints, Compressed, Compressed]:
        """The items numbered by group, and in each from the rarest, and the table under those numbers."""
        table, ranks = self.table, self.table.name_ranks
        order = np.lexsort((ranks, table.counts, within))
        numbers = np.argsort(order).astype(np.uint32)
        rows = Compressed(table.matrix.indptr.astype(np.uint64), numbers[table.matrix.indices], np.empty(0))
        holders = Compressed.pattern_of(self._shared.holders[order])
        return order, numbers, numbers[np.lexsort((ranks, within))], rows, holders

    @cached_property
    def _ungrouped(self) -> tuple[Ints, Ints, Ints, Compressed, Compressed]:
        """Kept, because arranging takes far longer than finding one item's nearest."""
        return self._arranged(np.zeros(len(self.table.items), int))


class _NeedsVariance(Overlap):
    def remarks(self, table: Table) -> dict[str, Flags]:
        remark = "in every row {}: with no variance, the correlation is taken as 0."
        return {remark: table.counts == table.row_count}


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
