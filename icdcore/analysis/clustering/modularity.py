"""Where to cut a tree: into the branches that keep the most items with their nearest neighbours."""

import math

import numpy as np

from icdcore.analysis.clustering.trees import Tree
from icdcore.common.arrays import Floats, Ints
from icdcore.measures.matrix import Distances

# With 1, the many faint links of rare items outweigh the few strong ones, and clusters run together.
_CONTRAST_POWER = 1.5
_ROUNDING = 1e-12


def link_count(item_count: int) -> int:
    """Ten neighbours an item. Among few items fewer, or every item would be linked to every other."""
    return max(min(10, math.isqrt(item_count), item_count - 1), 0)


def links_among(result: Distances) -> tuple[Ints, Ints, Floats]:
    """From each item to its nearest, weighted by how far they lie under its median distance."""
    second = result.nearest_of_all(link_count(len(result)))
    first = np.arange(len(result))[:, None].repeat(second.shape[1], axis=1)
    usual = np.median(result.values, axis=1, keepdims=True)
    contrast = np.maximum(usual - result.values[first, second], 0) / np.maximum(usual, _ROUNDING)
    return first.ravel(), second.ravel(), contrast.ravel() ** _CONTRAST_POWER


def modularities(of: Tree, first: Ints, second: Ints, weights: Floats) -> Floats:
    """What each node would add to Newman's modularity as a cluster, given these links between leaves."""
    nodes, shares = len(of.heights), weights / max(float(weights.sum()), _ROUNDING)
    kept = np.bincount(of.meeting_nodes(first, second), shares, nodes)
    degrees = np.bincount(np.append(first, second), np.tile(shares / 2, 2), nodes)
    for node, (left, right) in enumerate(of.children, len(of.items)):
        kept[node] += kept[left] + kept[right]
        degrees[node] = degrees[left] + degrees[right]
    return np.asarray(kept - degrees**2)


def best_branches(of: Tree, worth: Floats) -> Ints:
    """Each leaf's branch, or −1, among the separate branches whose `worth` has the largest sum.

    They may end at different heights: one cut across the tree would either leave the loose parts whole or
    shatter the tight ones. If no branch has any worth, the tree stays whole.
    """
    count, best = len(of.items), np.maximum(worth, 0)
    for node, (left, right) in enumerate(of.children, count):
        best[node] = max(best[node], best[left] + best[right])
    numbers, waiting, found = np.full(count, -1), [len(best) - 1], 0
    while waiting:
        node = waiting.pop()
        if best[node] > _ROUNDING and worth[node] > best[node] - _ROUNDING:
            numbers[of.order[slice(*of.spans[node])]] = found
            found += 1
        elif best[node] > _ROUNDING:
            waiting += of.children[node - count][::-1]
    return numbers if found else np.zeros(count, int)
