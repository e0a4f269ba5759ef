"""Cosine distance between rows of positive pointwise mutual information: the usual modern rival."""

from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy import sparse

from icdcore.common.arrays import Floats, Ints, Sparse
from icdcore.common.limits import MAX_ITEMS
from icdcore.common.progress import Progress, report, subtask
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

    def _vectors(self, positions: Ints, progress: Progress | None = None) -> Floats:
        shared = self._shared.with_all(positions, progress)
        vectors = np.empty(shared.shape)

        def fill(band: slice) -> None:
            scores = self._scores(shared[band], positions[band, None], slice(None))
            vectors[band] = scores / np.maximum(np.linalg.norm(scores, axis=1, keepdims=True), 1e-300)

        parallel_bands(fill, len(shared))
        return vectors

    @cached_property
    def _by_context(self) -> Sparse:
        """Every item's vector, as a column."""
        met = self._shared.met().tocoo()
        scores = self._scores(met.data, met.col, met.row)
        scores /= np.maximum(np.sqrt(np.bincount(met.col, scores**2, len(self._totals))), 1e-300)[met.col]
        vectors = sparse.csr_array((scores, met.coords), met.shape)
        vectors.eliminate_zeros()
        return vectors

    def _square(self, positions: Ints, progress: Progress | None) -> Floats:
        if len(positions) * len(self._totals) > MAX_ITEMS**2:
            return super()._square(positions, progress)
        vectors = self._vectors(positions, subtask(progress, 0, 2))
        report(progress, 0.6, "Comparing profiles")
        values = _apart(vectors @ vectors.T)
        np.fill_diagonal(values, 0)
        return values

    def _result(self, positions: Ints, progress: Progress | None) -> Distances:
        result = super()._result(positions, progress)
        unrelated = positions[np.count_nonzero(result.values != 1, axis=1) == 1]
        empty = unrelated[~self._vectors(unrelated).any(axis=1)]
        return replace(result, notes=name_items(self.table, np.isin(range(len(self._totals)), empty), _EMPTY))


def _apart(cosines: Floats) -> Floats:
    np.subtract(1, cosines, out=cosines)
    cosines[cosines < 1e-14] = 0
    return cosines
