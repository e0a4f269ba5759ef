"""Products between points that have a sparse part and a short dense one."""

import numpy as np

from icdcore.common.arrays import Floats, Ints
from icdcore.compiled.jit import compiled
from icdcore.compiled.products import Compressed, add_product, clear
from icdcore.compiled.simd import aligned, fill, load, root, round_up, store, total

_LANES = 16
_BYTES = 8 * _LANES


def in_tiles(dense: Floats) -> Floats:
    """The lines of `dense` as `distances_to` takes them: 16 at a time, transposed."""
    count, width = dense.shape
    lines = np.zeros((round_up(count, _LANES), width))
    lines[:count] = dense
    tiles = aligned(len(lines) // _LANES * width, _LANES, float)
    tiles[:] = lines.reshape(-1, _LANES, width).transpose(0, 2, 1).reshape(tiles.shape)
    return tiles


def distances_to(
    sparse: Compressed, dense: Floats, first: Ints, by_column: Compressed, tiles: Floats
) -> Floats:
    """√(2 − 2 v·w) from the points `first` to those in `by_column` and `tiles`, and then some padding."""
    lines = np.zeros((round_up(len(first), 4), dense.shape[1]))
    lines[: len(first)] = dense[first]
    out = aligned(len(lines), len(tiles) // dense.shape[1] * _LANES, float, zeroed=False)
    _distances(sparse, lines, first, by_column, tiles, out)
    return out[: len(first)]


@compiled
def _distances(
    sparse: Compressed, lines: Floats, first: Ints, by_column: Compressed, tiles: Floats, out: Floats
) -> None:
    """Every sum runs in one order, so that a distance is the same from either side and in any block."""
    width = lines.shape[1]
    two = fill(load(tiles, 0, 0, _BYTES), 2)
    for top in range(0, len(lines), 8):
        clear(out[top : top + 8].ravel())
        for row in range(top, min(top + 8, len(first))):
            add_product(sparse, first[row], by_column, out[row])
        for tile in range(len(tiles) // width):
            column = tile * _LANES
            for row in range(top, min(top + 8, len(lines)), 4):
                a, b = load(out, row, column, _BYTES), load(out, row + 1, column, _BYTES)
                c, d = load(out, row + 2, column, _BYTES), load(out, row + 3, column, _BYTES)
                line = np.uint64(row)
                for k in range(np.uint64(width)):
                    part = load(tiles, np.uint64(tile * width) + k, 0, _BYTES)
                    a = a + part * fill(two, lines[line, k])
                    b = b + part * fill(two, lines[line + np.uint64(1), k])
                    c = c + part * fill(two, lines[line + np.uint64(2), k])
                    d = d + part * fill(two, lines[line + np.uint64(3), k])
                store(out, row, column, root(two - two * a))
                store(out, row + 1, column, root(two - two * b))
                store(out, row + 2, column, root(two - two * c))
                store(out, row + 3, column, root(two - two * d))


@compiled
def dense_products(starts: Ints, others: Ints, dense: Floats, start: int, stop: int, out: Floats) -> None:
    """For the items from `start` to `stop` and each of their `others`, the product of two lines."""
    zero = fill(load(dense, 0, 0, _BYTES), 0)
    for item in range(start, stop):
        for link in range(starts[item], starts[item + 1]):
            product = zero
            for k in range(0, dense.shape[1], _LANES):
                product = product + load(dense, item, k, _BYTES) * load(dense, others[link], k, _BYTES)
            out[link] = total(product)


@compiled
def add_sparse_products(
    starts: Ints, others: Ints, sparse: Compressed, start: int, stop: int, out: Floats
) -> None:
    """The same for the rows of a square sparse matrix, added to `out`."""
    own = np.zeros(len(starts) - 1)
    for item in range(start, stop):
        span = slice(sparse.starts[item], sparse.starts[item + 1])
        own[sparse.columns[span]] = sparse.values[span]
        for link in range(starts[item], starts[item + 1]):
            other, product = others[link], 0.0
            for position in range(sparse.starts[other], sparse.starts[other + 1]):
                product += own[sparse.columns[position]] * sparse.values[position]
            out[link] += product
        own[sparse.columns[span]] = 0
