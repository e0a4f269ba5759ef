"""Where to cut a tree: at the count whose clusters keep the most items with their nearest neighbours."""

import math
from collections.abc import Mapping

import numpy as np

from icdcore.analysis.clustering.trees import Tree
from icdcore.common.arrays import Ints

_EVERY_COUNT_TO = 60


def link_count(item_count: int) -> int:
    """Ten neighbours an item. Among few items fewer, or every item would be linked to every other."""
    return max(min(10, math.isqrt(item_count), item_count - 1), 0)


def modularities(of: Tree, nearest: Ints, leaves: Ints | None = None) -> dict[int, float]:
    """Newman's modularity of each cut, on the graph that links each item to its `nearest`.

    `leaves` gives each item's leaf, where the tree is one of whole sets of items.
    """
    size = len(of.items)
    leaves = np.arange(size) if leaves is None else leaves
    first, second = leaves[np.nonzero(nearest >= 0)[0]], leaves[nearest[nearest >= 0]]
    degrees = np.bincount(np.append(first, second), minlength=size) / max(2 * len(first), 1)
    counts = np.union1d(np.arange(min(_EVERY_COUNT_TO, size)) + 1, np.geomspace(1, size, 100).astype(int))
    scores = {}
    for count in counts[counts <= size // 2]:
        numbers = of.numbers_at(of.height_for(count))
        kept = np.count_nonzero(numbers[first] == numbers[second]) / max(len(first), 1)
        scores[int(numbers.max()) + 1] = float(kept - np.square(np.bincount(numbers, degrees)).sum())
    return scores


def best_count(scores: Mapping[int, float]) -> int:
    """Of equal scores, the fewest clusters."""
    return max(sorted(scores), key=lambda count: round(scores[count], 12), default=1)
