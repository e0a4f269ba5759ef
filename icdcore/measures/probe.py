"""Probe distance (Das, Mannila and Ronkainen, 1998)."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from scipy import sparse

from icdcore.common.arrays import Floats, Ints, Sparse
from icdcore.common.errors import InputError
from icdcore.common.progress import Progress, subtask
from icdcore.compiled.cityblock import cityblock
from icdcore.compiled.products import dense_product
from icdcore.compiled.smoothing import padded
from icdcore.compiled.threads import parallel_bands
from icdcore.measures.counts import Counts
from icdcore.measures.model import Model, Profiles
from icdcore.table import Table

_ALONE = "never seen with a probe {}: two such items are at 0 for want of evidence."
_ROUNDING = 1e-12
_WIDESPREAD = 1 / 3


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
        shared = self._shared.met(first)
        common = dense_product(self._shares(shared, first), self._by_probe, progress, least=True)
        return self._apart(first, second, common[:, second], shared)

    def profiles(self, positions: Ints) -> Profiles:
        shares = self._shared.with_all(positions)[:, self._probes] / self._counts[positions, None]
        return Profiles(shares, self._probes, "share of the item's rows that hold it", skips_pair=True)

    @cached_property
    def _by_probe(self) -> Sparse:
        """P(C|A), with a line for each probe C."""
        met = self._shared.met(self._probes)
        shares = self._counts[met.indices]  # Divided in place: this is the model's largest array.
        return sparse.csr_array((np.divide(met.data, shares, out=shares), met.indices, met.indptr), met.shape)

    def _square(self, positions: Ints, progress: Progress | None) -> Floats:
        if self._shared.is_everyone(positions):
            return self._among_all(progress)
        shared = self._shared.met(positions)
        common = _least_sums(self._shares(shared, positions).T.tocsr(), progress)
        return self._apart(positions, positions, common, shared)

    def _shares(self, shared: Sparse, positions: Ints) -> Sparse:
        """P(C|A), with a column for each probe C."""
        met = shared[:, self._probes]
        counts = np.repeat(self._counts[positions], np.diff(met.indptr))
        return sparse.csr_array((met.data / counts, met.indices, met.indptr), met.shape)

    def _apart(self, first: Ints, second: Ints, common: Floats, shared: Sparse) -> Floats:
        """From Σ |a − b| = Σ a + Σ b − 2 Σ min(a, b), where only the probes that both meet are `common`."""
        away, probe, counts = self._totals[first, None] + self._totals[second], self._is_probe, self._counts
        away -= 2 * common
        away -= shared[:, second].toarray() * (
            probe[first, None] / counts[second] + probe[second] / counts[first, None]
        )
        return np.where((away < _ROUNDING) | (first[:, None] == second), 0, away)

    def _among_all(self, progress: Progress | None) -> Floats:
        """A table whose items fit in one matrix is quicker to take as dense."""
        count = len(self._counts)
        shared = self._shared.with_all(np.arange(count), progress)
        vectors, values = padded(count, count, np.float64), np.empty((count, count))
        shares = vectors[:count, :count]

        def divide(band: slice) -> None:
            np.multiply(shared[band], self._is_probe / self._counts[band, None], shares[band])

        def leave_out_the_pair(band: slice) -> None:
            """With its own column at 0, column B added P(B|A) to the pair (A, B), and column A P(A|B)."""
            part = values[band]
            part -= shares[band] + shares[:, band].T
            part[part < _ROUNDING] = 0

        parallel_bands(divide, count)
        cityblock(vectors, values, progress)
        parallel_bands(leave_out_the_pair, count)
        return values


def _least_sums(by_probe: Sparse, progress: Progress | None) -> Floats:
    """Σ min(a, b) for each pair of columns. A probe that many of them meet is quicker to take as dense."""
    count = by_probe.shape[1]
    widespread = np.diff(by_probe.indptr) > count * _WIDESPREAD
    vectors, sums = padded(count, int(widespread.sum()) + 1, np.float64), np.empty((count, count))
    dense = by_probe[widespread].T
    dense.resize(vectors.shape)
    cityblock(dense.toarray(out=vectors), sums, subtask(progress, 0, 2))
    totals = vectors[:count].sum(axis=1)
    del dense, vectors
    sums -= totals[:, None] + totals
    sums /= -2
    rare = by_probe[~widespread]
    sums += dense_product(rare.T.tocsr(), rare, subtask(progress, 1, 2), least=True)
    return sums
