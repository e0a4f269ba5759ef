"""The whole catalogue as one picture, laid out by t-SNE from each item's nearest neighbours."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist, squareform

from icdcore.analysis.clustering.clusters import Clusters, by_example, told_apart
from icdcore.analysis.clustering.modularity import best_count, link_count, modularities
from icdcore.analysis.clustering.pattern import NO_PATTERN, most_frequent, patterned
from icdcore.analysis.clustering.traits import Traits
from icdcore.analysis.clustering.trees import Tree, require_same
from icdcore.common.arrays import Floats, Ints
from icdcore.common.display import Plottable
from icdcore.common.errors import InputError, pluralise, require_type
from icdcore.common.progress import Progress, report, subtask
from icdcore.compiled.threads import CORES
from icdcore.measures.model import Model
from icdcore.table import Table

_MOST_PATCHES = 2000  # Past this, the tree of regions is one of small patches of the map, not of items.
_MOST_LINKS = 25
_WIDTH = 1.35  # Of the height, at least.
_STEPS_TOGETHER, _STEPS_APART = 100, 200
_PULL = 0.72  # Weaker than t-SNE's usual 1, which leaves no room for names within an island.
_FIRST_REGIONS, _SMALLEST_REGION = 12, 6


@dataclass(frozen=True, eq=False)
class Region:
    """A named part of the map. The larger are for a view from afar, and hold the smaller."""

    name: str
    x: float
    y: float
    items: Ints
    radius: float  # Most of its items lie within this.


@dataclass(frozen=True, eq=False, repr=False)
class CatalogueMap(Plottable):
    table: Table
    points: Floats  # A row an item. Nearness means likeness; the sizes of islands and gaps mean little.
    numbers: Ints  # Each item's cluster.
    names: list[str]  # Of the clusters. Empty if the table shows no pattern.
    regions: list[Region]
    faithfulness: float  # The share of items that have their nearest neighbour among those around them.

    @property
    def sentence(self) -> str:
        if not self.names:
            return f"No clusters: {NO_PATTERN}, so where they lie means nothing."
        clusters = pluralise(int((np.bincount(self.numbers) > 1).sum()), "cluster")
        return (
            f"{pluralise(len(self.points), 'item')} in {clusters}. Items that are alike lie together: "
            f"{self.faithfulness:.0%} have their nearest neighbour close by."
        )

    def with_clusters(self, clusters: Clusters) -> "CatalogueMap":
        """With the clusters of a tree of all the items in place of its own."""
        require_same(clusters.tree.items, self.table.items)
        if not self.names:
            return self
        parts = zip(clusters.names, _sets(clusters.numbers), strict=True)
        regions = [_region(name, self.points, inside) for name, inside in parts if len(inside) > 1]
        return replace(self, numbers=clusters.numbers, names=clusters.names, regions=regions)

    def to_frame(self) -> pd.DataFrame:
        x, y = self.points.T
        names = pd.array(self.names or [""], dtype="str").take(self.numbers)
        places = {"item": self.table.items, "id": self.table.ids, "x": x, "y": y}
        return pd.DataFrame(places | {"cluster": self.numbers + 1, "cluster name": names})


def catalogue_map(model: Model, progress: Progress | None = None) -> CatalogueMap:
    """Every item of the model's table, with no items × items array. The same model gives the same map."""
    require_type("model", model, Model, "Give the result of icdcore.fit.")
    table, count = model.table, len(model.table.items)
    if count < 2:
        raise InputError(f"A map needs 2 items, and the table has {count}.")
    # Further neighbours than clusters need keep related islands side by side.
    links = min(int(1.5 * count**0.5), _MOST_LINKS)
    nearest = model.nearest(count=links, progress=subtask(progress, 0, 3)).positions
    points = _laid_out(nearest, progress and (lambda done, text: progress(1 / 3 + 0.6 * done, text)))
    report(progress, 0.94, "Naming the regions")
    around = KDTree(points).query(points, 1 + min(count - 1, max(link_count(count), count // 1000)))[1]
    faithfulness = float((around == nearest[:, :1]).any(axis=1).mean())
    if not patterned(table, np.arange(count)):
        return CatalogueMap(table, points, np.zeros(count, int), [], [], faithfulness)
    return CatalogueMap(table, points, *_divided(table, points, nearest), faithfulness)


def _links(nearest: Ints, nodes: Ints) -> Any:
    """The graph between the items' `nodes`. Weights go by rank, since each measure has a scale of its own."""
    items, ranks = np.nonzero(nearest >= 0)
    ends, size = (nodes[items], nodes[nearest[items, ranks]]), int(nodes.max()) + 1
    links = sparse.csr_matrix((1 / (ranks + 2.0), ends), (size, size))
    return links + links.T


def _tree_of_patches(points: Floats, nearest: Ints) -> tuple[Tree, Ints]:
    """Patches join by how densely they are linked, and then by their distance. Also each item's patch."""
    seeds = points[np.random.default_rng(0).permutation(len(points))[:_MOST_PATCHES]]
    used, patches = np.unique(KDTree(seeds).query(points)[1], return_inverse=True)
    links = _links(nearest, patches).toarray()
    degrees = links.sum(axis=0)
    density, apart = squareform(links / degrees / degrees[:, None], checks=False), pdist(seeds[used])
    merges = hierarchy.linkage(1 - density / density.max() + 1e-7 * apart / apart.max(), "average")
    return Tree(merges, list(map(str, used)), "", "average"), patches


def _laid_out(nearest: Ints, progress: Progress | None) -> Floats:
    from openTSNE import TSNEEmbedding
    from openTSNE.affinity import PrecomputedAffinities

    count = len(nearest)
    links = _links(nearest, np.arange(count))
    # Noise that is smoothed along the links is a start with the broad shape of the graph.
    random = np.random.default_rng(0)
    start, degrees = random.standard_normal((count, 2)), np.asarray(links.sum(axis=1))
    for _ in range(min(count // 10, 50)):
        start = (start + links @ start) / (1 + degrees)
    start = ((start - start.mean(axis=0)) / start.std() + random.normal(0, 0.01, start.shape)) * 1e-4
    small, done = count < 4000, 0

    def step(*_: Any) -> None:
        nonlocal done
        done += 10
        report(progress, done / (_STEPS_TOGETHER + _STEPS_APART), "Placing the items")

    placed = TSNEEmbedding(
        start,
        PrecomputedAffinities(links),
        negative_gradient_method="bh" if small else "fft",
        ints_in_interval=2,  # A coarser grid takes a quarter of the time, and places items as well.
        n_jobs=1 if small else CORES,
        callbacks=step,
        callbacks_every_iters=10,
    )
    placed.optimize(_STEPS_TOGETHER, exaggeration=6, inplace=True)
    placed.optimize(_STEPS_APART, exaggeration=_PULL, inplace=True)
    points = np.array(placed) - np.mean(placed, axis=0).view(np.ndarray)
    # Screens are wide, so the longest direction goes across, and a round map is stretched.
    turned = points @ np.linalg.svd(points, full_matrices=False).Vh.T
    width, height = np.ptp(turned, axis=0)
    return np.asarray(turned * [max(_WIDTH * height / width, 1), 1])


def _divided(table: Table, points: Floats, nearest: Ints) -> tuple[Ints, list[str], list[Region]]:
    """Clusters and regions are cuts of one tree."""
    joined, patches = _tree_of_patches(points, nearest)
    traits = Traits(table.items, table.item_data, table.levels)

    def cut_into(count: int) -> Ints:
        return joined.numbers_at(joined.height_for(count))[patches]

    best = best_count(modularities(joined, nearest[:, : link_count(len(points))], patches))
    numbers = cut_into(best)
    known = [[table.items[i] for i in most_frequent(table, inside, 4)] for inside in _sets(numbers)]
    found = [traits.name(inside, tries=best) for inside in _sets(numbers)]
    names = [name.title if name else by_example(some) for name, some in zip(found, known, strict=True)]
    regions: dict[tuple[int, int], Region] = {}
    count = _FIRST_REGIONS
    while count <= min(len(points) / _SMALLEST_REGION, len(joined.items) / 2):
        for inside in _sets(cut_into(count)):
            key = int(inside[0]), len(inside)
            name = key not in regions and traits.name(inside, tries=count, terms=2)
            if name and name.share >= 0.5 and len(inside) >= _SMALLEST_REGION:
                regions[key] = _region(name.text, points, inside)
        count *= 2
    for name, inside in zip(found, _sets(numbers), strict=True):
        if name:
            regions.setdefault((int(inside[0]), len(inside)), _region(name.text, points, inside))
    by_size = sorted(regions.values(), key=lambda region: -len(region.items))
    return numbers, told_apart(names, [some[0] for some in known]), by_size


def _sets(numbers: Ints) -> list[Ints]:
    return np.split(np.argsort(numbers, kind="stable"), np.bincount(numbers).cumsum()[:-1])


def _region(name: str, points: Floats, inside: Ints) -> Region:
    x, y = centre = np.median(points[inside], axis=0)
    radius = np.quantile(np.linalg.norm(points[inside] - centre, axis=1), 0.8)
    return Region(name, float(x), float(y), inside, float(radius))
