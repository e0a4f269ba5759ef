"""The pass over the rows: smooth each row, and add it to the sum of every item that it holds."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from icdcore.arrays import Floats, Ints
from icdcore.loops.packing import RowBlock
from icdcore.loops.threads import compiled, each
from icdcore.loops.vectors import aligned, fill, load, round_up, store
from icdcore.progress import Progress, portion

# A tile of columns: one row's running value fits in registers, and the tile's g and sums in the L2 cache.
TILE_BYTES = 256
# Adding a few rows at a time to the total keeps single precision accurate over millions of rows.
_ROWS_A_FLUSH = 32


def padded(rows: int, columns: int, dtype: Any) -> Floats:
    """Zeros of at least this shape, in the form that the loops take. The padding must stay zero."""
    return aligned(round_up(rows, 4), round_up(columns, TILE_BYTES // np.dtype(dtype).itemsize), dtype)


def smoothed_sums(
    blocks: Sequence[RowBlock], g: Floats, out: Floats, progress: Progress | None = None
) -> None:
    """out[A] = Σ weight(t) · f(t) over the rows t that hold A, where f(t) = 1 − Π (1 − g[B]) over B in t.

    `g` and `out` are `padded`, and have one shape and type.
    """
    width = TILE_BYTES // g.itemsize

    def add_tile(block: RowBlock, fresh: bool, column: int) -> None:
        scratch = aligned(2 * len(g), width, g.dtype, zeroed=False)
        added = np.zeros(len(g), np.uint16)
        _add_tile(*block, g, out, column, fresh, scratch[: len(g)], scratch[len(g) :], added)

    for number, block in enumerate(blocks):
        work = partial(add_tile, block, number == 0)
        cost = len(block.items) * g.shape[1]
        each(work, range(0, g.shape[1], width), cost, portion(progress, number, len(blocks)))


def smoothed_rows(indptr: Ints, indices: Ints, g: Floats, out: Floats) -> None:
    """out[t] = f(t) for the CSR rows given. `g` and `out` are `padded` to the same width."""
    _smooth_rows(indptr, indices, g, out)


@compiled
def _smooth(items: Ints, start: int, stop: int, g: Floats, column: int) -> Any:
    """One tile of f(t), for a row that is not empty."""
    smooth = load(g, items[start], column, TILE_BYTES)
    one = fill(smooth, 1)
    for position in range(np.uint64(start + 1), np.uint64(stop)):
        share = load(g, items[position], column, TILE_BYTES)
        # Accurate for a small f, where 1 − Π(1 − g) would cancel.
        smooth = smooth * (one - share) + share
    return smooth


@compiled
def _add_tile(
    starts: Ints,
    items: Ints,
    weights: Floats,
    g: Floats,
    out: Floats,
    column: int,
    fresh: bool,
    g_tile: Floats,
    sums: Floats,
    added: Ints,
) -> None:
    zero = fill(load(g, 0, column, TILE_BYTES), 0)
    for item in range(len(g)):
        store(g_tile, item, 0, load(g, item, column, TILE_BYTES))
        store(sums, item, 0, zero)
        if fresh:
            store(out, item, column, zero)
    for row in range(len(weights)):
        start, stop = starts[row], starts[row + 1]
        smooth = _smooth(items, start, stop, g_tile, 0) * fill(zero, weights[row])
        for position in range(np.uint64(start), np.uint64(stop)):
            item = items[position]
            running = load(sums, item, 0, TILE_BYTES) + smooth
            added[item] += 1
            if added[item] == _ROWS_A_FLUSH:
                store(out, item, column, load(out, item, column, TILE_BYTES) + running)
                added[item] = 0
                running = zero
            store(sums, item, 0, running)
    for item in range(len(g)):
        store(out, item, column, load(out, item, column, TILE_BYTES) + load(sums, item, 0, TILE_BYTES))


@compiled
def _smooth_rows(indptr: Ints, indices: Ints, g: Floats, out: Floats) -> None:
    zero = fill(load(g, 0, 0, TILE_BYTES), 0)
    for row in range(len(indptr) - 1):
        start, stop = indptr[row], indptr[row + 1]
        for column in range(0, g.shape[1], TILE_BYTES // g.itemsize):
            store(out, row, column, _smooth(indices, start, stop, g, column) if stop > start else zero)
