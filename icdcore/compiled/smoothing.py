"""The pass over the rows: smooth each row, and add it to the sum of every item that it holds."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from icdcore.common.arrays import Floats, Ints
from icdcore.common.progress import Progress, subtask
from icdcore.compiled.packing import RowBlock
from icdcore.compiled.simd import aligned, fill, load, round_up, store
from icdcore.compiled.threads import compiled, inlined, parallel_map

# A tile of columns: one row's running value fits in registers, and the tile's g and sums in the L2 cache.
TILE_BYTES = 128
# Summing in two stages keeps single precision accurate. This many additions an item make one stage.
_ADDITIONS_A_FLUSH = 16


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
        scratch = aligned(3 * len(g), width, g.dtype, zeroed=False).reshape(3, len(g), width)
        _add_tile(block, g, out, column, fresh, scratch)

    for number, block in enumerate(blocks):
        work = partial(add_tile, block, number == 0)
        cost = len(block.items) * g.shape[1]
        parallel_map(work, range(0, g.shape[1], width), cost, subtask(progress, number, len(blocks)))


@inlined
def _smooth(smooth: Any, items: Ints, start: Any, stop: Any, g: Floats, column: int) -> Any:
    """One tile of f, once these items have joined those that gave `smooth`."""
    one = fill(smooth, 1)
    for position in range(np.uint64(start), np.uint64(stop)):
        share = load(g, items[position], column, TILE_BYTES)
        # Accurate for a small f, where 1 − Π(1 − g) would cancel.
        smooth = smooth * (one - share) + share
    return smooth


@inlined
def _credit(smooth: Any, items: Ints, start: Any, stop: Any, sums: Floats) -> None:
    """Add one tile of f to the sums of these items."""
    for position in range(np.uint64(start), np.uint64(stop)):
        store(sums, items[position], 0, load(sums, items[position], 0, TILE_BYTES) + smooth)


@compiled
def _add_tile(block: RowBlock, g: Floats, out: Floats, column: int, fresh: bool, scratch: Floats) -> None:
    starts, items, weights, runs, shared = block
    tile, recent, older = scratch[0], scratch[1], scratch[2]
    zero = fill(load(g, 0, column, TILE_BYTES), 0)
    for item in range(len(g)):
        store(tile, item, 0, load(g, item, column, TILE_BYTES))
        store(recent, item, 0, zero)
        store(older, item, 0, zero)
    flushed = 0
    for run in range(len(shared)):
        # The items that a run's rows share are smoothed once, and credited once.
        first, skip = starts[runs[run]], shared[run]
        beginning, together = _smooth(zero, items, first, first + skip, tile, 0), zero
        for row in range(np.uint64(runs[run]), np.uint64(runs[run + 1])):
            start, stop = starts[row] + skip, starts[row + np.uint64(1)]
            smooth = _smooth(beginning, items, start, stop, tile, 0) * fill(zero, weights[row])
            _credit(smooth, items, start, stop, recent)
            together = together + smooth
        _credit(together, items, first, first + skip, recent)
        if first > flushed + _ADDITIONS_A_FLUSH * len(g):
            flushed = first
            for item in range(len(g)):
                store(older, item, 0, load(older, item, 0, TILE_BYTES) + load(recent, item, 0, TILE_BYTES))
                store(recent, item, 0, zero)
    for item in range(len(g)):
        sums = load(older, item, 0, TILE_BYTES) + load(recent, item, 0, TILE_BYTES)
        store(out, item, column, sums if fresh else sums + load(out, item, column, TILE_BYTES))


@compiled
def smoothed_rows(indptr: Ints, indices: Ints, g: Floats, out: Floats) -> None:
    """out[t] = f(t) for the CSR rows given. `g` and `out` are `padded` to the same width."""
    zero = fill(load(g, 0, 0, TILE_BYTES), 0)
    for row in range(len(indptr) - 1):
        for column in range(0, g.shape[1], TILE_BYTES // g.itemsize):
            store(out, row, column, _smooth(zero, indices, indptr[row], indptr[row + 1], g, column))
