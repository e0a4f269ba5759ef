"""Two trees of the same items, turned to face each other."""

from dataclasses import dataclass

import numpy as np

from icdcore.analysis.clustering.trees import Tree, require_same
from icdcore.common.arrays import Flags
from icdcore.common.display import Plottable
from icdcore.common.errors import pluralise


@dataclass(frozen=True, eq=False, repr=False)
class Tanglegram(Plottable):
    left: Tree
    right: Tree
    crossings: int

    def _headline(self) -> str:
        items, crossings = pluralise(len(self.left.items), "item"), pluralise(self.crossings, "crossing")
        return f"Two trees of {items}, with {crossings} left after untangling"


def untangle(left: Tree, right: Tree) -> Tanglegram:
    """Turn each tree's branches to suit the other, in turn, while that removes crossings."""
    require_same(left.items, right.items)

    def descend(moving: Tree, fixed: Tree, swapped: bool) -> Tanglegram:
        best = None
        while True:
            flips, crossings = _best_against(moving, fixed)
            if best is not None and crossings >= best.crossings:
                return best
            moving = moving.flipped(flips)
            best = Tanglegram(fixed, moving, crossings) if swapped else Tanglegram(moving, fixed, crossings)
            moving, fixed, swapped = fixed, moving, not swapped

    return min(descend(left, right, False), descend(right, left, True), key=lambda pair: pair.crossings)


def _best_against(moving: Tree, fixed: Tree) -> tuple[Flags, int]:
    """Two lines cross or not at the one merge that parts their leaves, so each merge is decided alone."""
    across = np.argsort(fixed.order)[moving.order]
    flips = np.zeros(len(moving.children), np.bool_)
    total = 0
    for merge, children in enumerate(moving.children):
        upper, lower = (across[slice(*moving.spans[child])] for child in children)
        lower.sort()  # In place, which the merges above only gain from.
        crossings = int(lower.searchsorted(upper).sum())
        if_flipped = len(upper) * len(lower) - crossings
        flips[merge] = if_flipped < crossings
        total += min(crossings, if_flipped)
    return flips, total
