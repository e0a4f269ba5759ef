"""Cosine distance between rows of positive pointwise mutual information: the usual modern rival."""

import numpy as np

from icdcore.common.progress import Progress, report, subtask
from icdcore.compiled.threads import parallel_bands
from icdcore.measures.counts import name_items, shared_rows
from icdcore.measures.matrix import Distances, Profiles
from icdcore.table import Table

# Flattens the context totals, or rare contexts would get the largest scores.
_CONTEXT_POWER = 0.75


def ppmi(table: Table, progress: Progress | None) -> Distances:
    """1 − cos(v_A, v_B), where v_A(C) = max(0, log(P(C|A) / P(C))). An empty v is at 1 from all others."""
    shared = shared_rows(table, subtask(progress, 0, 2))
    np.fill_diagonal(shared, 0)
    totals = shared.sum(axis=1, dtype=float)
    flattened = totals**_CONTEXT_POWER
    rarity = flattened.sum() / np.maximum(flattened, 1)
    vectors = np.empty(shared.shape)

    def fill(band: slice) -> None:
        scores = np.log(np.maximum(shared[band] / np.maximum(totals[band, None], 1) * rarity, 1))
        scores[scores < 1e-12] = 0  # Or scaling to length 1 would turn rounding into a context.
        vectors[band] = scores / np.maximum(np.linalg.norm(scores, axis=1, keepdims=True), 1e-300)

    parallel_bands(fill, len(shared))
    report(progress, 0.6, "Comparing profiles")
    values = vectors @ vectors.T
    np.subtract(1, values, out=values)
    values[values < 1e-14] = 0
    np.fill_diagonal(values, 0)
    notes = name_items(
        table, vectors.max(axis=1) == 0, "with no context above chance {}: at 1 from every other."
    )
    profiles = Profiles(vectors, "positive PMI, scaled to length 1", power=2, scale=0.5)
    return Distances(values, table.items, notes=notes, profiles=profiles)
