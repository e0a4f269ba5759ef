"""The only items that can be nearest under an overlap measure, whatever its formula.

Such a distance falls with the rows shared, and rises with the other item's count. So in order of count, an
item is in the running only if it shares more rows than the `count`-th best before it.
"""

import numpy as np

from icdcore.common.arrays import Ints
from icdcore.compiled.products import Compressed, add_shared, clear
from icdcore.compiled.threads import compiled

_CHUNK = 64


@compiled
def contenders(
    holders: Compressed, rows: Compressed, items: Ints, spans: Ints, fillers: Ints, count: int, size: int
) -> tuple[Ints, Ints, Ints]:
    """For each of `items`, a run of others within its span, and the rows shared with them.

    Items are numbered in order of count within each span. The first of `fillers` in a span always run, since
    they win where all tie.
    """
    shared = np.zeros(size + _CHUNK, np.int32)
    best = np.empty(count, np.int32)
    starts, used = np.zeros(len(items) + 1, np.int64), 0
    others, counts = np.empty(size + 256 * len(items), np.int32), np.empty(size + 256 * len(items), np.int32)
    for number, item in enumerate(items):
        if used + size > len(others):
            others, counts = np.concatenate((others, others)), np.concatenate((counts, counts))
        add_shared(holders, item, rows, shared)
        shared[item], best[:] = -1, -1
        low, high = spans[number]
        for filler in fillers[low : min(low + count + 1, high)]:
            if filler != item:
                others[used], counts[used], shared[filler] = filler, shared[filler], -1
                used += 1
        used = _scan(shared, low, high, best, others, counts, used)
        starts[number + 1] = used
        clear(shared)
    return starts, others[:used], counts[:used]


@compiled
def _scan(shared: Ints, low: int, high: int, best: Ints, others: Ints, counts: Ints, used: int) -> int:
    for start in range(low, high, _CHUNK):
        least, passing = best[0], False
        for offset in range(np.uint64(_CHUNK)):
            passing |= shared[np.uint64(start) + offset] > least
        if not passing:
            continue
        for other in range(start, min(start + _CHUNK, high)):
            both = shared[np.uint64(other)]
            if both > best[0]:
                others[used], counts[used] = other, both
                used, place = used + 1, 1
                while place < len(best) and best[place] < both:
                    best[place - 1] = best[place]
                    place += 1
                best[place - 1] = both
    return used
