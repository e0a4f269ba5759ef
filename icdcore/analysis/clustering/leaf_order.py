"""The leaf order with the least total distance between neighbours (Bar-Joseph and others, 2001)."""

import numpy as np

from icdcore.common.arrays import Flags, Floats
from icdcore.common.progress import Progress, report
from icdcore.compiled.squares import Span, min_plus


def best_flips(
    values: Floats, children: list[list[int]], spans: list[Span], progress: Progress | None
) -> Flags:
    """Which merges to turn round. `values` is in the tree's present order, which `spans` index."""
    count = len(values)
    values = np.ascontiguousarray(values)

    def sides(node: int) -> list[tuple[Span, Span]]:
        """A path through `node` that has one end in the first span has its other end in the second."""
        if node < count:
            return [(spans[node], spans[node])]
        left, right = (spans[child] for child in children[node - count])
        return [(left, right), (right, left)]

    # cost[u, w]: the shortest path from u to w through all leaves of the lowest node that holds both.
    cost = np.zeros_like(values)
    halfway = np.empty_like(values)
    for merge, (left, right) in enumerate(children):
        for outer, inner in sides(left):
            min_plus(cost, values, halfway, outer, inner, spans[right])
        for outer, inner in sides(right):
            min_plus(halfway, cost, cost, spans[left], inner, outer)
        block = slice(*spans[left]), slice(*spans[right])
        cost[block[::-1]] = cost[block].T
        if merge % 64 == 0 or merge > count - 16:
            report(progress, merge / count, "Ordering the leaves")

    def far_side(node: int, end: int) -> slice:
        return next(slice(*inner) for outer, inner in sides(node) if outer[0] <= end < outer[1])

    def argmin(costs: Floats, rows: slice, columns: slice) -> tuple[int, int]:
        row, column = divmod(int(costs.argmin()), costs.shape[1])
        return rows.start + row, columns.start + column

    top = slice(*spans[children[-1][0]]), slice(*spans[children[-1][1]])
    ends = {2 * count - 2: argmin(cost[top], *top)}
    flips = np.zeros(count - 1, np.bool_)
    for merge in range(count - 2, -1, -1):
        first, last = ends.pop(count + merge)
        flips[merge] = first > last
        early, late = children[merge][:: -1 if first > last else 1]
        exits, entries = far_side(early, first), far_side(late, last)
        joins = cost[first, exits, None] + values[exits, entries] + cost[last, entries]
        leave, enter = argmin(joins, exits, entries)
        ends[early], ends[late] = (first, leave), (enter, last)
    return flips
