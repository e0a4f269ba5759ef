"""A map's clusters and its named regions, which are cuts of one tree."""

from dataclasses import dataclass

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist, squareform

from icdcore.analysis.clustering.clusters import by_example, told_apart
from icdcore.analysis.clustering.layout import links_between
from icdcore.analysis.clustering.modularity import best_branches, link_count, modularities
from icdcore.analysis.clustering.traits import Traits
from icdcore.analysis.clustering.trees import Tree
from icdcore.common.arrays import Floats, Ints
from icdcore.table import Table

_MOST_PATCHES = 2000  # Past this, the tree is one of small patches of the map, not of items.
_FIRST_REGIONS, _SMALLEST_REGION = 12, 6
_LONGEST_NAME = 40  # Of several terms. The map would cut a longer one.


@dataclass(frozen=True, eq=False)
class Region:
    """A named part of the map. The larger are for a view from afar, and hold the smaller."""

    name: str
    x: float
    y: float
    items: Ints
    radius: float  # Most of its items lie within this.


def divided(table: Table, points: Floats, nearest: Ints) -> tuple[Ints, list[str], list[Region]]:
    """Each item's cluster, the clusters' names, and the regions, largest first."""
    joined, patches = _tree_of_patches(points, nearest)
    traits = Traits(table.items, table.item_data, table.levels)

    def cut_into(count: int) -> Ints:
        return joined.numbers_at(joined.height_for(count))[patches]

    items, ranks = np.nonzero(nearest[:, : link_count(len(points))] >= 0)
    links = patches[items], patches[nearest[items, ranks]], np.ones(len(items))
    numbers = best_branches(joined, modularities(joined, *links))[patches]
    clusters = sets_of(numbers)
    known = [[table.items[i] for i in table.most_frequent(inside, 10)] for inside in clusters]
    found = [traits.name(inside, tries=len(clusters)) for inside in clusters]
    # Best sellers say little about a large cluster: any may hold milk and bananas.
    names = [
        name.title if name else by_example(traits.leading(inside, len(clusters)) or some)
        for name, inside, some in zip(found, clusters, known, strict=True)
    ]
    regions: dict[tuple[int, int], Region] = {}
    count = _FIRST_REGIONS
    while count <= min(len(points) / _SMALLEST_REGION, len(joined.items) / 2):
        for inside in sets_of(cut_into(count)):
            key = int(inside[0]), len(inside)
            name = key not in regions and traits.name(inside, tries=count, terms=2)
            if name and len(name.text) > _LONGEST_NAME:
                name = traits.name(inside, tries=count, terms=1)
            if name and name.share >= 0.5 and len(inside) >= _SMALLEST_REGION:
                regions[key] = region_of(name.text, points, inside)
        count *= 2
    for name, inside in zip(found, clusters, strict=True):
        if name and len(name.text) <= _LONGEST_NAME:
            regions.setdefault((int(inside[0]), len(inside)), region_of(name.text, points, inside))
    by_size = sorted(regions.values(), key=lambda region: -len(region.items))
    return numbers, told_apart(names, np.bincount(numbers + 1)[1:]), by_size


def sets_of(numbers: Ints) -> list[Ints]:
    """The items with each number from 0."""
    return [*np.split(np.argsort(numbers, kind="stable"), np.bincount(numbers + 1).cumsum())[1:-1]]


def region_of(name: str, points: Floats, inside: Ints) -> Region:
    x, y = centre = np.median(points[inside], axis=0)
    radius = np.quantile(np.linalg.norm(points[inside] - centre, axis=1), 0.8)
    return Region(name, float(x), float(y), inside, float(radius))


def _tree_of_patches(points: Floats, nearest: Ints) -> tuple[Tree, Ints]:
    """Patches join by how densely they are linked, and then by their distance. Also each item's patch."""
    seeds = points[np.random.default_rng(0).permutation(len(points))[:_MOST_PATCHES]]
    used, patches = np.unique(KDTree(seeds).query(points)[1], return_inverse=True)
    links = links_between(nearest, patches).toarray()
    degrees = np.maximum(links.sum(axis=0), 1e-9)
    density, apart = squareform(links / degrees / degrees[:, None], checks=False), pdist(seeds[used])
    merges = hierarchy.linkage(1 - density / density.max() + 1e-7 * apart / apart.max(), "average")
    return Tree(merges, list(map(str, used)), "", "average"), patches
