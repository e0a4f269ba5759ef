"""The paper's "one scan": rows merged, sorted and cut into blocks that every later pass reads."""

from typing import NamedTuple

import numpy as np

from icdcore.arrays import Floats, Ints
from icdcore.loops.threads import compiled, each
from icdcore.progress import Progress

BLOCK_ONES = 2**21


class RowBlock(NamedTuple):
    """Distinct rows in CSR form, each with a weight. A pass over the rows is a plain sum over blocks."""

    starts: Ints
    items: Ints
    weights: Floats


def row_spans(indptr: Ints, ones: int) -> list[tuple[int, int]]:
    """Runs of whole rows that hold about `ones` ones each."""
    rows = len(indptr) - 1
    marks = np.arange(ones, indptr[-1], ones, dtype=indptr.dtype)
    cuts = sorted({0, *np.searchsorted(indptr, marks).tolist(), rows})
    return [(cuts[i], cuts[i + 1]) for i in range(len(cuts) - 1)]


def pack_rows(indptr: Ints, indices: Ints, progress: Progress | None = None) -> list[RowBlock]:
    """Blocks of the rows that are not empty. Item numbers must be below 65,536."""

    def pack(span: tuple[int, int]) -> RowBlock:
        bounds = indptr[span[0] : span[1] + 1]
        rows = len(bounds) - 1
        copies = np.zeros(rows)
        _count_copies(bounds, indices, np.full(2 << rows.bit_length(), -1, np.int32), copies)
        firsts = np.flatnonzero(copies)
        sizes = np.diff(bounds)[firsts].astype(np.uint16)
        # Rows of equal size in a run let the processor predict every loop's end.
        order = np.argsort(sizes, kind="stable")
        starts = np.zeros(len(firsts) + 1, np.uint32)
        np.cumsum(sizes[order], out=starts[1:])
        items = np.empty(starts[-1], np.uint16)
        _gather(bounds[firsts[order]], indices, starts, items)
        return RowBlock(starts, items, copies[firsts[order]])

    return each(pack, row_spans(indptr, BLOCK_ONES), 64 * len(indices), progress, "Merging equal rows")


@compiled
def _count_copies(bounds: Ints, indices: Ints, slots: Ints, copies: Floats) -> None:
    """Count each distinct row at its first occurrence. `slots` is an empty hash table."""
    mask = np.uint64(len(slots) - 1)
    for row in range(len(copies)):
        start, stop = np.uint64(bounds[row]), np.uint64(bounds[row + 1])
        if start == stop:
            continue
        code = stop - start
        for position in range(start, stop):
            code = (code + np.uint64(indices[position])) * np.uint64(0x9E3779B97F4A7C15)
            code ^= code >> np.uint64(32)
        slot = code & mask
        while slots[slot] >= 0:
            other, other_stop = np.uint64(bounds[slots[slot]]), np.uint64(bounds[slots[slot] + 1])
            if other_stop - other == stop - start:
                same = start
                while same < stop and indices[same] == indices[other + same - start]:
                    same += np.uint64(1)
                if same == stop:
                    break
            slot = (slot + np.uint64(1)) & mask
        if slots[slot] < 0:
            slots[slot] = row
        copies[slots[slot]] += 1


@compiled
def _gather(sources: Ints, indices: Ints, starts: Ints, items: Ints) -> None:
    for row in range(len(sources)):
        source = np.uint64(sources[row])
        for position in range(starts[row], starts[row + 1]):
            items[position] = indices[source]
            source += np.uint64(1)
