"""How many rows hold each pair of items, as a square array."""

import numpy as np

from icdcore.common.arrays import Ints
from icdcore.common.progress import Progress, subtask
from icdcore.compiled.packing import row_spans
from icdcore.compiled.threads import CORES, compiled, parallel_map

# One scattered increment costs about as much as this many steps of a matrix product.
_SCATTER_COST = 100


def count_pairs(indptr: Ints, indices: Ints, item_count: int, progress: Progress | None = None) -> Ints:
    """XᵀX for a 0/1 CSR matrix X with sorted rows."""
    sizes = np.diff(indptr).astype(np.float64)
    increments = float(np.einsum("i,i", sizes, sizes)) / 2
    if increments * _SCATTER_COST > len(sizes) * item_count * (item_count + 200):
        return _by_product(indptr, indices, item_count, progress)

    # Each thread counts its own rows into its own matrix.
    threads = min(CORES, 1 + int(increments) // (item_count**2 + 2**18), 1 + 2**27 // item_count**2)
    counts = np.zeros((threads, item_count, item_count), np.int32)
    rounds = 1 + int(increments) // 2**27
    spans = row_spans(indptr, len(indices) // (rounds * threads) + 1)
    for first in range(0, len(spans), threads):
        parallel_map(
            lambda job: _scatter(indptr[job[1][0] : job[1][1] + 1], indices, counts[job[0]]),
            list(enumerate(spans[first : first + threads])),
            increments * 16,
            subtask(progress, first // threads, rounds),
            "Counting pairs",
        )
    for extra in counts[1:]:
        counts[0] += extra
    upper: Ints = counts[0] if threads == 1 else counts[0].copy()
    _mirror(upper)
    return upper


def _by_product(indptr: Ints, indices: Ints, item_count: int, progress: Progress | None) -> Ints:
    """For dense tables: a few rows at a time through BLAS, exact because each count stays below 2²⁴."""
    counts = np.zeros((item_count, item_count), np.int32)
    height = max(2**20 // item_count, 2048)

    def add(top: int) -> None:
        bounds = indptr[top : top + height + 1]
        dense = np.zeros((len(bounds) - 1, item_count), np.float32)
        cells = (
            np.repeat(np.arange(0, dense.size, item_count), np.diff(bounds)) + indices[bounds[0] : bounds[-1]]
        )
        dense.ravel()[cells] = 1
        np.add(counts, (dense.T @ dense).astype(np.int32), out=counts)

    parallel_map(
        add, range(0, len(indptr) - 1, height), 0, progress, "Counting pairs"
    )  # BLAS has its own threads.
    return counts


@compiled
def _scatter(bounds: Ints, indices: Ints, counts: Ints) -> None:
    for row in range(len(bounds) - 1):
        stop = np.uint64(bounds[row + 1])
        for first in range(np.uint64(bounds[row]), stop):
            item = np.uint32(indices[first])
            for second in range(first, stop):
                counts[item, np.uint32(indices[second])] += 1


@compiled
def _mirror(counts: Ints) -> None:
    """Copy the upper triangle to the lower, in strips that stay in cache."""
    for left in range(0, len(counts), 64):
        for row in range(left, len(counts)):
            for column in range(left, min(left + 64, row)):
                counts[np.uint32(row), np.uint32(column)] = counts[np.uint32(column), np.uint32(row)]
