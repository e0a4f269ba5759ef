"""Step 5: a sparse graph of each item's likeliest neighbours. It is all that the circle needs of the rows."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from icdcore.common.arrays import Floats, Ints, Sparse
from icdcore.common.progress import Progress, subtask
from icdcore.compiled.contexts import TILE
from icdcore.compiled.points import dense_products
from icdcore.compiled.selection import best_in_runs, largest_in_runs
from icdcore.compiled.threads import parallel_spans
from icdcore.measures.balanced.contexts import Contexts, companions_in
from icdcore.measures.balanced.likeness import Candidates, Likeness
from icdcore.table import Table

LINKS = 16
# What each view adds to the first score, beside the profiles at 1.
CUSTOMER_WEIGHT = 1.5
THEME_WEIGHT = 0.7
SIZE_WEIGHT = 0.4
CROWD_WEIGHT = 1.0
# Items within about this much of an item's best score make up its crowd.
_CROWD_WIDTH = 0.3
# Keeps an item with no good candidate from having its noise magnified.
_LEAST_SCALE = 0.02
ARRAYS = {
    "starts": np.int64,
    "others": np.int32,
    "scores": float,
    "evidence": float,
    "themes": float,
    "trust": float,
    "companions": np.int32,
}


@dataclass(frozen=True, eq=False)
class Graph:
    """Links run both ways. Those of item A are from `starts[A]` to `starts[A + 1]`, in order of `others`."""

    starts: Ints
    others: Ints
    scores: Floats  # A link's first score, before any turn of the circle.
    evidence: Floats  # What its contexts and its customers say, before any scaling.
    themes: Floats
    trust: Floats
    companions: Ints  # For evidence only.

    @cached_property
    def owners(self) -> Ints:
        return np.repeat(np.arange(len(self.trust)), np.diff(self.starts))

    @cached_property
    def mirror(self) -> Ints:
        """Where each link's reverse is."""
        return np.asarray(self.matrix(np.arange(len(self.others))).tocsc().data)

    def links(self, first: Ints, second: Ints) -> Ints:
        """Where each of these pairs is among the links, or −1."""
        wanted = first * len(self.trust) + second
        places = np.searchsorted(self._keys, wanted)
        return np.where(self._keys[places] == wanted, places, -1)

    @cached_property
    def _keys(self) -> Ints:
        return np.append(self.owners * len(self.trust) + self.others, np.iinfo(np.int64).max)

    def matrix(self, values: Floats | Ints) -> Sparse:
        return sparse.csr_array((values, self.others, self.starts), (len(self.trust),) * 2)


def stored_graph(state: Mapping[str, Any], item_count: int) -> Graph:
    """From a file's arrays. The compiled loops check no bounds, so all shapes and positions are checked."""
    graph = Graph(*(np.ascontiguousarray(state[name], kind) for name, kind in ARRAYS.items()))
    links = len(graph.others)
    shapes = (item_count + 1,), (links,), (links,), (links, 2), (item_count, graph.themes.shape[-1])
    if (
        [getattr(graph, name).shape for name in ARRAYS] != [*shapes, (item_count,), (item_count, 16)]
        or not all(np.isfinite(getattr(graph, name)).all() for name in ARRAYS)
        or graph.themes.shape[1] not in range(TILE, 8 * TILE, TILE)
        or not ((graph.trust >= 0) & (graph.trust <= 1)).all()
        or not ((graph.companions >= -1) & (graph.companions < item_count)).all()
        or graph.starts[-1] != links
    ):
        raise ValueError("The graph's arrays do not fit the table.")
    graph.matrix(graph.scores).check_format(full_check=True)
    if not np.array_equal(graph.links(graph.others.astype(int), graph.owners), graph.mirror):
        raise ValueError("The graph's links do not run both ways.")
    return graph


def build_graph(table: Table, progress: Progress | None) -> Graph:
    contexts = Contexts(table, subtask(progress, 0, 5))
    profiles = contexts.profiles(subtask(progress, 1, 5))
    likeness = Likeness(table, profiles)
    themes = contexts.themes(subtask(progress, 2, 5))
    found = likeness.candidates(np.arange(len(table.items)), subtask(progress, 1.5, 2.5))
    owners = np.repeat(np.arange(len(themes)), np.diff(found.starts))
    sizes = contexts.shared.sums_over_rows(np.log(np.maximum(table.sizes, 1))) / table.counts

    context, customers = found.scores.T
    # As odds, so that nearly equal contexts outweigh whatever the customers say.
    scores = _on_own_scale(found, owners, context / (1.05 - context))
    scores += CUSTOMER_WEIGHT * _on_own_scale(found, owners, customers)
    scores += THEME_WEIGHT * products_along(found.starts, found.others, themes)
    scores -= SIZE_WEIGHT * np.abs(sizes[owners] - sizes[found.others])
    scores *= likeness.trust[owners] * likeness.trust[found.others]
    scores = _less_crowds(found, owners, scores)

    chosen = np.flatnonzero(best_in_runs(found.starts, np.exp(scores), LINKS))
    numbers = sparse.csr_array((chosen + 1, (owners[chosen], found.others[chosen])), (len(themes),) * 2)
    links = sparse.csr_array(numbers.maximum(numbers.T))
    links.sort_indices()
    source = links.data - 1
    starts, others = links.indptr.astype(np.int64), links.indices.astype(np.int32)
    evidence = likeness.evidence(owners[source], found.others[source], found.scores[source])
    return Graph(starts, others, scores[source], evidence, themes, likeness.trust, companions_in(profiles))


def products_along(starts: Ints, others: Ints, dense: Floats) -> Floats:
    products = np.empty(len(others))
    parallel_spans(
        lambda start, stop: dense_products(starts, others, dense, start, stop, products),
        len(dense),
        256 * len(others),
    )
    return products


def _on_own_scale(found: Candidates, owners: Ints, scores: Floats) -> Floats:
    """About 1 among the best five of both items, be they rare or frequent."""
    best = largest_in_runs(found.starts, np.ascontiguousarray(scores), 5).mean(axis=1)
    roots = np.sqrt(np.maximum(best, 0) + _LEAST_SCALE)
    return np.asarray(scores / roots[owners] / roots[found.others])


def _less_crowds(found: Candidates, owners: Ints, scores: Floats) -> Floats:
    """Discount hubs, which are near to many and so would be on every list.

    The discounts depend on one another, as in Sinkhorn's scaling: an item that has found its own close match
    is discounted, and then crowds the others less.
    """
    size = len(found.starts) - 1
    pulls = sparse.csr_array((np.exp(scores / _CROWD_WIDTH), found.others, found.starts), (size, size))
    scales = np.ones(size)
    for _ in range(8):  # Half steps, because whole ones overshoot and swing.
        scales = np.sqrt(scales / (pulls @ scales + 1))
    discounts = CROWD_WEIGHT * _CROWD_WIDTH * np.log(scales)
    return np.asarray(scores + discounts[owners] + discounts[found.others])
