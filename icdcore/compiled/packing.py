"""The paper's "one scan": rows merged, sorted and cut into blocks that every later pass reads."""

from typing import NamedTuple

import numpy as np

from icdcore.common.arrays import Floats, Ints
from icdcore.common.progress import Progress
from icdcore.compiled.threads import compiled, parallel_map

BLOCK_ONES = 2**21


# Rows are grouped by which of the commonest items they hold: in baskets, those are often a third of all ones.
_COMMON_ITEMS = 10
_SIZE_BITS = 16 - _COMMON_ITEMS
_LONGEST_RUN = 32


class RowBlock(NamedTuple):
    """Distinct rows in CSR form, each with a weight. A pass over the rows is a plain sum over blocks.

    The rows from `runs[r]` to `runs[r + 1]` all begin with the same `shared[r]` items.
    """

    starts: Ints
    items: Ints
    weights: Floats
    runs: Ints
    shared: Ints

    def item_totals(self, per_row: Floats, item_count: int) -> Floats:
        """For each item, the sum of `per_row` over the rows that hold it."""
        return item_totals(self.starts, self.items, per_row, item_count)


def row_spans(indptr: Ints, ones: int) -> list[tuple[int, int]]:
    """Runs of whole rows that hold about `ones` ones each."""
    rows = len(indptr) - 1
    marks = np.arange(ones, indptr[-1], ones, dtype=indptr.dtype)
    cuts = sorted({0, *np.searchsorted(indptr, marks).tolist(), rows})
    return [(cuts[i], cuts[i + 1]) for i in range(len(cuts) - 1)]


def pack_rows(indptr: Ints, indices: Ints, counts: Ints, progress: Progress | None = None) -> list[RowBlock]:
    """Blocks of the rows that are not empty. `counts` has each item's frequency, for under 65,536 items."""
    common = np.argsort(-counts, kind="stable")[:_COMMON_ITEMS]
    bits = np.zeros(len(counts), np.uint16)
    bits[common] = 1 << np.arange(len(common))

    def pack(span: tuple[int, int]) -> RowBlock:
        bounds = indptr[span[0] : span[1] + 1]
        rows = len(bounds) - 1
        copies, patterns = np.zeros(rows), np.zeros(rows, np.uint16)
        _count_copies(bounds, indices, bits, np.full(2 << rows.bit_length(), -1, np.int32), copies, patterns)
        firsts = np.flatnonzero(copies)
        sizes = np.diff(bounds)
        # Within a pattern, rows of equal size together let the processor predict every loop's end.
        keys = patterns << _SIZE_BITS | np.minimum(sizes, 2**_SIZE_BITS - 1).astype(np.uint16)
        kept = firsts[np.argsort(keys[firsts], kind="stable")]
        starts = np.zeros(len(kept) + 1, np.uint32)
        np.cumsum(sizes[kept], out=starts[1:])
        items, patterns = np.empty(starts[-1], np.uint16), patterns[kept]
        shared = np.bitwise_count(patterns)
        _gather(bounds[kept], indices, bits, starts, shared, items)
        begins = np.diff(patterns, prepend=-1) != 0
        begins[::_LONGEST_RUN] = True
        runs = np.flatnonzero(begins)
        return RowBlock(starts, items, copies[kept], np.append(runs, len(kept)), shared[runs])

    return parallel_map(
        pack, row_spans(indptr, BLOCK_ONES), 64 * len(indices), progress, "Merging equal rows"
    )


@compiled
def _count_copies(
    bounds: Ints, indices: Ints, bits: Ints, slots: Ints, copies: Floats, patterns: Ints
) -> None:
    """Count each distinct row at its first occurrence, and note its common items. `slots` is a hash table."""
    mask = np.uint64(len(slots) - 1)
    for row in range(len(copies)):
        start, stop = np.uint64(bounds[row]), np.uint64(bounds[row + 1])
        if start == stop:
            continue
        code, pattern = stop - start, 0
        for position in range(start, stop):
            code = (code + np.uint64(indices[position])) * np.uint64(0x9E3779B97F4A7C15)
            code ^= code >> np.uint64(32)
            pattern |= bits[np.uint32(indices[position])]
        patterns[row] = pattern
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
def _gather(sources: Ints, indices: Ints, bits: Ints, starts: Ints, shared: Ints, items: Ints) -> None:
    """Copy each row, with its common items first."""
    for row in range(len(sources)):
        source, early = np.uint64(sources[row]), np.uint64(starts[row])
        late = early + np.uint64(shared[row])
        for position in range(source, source + np.uint64(starts[row + 1]) - early):
            item = np.uint32(indices[position])
            is_common = np.uint64(bits[item] != 0)
            items[early if is_common else late] = item
            early, late = early + is_common, late + np.uint64(1) - is_common


@compiled
def item_totals(starts: Ints, items: Ints, per_row: Floats, item_count: int) -> Floats:
    totals = np.zeros(item_count)
    for row in range(len(per_row)):
        for position in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            totals[np.uint32(items[position])] += per_row[row]
    return totals
