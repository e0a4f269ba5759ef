"""Probe distance (Das, Mannila and Ronkainen, 1998)."""

from collections.abc import Iterable
from functools import cached_property, reduce
from operator import iadd

import numpy as np
from scipy import sparse

from icdcore.common.arrays import Floats, Ints, Sparse
from icdcore.common.errors import InputError
from icdcore.common.progress import Progress
from icdcore.compiled.cityblock import cityblock
from icdcore.compiled.products import dense_product
from icdcore.compiled.smoothing import padded
from icdcore.compiled.threads import parallel_bands
from icdcore.measures.counts import Counts
from icdcore.measures.model import Model, Profiles
from icdcore.table import Table

_ALONE = "never seen with a probe {}: two such items are at 0 for want of evidence."
_ROUNDING = 1e-12


class Probe(Model):
    """Σ |P(C|A) − P(C|B)| over the probes C other than A and B."""

    def __init__(self, table: Table, progress: Progress | None, probes: Iterable[str] | None = None) -> None:
        super().__init__(table)
        self._shared, self._counts = Counts(table), table.counts.astype(float)
        self._probes = np.arange(len(table.items)) if probes is None else np.unique(table.positions(probes))
        if not len(self._probes):
            raise InputError("probes is empty. Name at least one item, or leave it out to use them all.")
        self._is_probe = np.bincount(self._probes, minlength=len(table.items)).astype(float)
        in_rows = table.sizes if probes is None else table.matrix @ self._is_probe
        # Each item's Σ P(C|A) over the probes other than itself.
        self._totals = self._shared.sums_over_rows(in_rows) / self._counts - self._is_probe
        self._remarks[_ALONE] = self._totals < _ROUNDING

    def between(self, first: Ints, second: Ints, progress: Progress | None = None) -> Floats:
        """From Σ |a − b| = Σ a + Σ b − 2 Σ min(a, b), where only the probes that both meet count."""
        shared = self._shared.with_all(first)
        profiles = sparse.csr_array(shared[:, self._probes] / self._counts[first, None])
        common = dense_product(profiles, self._by_probe, progress, least=True)[:, second]
        away = self._totals[first, None] + self._totals[second] - 2 * common
        probe, counts = self._is_probe, self._counts
        away -= shared[:, second] * (
            probe[first, None] / counts[second] + probe[second] / counts[first, None]
        )
        return np.where((away < _ROUNDING) | (first[:, None] == second), 0, away)

    def profiles(self, positions: Ints) -> Profiles:
        shares = self._shared.with_all(positions)[:, self._probes] / self._counts[positions, None]
        return Profiles(shares, self._probes, "share of the item's rows that hold it", skips_pair=True)

    @cached_property
    def _by_probe(self) -> Sparse:
        """P(C|A), with a line for each probe C."""
        met = self._shared.met()[self._probes]
        return sparse.csr_array((met.data / self._counts[met.indices], met.indices, met.indptr), met.shape)

    def _square(self, positions: Ints, progress: Progress | None) -> Floats:
        parts = (self._part(positions, *block) for block in self._shared.in_blocks(positions, progress))
        values = reduce(iadd, parts)
        values[values < _ROUNDING] = 0
        return values

    def _part(self, positions: Ints, columns: slice, shared: Floats | Ints) -> Floats:
        """What the probes among these columns add to each distance."""
        count, counts, is_probe = len(positions), self._counts[positions], self._is_probe[columns]
        vectors, part = padded(count, len(is_probe), np.float64), np.empty((count, count))
        inside = (positions >= columns.start) & (positions < columns.stop)
        places = np.where(inside, positions - columns.start, 0)

        def divide(band: slice) -> None:
            np.multiply(shared[band], is_probe / counts[band, None], vectors[band, : len(is_probe)])

        parallel_bands(divide, count)
        cityblock(vectors, part)
        # With an item's own column at 0, column B added P(B|A) to the pair (A, B), and column A P(A|B).
        own = vectors[:count].take(places, axis=1)
        own *= inside
        parallel_bands(lambda band: np.subtract(part[band], own[band] + own[:, band].T, part[band]), count)
        return part
