"""Steps 6 to 8, the paper's circle with a sparse g: distances, weights, smoothed items, distances."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from icdcore.common.arrays import Floats, Ints, Sparse
from icdcore.common.progress import Progress
from icdcore.compiled.points import add_sparse_products, distances_to, in_tiles
from icdcore.compiled.products import Compressed
from icdcore.compiled.selection import largest_in_runs
from icdcore.compiled.threads import parallel_spans
from icdcore.measures.balanced.graph import Graph, products_along
from icdcore.measures.icd.kernels import Kernel

# The kernel's input is about 1 at this neighbour. Gaps well under `_LEAST_REACH` count as ties.
_NEIGHBOUR = 6
_LEAST_REACH = 0.05
# How much the latest distances add to a link's first score. Much more would allow several fixed points.
FEEDBACK = 0.04
# An item's weight on itself, beside 1 on its best link. More favours a direct link over shared neighbours.
OWN_WEIGHT = 1.5
THEME_SHARE = 0.25  # Of a point's squared length.
# Keeps every distance clear of 0, where the square root would magnify rounding.
_LONGEST = 0.999


@dataclass(frozen=True, eq=False)
class Points:
    """Each item as a vector of length at most 1, in two parts. An axis of its own makes up the rest."""

    neighbourhoods: Sparse  # Its weight on itself and on each item that it is linked to.
    themes: Floats

    def between(self, first: Ints, second: Ints) -> Floats:
        ruler, away = self.ruler_to(second), np.empty((len(first), len(second)))

        def fill(start: int, stop: int) -> None:
            away[start:stop] = ruler(first[start:stop])[:, : len(second)]

        parallel_spans(fill, len(first), 64 * away.size, longest=64)
        away[first[:, None] == second] = 0
        return away

    def ruler_to(self, second: Ints) -> Ruler:
        everyone = np.array_equal(second, np.arange(len(self.themes)))
        return self._ruler_to_all if everyone else self._new_ruler(second)

    @cached_property
    def _ruler_to_all(self) -> Ruler:
        """Kept, because making it takes far longer than finding one item's nearest with it."""
        return self._new_ruler(np.arange(len(self.themes)))

    def _new_ruler(self, second: Ints) -> Ruler:
        by_column = Compressed.of(self.neighbourhoods[second].T.tocsr(), float)
        own = Compressed.of(self.neighbourhoods, float), self.themes
        return Ruler(own, (by_column, in_tiles(self.themes[second])))


@dataclass(frozen=True, eq=False)
class Ruler:
    own: tuple[Compressed, Floats]
    targets: tuple[Compressed, Floats]

    def __call__(self, first: Ints) -> Floats:
        """The distances to the targets, and then some columns of padding."""
        return distances_to(*self.own, first, *self.targets)


class BalancedCircle:
    """Its values are the distances along the graph's links."""

    def __init__(self, graph: Graph, kernel: Kernel, sharpness: float) -> None:
        self.graph, self.kernel, self.sharpness = graph, kernel, sharpness
        self.turned = False

    def turn(self, values: Floats, out: Floats, progress: Progress | None) -> None:
        self.place(self._kernel_input(np.minimum(values, 2)))
        graph, near = self.graph, Compressed.of(self.points.neighbourhoods, float)
        products = products_along(graph.starts, graph.others, self.points.themes)
        parallel_spans(
            lambda start, stop: add_sparse_products(graph.starts, graph.others, near, start, stop, products),
            len(graph.trust),
            512 * len(products),
        )
        np.sqrt(2 - 2 * products, out=out)

    def snapshot(self, values: Floats) -> Points | Sparse:
        return self.points if self.turned else self.graph.matrix(values.copy())

    def place(self, inputs: Floats) -> None:
        """Give each link its weight, and each item its point."""
        graph = self.graph
        with np.errstate(over="ignore"):
            weights = self.kernel(inputs * self.sharpness) / self.kernel(np.zeros(1))
        self.inputs, self.weights, self.turned = inputs, weights, True
        # A link counts in full only where both items give it.
        mutual = (weights + weights[graph.mirror]) / 2
        lengths = np.sqrt(np.bincount(graph.owners, mutual**2, len(graph.trust)) + OWN_WEIGHT**2)
        scales = _LONGEST * graph.trust * np.sqrt(1 - THEME_SHARE) / lengths
        neighbourhoods = graph.matrix(mutual * scales[graph.owners]) + sparse.diags_array(OWN_WEIGHT * scales)

        themes = graph.themes + self.shares() @ graph.themes
        lengths = np.maximum(np.linalg.norm(themes, axis=1), 0.5)
        themes *= (_LONGEST * graph.trust * np.sqrt(THEME_SHARE) / lengths)[:, None]
        self.points = Points(sparse.csr_array(neighbourhoods), themes)

    def shares(self) -> Sparse:
        """How each item splits what it gives to others."""
        totals = np.bincount(self.graph.owners, self.weights, len(self.graph.trust))
        return self.graph.matrix(self.weights / totals[self.graph.owners])

    def _kernel_input(self, distances: Floats) -> Floats:
        """Each item's own scale: 0 at its best link, and about 1 at its sixth."""
        graph = self.graph
        scores = graph.scores - FEEDBACK * distances**2 / 2
        best = largest_in_runs(graph.starts, scores, _NEIGHBOUR)
        reach = best[:, 0] - best[:, -1] + _LEAST_REACH
        return np.asarray((best[graph.owners, 0] - scores) / reach[graph.owners])
