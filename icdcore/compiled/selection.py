"""The few best of many."""

import numpy as np

from icdcore.common.arrays import Flags, Floats, Ints
from icdcore.compiled.jit import compiled, inlined

# Distances that are equal in theory may differ in their last bits.
_TIE = 1e-12
# A cut among ties would depend on the order of the items, so values this close to a cut all fall below it.
_NEAR_THE_CUT = 1e-6


@compiled
def bar_for_best(values: Floats, count: int) -> float:
    """What a value must exceed to be among the `count` largest, and positive. It reorders `values`."""
    if len(values) <= count:
        return _TIE
    low, high = 0, len(values)
    while high - low > 1:
        pivot = values[np.uint64(low + high) >> np.uint64(1)]
        above = _move_ahead(values, low, high, pivot)
        if count < above:
            high = above
            continue
        # With the pivot's ties set aside, the range shrinks even if all values are equal.
        tied = _move_ahead(values, above, high, np.nextafter(pivot, -np.inf)) if above == low else above
        if count < tied or tied == low:
            break
        low = tied
    return max(float(values[count]) * (1 + _NEAR_THE_CUT), _TIE)


@compiled
def _move_ahead(values: Floats, low: int, high: int, pivot: float) -> int:
    """Bring the values above `pivot` to the front of the range, without a branch, and say where they end."""
    front = np.uint64(low)
    for place in range(np.uint64(low), np.uint64(high)):
        value = values[place]
        values[place], values[front] = values[front], value
        front += np.uint64(value > pivot)
    return int(np.int64(front))


@compiled
def best_in_runs(starts: Ints, values: Floats, count: int) -> Flags:
    """Which of `values` are positive and among the `count` largest of their run."""
    best = np.empty(len(values), np.bool_)
    for run in range(len(starts) - 1):
        own = values[starts[run] : starts[run + 1]]
        best[starts[run] : starts[run + 1]] = own > bar_for_best(own.astype(np.float64), count)
    return best


@compiled
def largest_in_runs(starts: Ints, values: Floats, count: int) -> Floats:
    """The `count` largest of each run, in falling order. Where there are too few, the last repeats, or 0."""
    largest = np.zeros((len(starts) - 1, count))
    for run, top in enumerate(largest):
        filled = 0
        for value in values[starts[run] : starts[run + 1]]:
            if filled < count or value > top[-1]:
                place = min(filled, count - 1)
                while place and top[place - 1] < value:
                    top[place] = top[place - 1]
                    place -= 1
                top[place], filled = value, filled + 1
        if 0 < filled < count:
            top[filled:] = top[filled - 1]
    return largest


@compiled
def keep_nearest(
    starts: Ints, candidates: Ints, distances: Floats, ranks: Ints, positions: Ints, nearest: Floats
) -> None:
    """Fill each row of `positions` and `nearest` from its run of candidates. Ties go to the lower rank."""
    for row in range(len(positions)):
        for entry in range(starts[row], starts[row + 1]):
            if distances[entry] <= nearest[row, -1] + _TIE:
                _insert(candidates[entry], distances[entry], ranks, positions, nearest, row)


@compiled
def keep_nearest_in_block(
    members: Ints, block: Floats, ranks: Ints, positions: Ints, nearest: Floats
) -> None:
    """The same where every row has the same candidates. `block` may have further columns, as padding."""
    for row in range(len(positions)):
        for start in range(0, len(members), 32):
            stop, reach, passing = min(start + 32, len(members)), nearest[row, -1] + _TIE, 0
            for column in range(np.uint64(start), np.uint64(stop)):
                passing += block[row, column] <= reach
            for column in range(start, stop if passing else 0):
                if block[row, column] <= reach:
                    _insert(members[column], block[row, column], ranks, positions, nearest, row)


@inlined
def _insert(item: int, away: float, ranks: Ints, positions: Ints, nearest: Floats, row: int) -> None:
    count = positions.shape[1]
    place = count if away < np.inf else -1
    while place > 0:
        before, its_item = nearest[row, place - 1], positions[row, place - 1]
        if away > before + _TIE or (away >= before - _TIE and ranks[item] > ranks[its_item]):
            break
        if place < count:
            positions[row, place], nearest[row, place] = its_item, before
        place -= 1
    if 0 <= place < count:
        positions[row, place], nearest[row, place] = item, away
