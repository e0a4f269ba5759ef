"""Each item's weighted meetings O = XᵀWX, without its diagonal: a row at a time, or times a thin matrix."""

import numpy as np

from icdcore.common.arrays import Floats, Ints
from icdcore.compiled.jit import compiled, inlined
from icdcore.compiled.products import Compressed
from icdcore.compiled.selection import bar_for_best
from icdcore.compiled.simd import fill, load, store

TILE = 16  # Columns in double precision that one pass over the rows carries in registers.
_TILE_BYTES = 8 * TILE


@inlined
def _meet(holders: Compressed, rows: Compressed, weights: Floats, item: int, sums: Floats, met: Ints) -> int:
    """Add the item's row of O to `sums`, which is all 0, and list the columns that it touched in `met`."""
    count, sums[item] = np.uint64(0), 1
    for position in range(holders.starts[item], holders.starts[item + 1]):
        row = holders.columns[position]
        weight = weights[row]
        for other in range(rows.starts[row], rows.starts[row + np.uint32(1)]):
            column = rows.columns[other]
            met[count] = column
            count += np.uint64(sums[column] == 0)
            sums[column] += weight
    sums[item] = 0
    return int(np.int64(count))


@compiled
def squared_meetings(
    holders: Compressed, rows: Compressed, weights: Floats, factors: Floats, start: int, stop: int
) -> Floats:
    """Σ O[A, C]² · factors[C] for each item A from `start` to `stop`."""
    sums, met = np.zeros(len(factors)), np.empty(len(factors) + 1, np.uint32)
    squares = np.zeros(stop - start)
    for item in range(start, stop):
        total = 0.0
        for column in met[: _meet(holders, rows, weights, item, sums, met)]:
            total += sums[column] ** 2 * factors[column]
            sums[column] = 0
        squares[item - start] = total
    return squares


@compiled
def largest_surprises(
    holders: Compressed,
    rows: Compressed,
    weights: Floats,
    average: Floats,
    scales: Floats,
    expected: Ints,
    expected_count: Ints,
    keep: int,
    start: int,
    stop: int,
) -> tuple[Ints, Ints, Floats]:
    """Of (O[A, C] − n(A) · average[C]) · scales[C], the `keep` largest in size: how many, where, and what.

    An item that A never met counts only if it is among the first `expected_count[A]` of `expected`.
    """
    size = len(average)
    sums, met = np.zeros(size), np.empty(size + 1, np.uint32)
    surprises, sizes = np.empty(size), np.empty(size)
    lengths, used = np.zeros(stop - start, np.int64), 0
    columns, values = np.empty(keep * len(lengths) + 1, np.int32), np.empty(keep * len(lengths) + 1)
    for item in range(start, stop):
        count = _meet(holders, rows, weights, item, sums, met)
        for column in expected[: expected_count[item]]:
            met[count] = column
            count += (sums[column] == 0) & (column != item)
        own_rows = float(holders.starts[item + 1] - holders.starts[item])
        for place, column in enumerate(met[:count]):
            surprises[place] = (sums[column] - own_rows * average[column]) * scales[column]
            sizes[place], sums[column] = abs(surprises[place]), 0
        bar, first = bar_for_best(sizes[:count], keep), used
        for place in range(count):
            columns[used], values[used] = met[place], surprises[place]
            used += abs(surprises[place]) > bar
        lengths[item - start] = used - first
    return lengths, columns[:used], values[:used]


@compiled
def through_rows(rows: Compressed, weights: Floats, tile: Floats, out: Floats) -> None:
    """Add XᵀWX times `tile` to `out`. Both have a line an item, and are `TILE` wide."""
    zero = fill(load(tile, 0, 0, _TILE_BYTES), 0)
    for row in range(len(weights)):
        total = zero
        for position in range(rows.starts[row], rows.starts[row + 1]):
            total = total + load(tile, rows.columns[position], 0, _TILE_BYTES)
        total = total * fill(zero, weights[row])
        for position in range(rows.starts[row], rows.starts[row + 1]):
            item = rows.columns[position]
            store(out, item, 0, load(out, item, 0, _TILE_BYTES) + total)
