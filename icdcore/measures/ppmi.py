"""Cosine distance between rows of positive pointwise mutual information: the usual modern rival."""

from dataclasses import replace
from functools import cached_property, reduce
from operator import iadd

import numpy as np
from scipy import sparse

from icdcore.common.arrays import Floats, Ints, Sparse
from icdcore.common.progress import Progress
from icdcore.compiled.products import dense_product
from icdcore.compiled.threads import parallel_bands
from icdcore.measures.counts import Counts, name_items
from icdcore.measures.matrix import Distances
from icdcore.measures.model import Model, Profiles
from icdcore.table import Table

# Flattens the context totals, or rare contexts would get the largest scores.
_CONTEXT_POWER = 0.75
_EMPTY = "with no context above chance {}: at 1 from every other."


class Ppmi(Model):
    """1 − cos(v_A, v_B), where v_A(C) = max(0, log(P(C|A) / P(C))). An empty v is at 1 from all others."""

    def __init__(self, table: Table, progress: Progress | None) -> None:
        super().__init__(table)
        self._shared = Counts(table)
        self._totals = np.maximum(self._shared.company, 1)
        self._rarity = np.sum(self._shared.company**_CONTEXT_POWER) / self._totals**_CONTEXT_POWER

    def between(self, first: Ints, second: Ints, progress: Progress | None = None) -> Floats:
        cosines = dense_product(sparse.csr_array(self._vectors(first)), self._by_context, progress)
        return np.where(first[:, None] == second, 0, _apart(cosines[:, second]))

    def profiles(self, positions: Ints) -> Profiles:
        everyone = np.arange(len(self._totals))
        return Profiles(self._vectors(positions), everyone, "positive PMI, scaled to length 1", 2, 0.5)

    def _scores(self, shared: Floats | Ints, items: Ints, contexts: Ints | slice) -> Floats:
        scores = np.log(np.maximum(shared / self._totals[items] * self._rarity[contexts], 1))
        scores[scores < 1e-12] = 0  # Or scaling to length 1 would turn rounding into a context.
        return np.asarray(scores)

    def _vectors(self, positions: Ints) -> Floats:
        scores = self._scores(self._shared.with_all(positions), positions[:, None], slice(None))
        return np.asarray(scores / np.maximum(np.linalg.norm(scores, axis=1, keepdims=True), 1e-300))

    @cached_property
    def _by_context(self) -> Sparse:
        """Every item's vector, as a column."""
        met = self._shared.met().tocoo()
        scores = self._scores(met.data, met.col, met.row)
        scores /= np.maximum(np.sqrt(np.bincount(met.col, scores**2, len(self._totals))), 1e-300)[met.col]
        vectors: Sparse = sparse.coo_array((np.asarray(scores), (met.row, met.col)), met.shape).tocsr()
        vectors.eliminate_zeros()
        return vectors

    def _products(self, positions: Ints, columns: slice, shared: Floats | Ints) -> Floats:
        scores = np.empty(shared.shape)

        def fill(band: slice) -> None:
            scores[band] = self._scores(shared[band], positions[band, None], columns)

        parallel_bands(fill, len(shared))
        return np.asarray(scores @ scores.T)

    def _result(self, positions: Ints, progress: Progress | None) -> Distances:
        blocks = self._shared.in_blocks(positions, progress)
        values = reduce(iadd, (self._products(positions, *block) for block in blocks))
        lengths = np.sqrt(values.diagonal())
        values /= np.maximum(lengths[:, None] * lengths, 1e-300)
        np.fill_diagonal(_apart(values), 0)
        empty = np.isin(np.arange(len(self._totals)), positions[lengths == 0])
        return replace(self._labelled(positions, values), notes=name_items(self.table, empty, _EMPTY))


def _apart(cosines: Floats) -> Floats:
    np.subtract(1, cosines, out=cosines)
    cosines[cosines < 1e-14] = 0
    return cosines
