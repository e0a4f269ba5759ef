"""Hierarchical clustering of the items."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.cluster import hierarchy

from icdcore.analysis.clustering.leaf_order import best_flips
from icdcore.common.arrays import Flags, Floats, Ints
from icdcore.common.display import Plottable
from icdcore.common.errors import InputError, pluralise, require_choice, require_type
from icdcore.common.progress import Progress
from icdcore.common.ranks import pearson
from icdcore.common.triangles import upper_triangle
from icdcore.measures import MEASURES
from icdcore.measures.matrix import Distances

LINKAGES = ("average", "complete", "single", "weighted", "ward")
MOST_ORDERED_ITEMS = 3000
_TIE = 1e-12


@dataclass(frozen=True, eq=False, repr=False)
class Tree(Plottable):
    """`merges` is SciPy's linkage matrix, with each left child in its first column.

    Nothing here recurses, since tied items make a tree as deep as it is wide.
    """

    merges: Floats
    items: list[str]
    measure: str
    linkage: str

    @cached_property
    def children(self) -> list[list[int]]:
        return self.merges[:, :2].astype(int).tolist()  # type: ignore[no-any-return]

    @cached_property
    def heights(self) -> Floats:
        """Of every node: the leaves, then the merges."""
        return np.concatenate([np.zeros(len(self.items)), self.merges[:, 2]])

    @cached_property
    def sizes(self) -> Ints:
        """How many leaves each node has."""
        return np.concatenate([np.ones(len(self.items), int), self.merges[:, 3].astype(int)])

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        """Where each node's leaves start and stop in `order`."""
        count, sizes = len(self.items), self.sizes.tolist()
        starts = [0] * len(sizes)
        for node in range(len(sizes) - 1, count - 1, -1):
            left, right = self.children[node - count]
            starts[left], starts[right] = starts[node], starts[node] + sizes[left]
        return [(start, start + size) for start, size in zip(starts, sizes, strict=True)]

    @cached_property
    def order(self) -> Ints:
        """The items' positions from left to right."""
        return np.argsort([start for start, _ in self.spans[: len(self.items)]])

    @cached_property
    def centres(self) -> Floats:
        """Where each node stands along the leaves."""
        centres = [float(start) for start, _ in self.spans[: len(self.items)]]
        for left, right in self.children:
            centres.append((centres[left] + centres[right]) / 2)
        return np.array(centres)

    def item_at(self, place: float) -> str:
        """The leaf nearest to a place along `order`."""
        return self.items[int(self.order[min(max(round(place), 0), len(self.items) - 1)])]

    def height_for(self, count: int, smallest: int = 1) -> float:
        """Of the last merge that leaves `count` parts of `smallest` leaves or more, or as many as any does.

        Negative if that is before any merge.
        """
        large, leaves = (self.sizes >= smallest).astype(int), len(self.items)
        left = np.cumsum([large[:leaves].sum(), *(large[leaves:] - large[self.children].sum(axis=1))])
        merged = np.flatnonzero(left >= min(count, left.max()))[-1]
        return float(self.merges[merged - 1, 2]) if merged else -1.0

    def numbers_at(self, height: float, smallest: int = 1) -> Ints:
        """Each item's cluster in a cut at `height`, counted from 0 along the leaves. Smaller parts get −1."""
        parts = np.zeros(len(self.items), np.int64)
        parts[self.order[1:]] = np.cumsum(self.heights[self._joints] > height + _TIE)
        large = np.bincount(parts) >= smallest
        return np.where(large, large.cumsum() - 1, -1)[parts]

    def meeting_nodes(self, first: Ints, second: Ints) -> Ints:
        """The lowest node above each pair of leaves: the last to be made of the joints between them."""
        ends = np.sort(np.argsort(self.order)[np.column_stack([first, second])], axis=1)
        order = np.argsort(ends[:, 0], kind="stable")  # `reduceat` also walks from each pair to the next.
        nodes = np.empty(len(ends), int)
        nodes[order] = np.maximum.reduceat(np.append(self._joints, 0), ends[order].ravel())[::2]
        return np.where(first == second, first, nodes)

    @cached_property
    def _joints(self) -> Ints:
        """The node at which each leaf joins the next."""
        return len(self.items) + np.argsort([self.spans[right][0] for _, right in self.children])

    def _headline(self) -> str:
        return f"A tree of {pluralise(len(self.items), 'item')}, by {self.measure} and {self.linkage} linkage"

    def flipped(self, flips: Flags) -> Tree:
        """The same tree with the children of these merges swapped."""
        merges = self.merges.copy()
        merges[flips, :2] = merges[flips, 1::-1]
        return replace(self, merges=merges)

    def cophenetic_correlation(self, result: Distances) -> float:
        """How faithfully the heights at which items join follow their distances."""
        joined = np.zeros(result.shape)
        for (left, right), height in zip(self.children, self.merges[:, 2], strict=True):
            joined[slice(*self.spans[left]), slice(*self.spans[right])] = height
        return pearson(upper_triangle(joined), upper_triangle(result.values[self.order][:, self.order]))

    def to_newick(self) -> str:
        """Branch lengths are differences in merge height. Names are quoted, so any name is safe."""
        count = len(self.items)
        parts: list[str] = []
        waiting: list[int | str] = [";\n", 2 * count - 2]
        while waiting:
            node = waiting.pop()
            if isinstance(node, str):
                parts.append(node)
            elif node < count:
                parts.append("'" + " ".join(self.items[node].splitlines()).replace("'", "''") + "'")
            else:
                left, right = self.children[node - count]
                lengths = self.heights[node] - self.heights[[left, right]]
                waiting += [f":{lengths[1]:.9g})", right, f":{lengths[0]:.9g},", left, "("]
        return "".join(parts)


def require_same(items: list[str], others: list[str]) -> None:
    if items != others:
        raise InputError("One result holds other items than the other. Compute both for the same items.")


def linkages_for(result: Distances) -> tuple[str, ...]:
    """Ward's linkage assumes points in Euclidean space."""
    entry = MEASURES.get(result.measure)
    euclidean = entry is not None and entry.euclidean and result.parameters.get("p", 2) >= 2
    return LINKAGES if euclidean else LINKAGES[:-1]


def tree(
    result: Distances,
    linkage: str = "average",
    *,
    optimal_order: bool = True,
    progress: Progress | None = None,
) -> Tree:
    """With `optimal_order`, adjacent leaves are as close as the tree allows, for up to 3,000 items."""
    require_type("result", result, Distances, "Give the result of icdcore.distances.")
    require_choice("linkage", linkage, LINKAGES)
    if linkage not in linkages_for(result):
        raise InputError(
            f"Ward's linkage needs Euclidean distances, and {result.measure} is not. Use average."
        )
    method: Any = linkage
    plain = Tree(hierarchy.linkage(result.condensed(), method), result.items, result.measure, linkage)
    if not optimal_order or len(result) > MOST_ORDERED_ITEMS:
        return plain
    # The search runs fastest with the larger child on the right.
    sizes = plain.sizes[np.array(plain.children)]
    plain = plain.flipped(sizes[:, 0] > sizes[:, 1])
    values = result.values[plain.order][:, plain.order]
    best = plain.flipped(best_flips(values, plain.children, plain.spans, progress))
    # Its mirror image is as good. Readers start at the first leaf, so the tighter half goes there.
    steps = result.values[best.order[:-1], best.order[1:]]
    looser_first = steps @ np.linspace(1, -1, len(steps)) > _TIE
    return best.flipped(np.full(len(steps), looser_first))
