"""Rows of a product of sparse matrices, one at a time, so that no items × items array is held."""

from typing import Any, NamedTuple

import numpy as np

from icdcore.common.arrays import Floats, Ints, Sparse
from icdcore.common.progress import Progress
from icdcore.compiled.threads import compiled, inlined, parallel_spans


class Compressed(NamedTuple):
    """A CSR matrix as the loops take it. Unsigned indices spare them the test for a negative one."""

    starts: Ints
    columns: Ints
    values: Floats

    @classmethod
    def of(cls, matrix: Sparse, dtype: Any) -> Compressed:
        return cls.pattern_of(matrix)._replace(values=matrix.data.astype(dtype, copy=False))

    @classmethod
    def pattern_of(cls, matrix: Sparse) -> Compressed:
        """For a matrix of ones, whose values no loop reads."""
        columns = matrix.indices.astype(np.int32, copy=False).view(np.uint32)
        return cls(matrix.indptr.astype(np.uint64), columns, np.empty(0))


def dense_product(
    left: Sparse, right: Sparse, progress: Progress | None = None, *, least: bool = False
) -> Floats:
    """`left @ right` as an array. With `least`, the lesser of two values stands for their product."""
    out = np.zeros((left.shape[0], right.shape[1]))
    parts = Compressed.of(left, float), Compressed.of(right, float)
    work = left.nnz * (1 + right.nnz // max(right.shape[0], 1))
    parallel_spans(lambda start, stop: _fill(*parts, start, stop, least, out), len(out), 16 * work, progress)
    return out


@inlined
def add_product(left: Compressed, row: int, right: Compressed, sums: Floats) -> None:
    """Add one row of `left @ right` to `sums`."""
    for position in range(left.starts[row], left.starts[row + 1]):
        middle, factor = left.columns[position], np.float64(left.values[position])
        for other in range(right.starts[middle], right.starts[middle + 1]):
            sums[right.columns[other]] += factor * right.values[other]


@inlined
def add_shared(left: Compressed, row: int, right: Compressed, counts: Ints) -> None:
    """The same for two matrices of ones."""
    for position in range(left.starts[row], left.starts[row + 1]):
        middle = left.columns[position]
        for other in range(right.starts[middle], right.starts[middle + np.uint32(1)]):
            counts[right.columns[other]] += 1


@inlined
def clear(values: Any) -> None:
    """Numba's own `values[:] = 0` goes a cell at a time."""
    for place in range(np.uint64(len(values))):
        values[place] = 0


@compiled
def _fill(left: Compressed, right: Compressed, top: int, bottom: int, least: bool, out: Floats) -> None:
    for row in range(top, bottom):
        if not least:
            add_product(left, row, right, out[row])
            continue
        for position in range(left.starts[row], left.starts[row + 1]):
            middle, value = left.columns[position], left.values[position]
            for other in range(right.starts[middle], right.starts[middle + 1]):
                out[row, right.columns[other]] += min(value, right.values[other])
