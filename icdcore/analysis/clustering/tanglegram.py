"""Two measures against each other: their trees untangled, and a test of their matrices."""

from dataclasses import dataclass

import numpy as np

from icdcore.analysis.clustering.trees import Tree
from icdcore.common.arrays import Flags, Floats
from icdcore.common.errors import InputError, require_choice, require_whole
from icdcore.common.progress import Progress
from icdcore.common.ranks import mean_ranks, pearson
from icdcore.compiled.squares import shuffled_product
from icdcore.compiled.threads import parallel_map
from icdcore.measures.matrix import Distances


@dataclass(frozen=True, eq=False)
class Tanglegram:
    left: Tree
    right: Tree
    crossings: int


def untangle(left: Tree, right: Tree) -> Tanglegram:
    """Turn each tree's branches to suit the other, in turn, while that removes crossings."""
    if left.items != right.items:
        raise InputError("The two trees must hold the same items.")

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


@dataclass(frozen=True)
class Mantel:
    correlation: float
    p_value: float  # Two-sided.
    permutations: int


def mantel(
    first: Distances,
    second: Distances,
    method: str = "spearman",
    *,
    permutations: int = 999,
    seed: int = 0,
    progress: Progress | None = None,
) -> Mantel:
    """The correlation of two matrices, and how often shuffling one's items gives as strong a one."""
    from scipy.spatial.distance import squareform

    require_choice("method", method, ("pearson", "spearman"))
    require_whole("permutations", permutations, 1)
    second.require_from(first.items)
    pairs: list[Floats] = [first.condensed(), second.condensed()]
    if method == "spearman":
        pairs = [mean_ranks(values) for values in pairs]
    correlation = pearson(*pairs)
    if np.isnan(correlation):
        return Mantel(correlation, float("nan"), permutations)
    # Single precision halves the memory that each shuffle has to read.
    centred = [values - values.mean() for values in pairs]
    a, b = (squareform((values / np.linalg.norm(values)).astype(np.float32)) for values in centred)
    unshuffled = np.tile(np.arange(len(a), dtype=np.uint16), (permutations, 1))
    orders = list(np.random.default_rng(seed).permuted(unshuffled, axis=1))
    cost = permutations * a.size * 8
    shuffled = parallel_map(
        lambda order: shuffled_product(a, b, order), orders, cost, progress, "Mantel test"
    )
    as_strong = np.count_nonzero(np.abs(shuffled) >= abs(correlation) - 1e-6)
    return Mantel(correlation, (int(as_strong) + 1) / (permutations + 1), permutations)
