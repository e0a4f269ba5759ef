"""The whole catalogue as one picture, laid out from each item's nearest neighbours."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from icdcore.analysis.clustering.clusters import Clusters
from icdcore.analysis.clustering.layout import laid_out, placed_around
from icdcore.analysis.clustering.modularity import link_count
from icdcore.analysis.clustering.pattern import NO_PATTERN, patterned
from icdcore.analysis.clustering.regions import Region, divided, region_of, sets_of
from icdcore.analysis.clustering.trees import require_same
from icdcore.common.arrays import Floats, Ints
from icdcore.common.display import Plottable
from icdcore.common.errors import InputError, pluralise
from icdcore.common.progress import Progress, report, subtask
from icdcore.measures.matrix import Distances
from icdcore.measures.model import Model, model_of
from icdcore.table import Table

_MOST_LINKS = 25  # More than clusters need, which keeps related islands side by side.
# Rare items are most of a catalogue, and their chance neighbours would blur its map. So they do not shape it.
_ROWS_TO_SHAPE = 10
_FEWEST_SHAPING, _MOST_SHAPING = 2000, 25_000


@dataclass(frozen=True, eq=False, repr=False)
class CatalogueMap(Plottable):
    table: Table
    points: Floats  # A row an item. Nearness means likeness; the sizes of islands and gaps mean little.
    shaping: Ints  # The items that were laid out. Each of the rarer ones is put by its nearest of these.
    faithfulness: float  # Of those, the share that have their nearest neighbour close by.
    numbers: Ints  # Each item's cluster, or −1.
    names: list[str]  # Of the clusters. Empty if the table shows no pattern.
    regions: list[Region]

    @property
    def sentence(self) -> str:
        if not self.names:
            return f"No clusters: {NO_PATTERN}, so where they lie means nothing."
        clusters = pluralise(int((np.bincount(self.numbers + 1)[1:] > 1).sum()), "cluster")
        whose = (
            "" if len(self.shaping) == len(self.points) else f" of the {len(self.shaping):,} most frequent"
        )
        return (
            f"{pluralise(len(self.points), 'item')} in {clusters}. Items that are alike lie together: "
            f"{self.faithfulness:.0%}{whose} have their nearest neighbour close by."
        )

    def with_clusters(self, clusters: Clusters) -> CatalogueMap:
        """With the clusters of a tree of all the items in place of its own."""
        require_same(clusters.tree.items, self.table.items)
        if not self.names:
            return self
        parts = zip(clusters.names, sets_of(clusters.numbers), strict=True)
        regions = [region_of(name, self.points, inside) for name, inside in parts if len(inside) > 1]
        return replace(self, numbers=clusters.numbers, names=clusters.names, regions=regions)

    def to_frame(self) -> pd.DataFrame:
        """An item in no cluster has the number 0."""
        x, y = self.points.T
        names = pd.array([*self.names, ""], dtype="str")[self.numbers]
        places = {"item": self.table.items, "id": self.table.ids, "x": x, "y": y}
        return pd.DataFrame(places | {"cluster": self.numbers + 1, "cluster name": names})


def catalogue_map(model: Model | Distances, progress: Progress | None = None) -> CatalogueMap:
    """Every item of the model's table, with no items × items array. The same model gives the same map."""
    model = model_of(model)
    table, everyone = model.table, np.arange(len(model.table.items))
    if len(everyone) < 2:
        raise InputError(f"A map needs 2 items, and the table has {len(everyone)}.")
    wanted = np.clip(np.count_nonzero(table.counts >= _ROWS_TO_SHAPE), _FEWEST_SHAPING, _MOST_SHAPING)
    shaping = np.sort(table.most_frequent(everyone, int(wanted)))
    count = len(shaping)
    found = model.nearest(count=min(int(1.5 * count**0.5), _MOST_LINKS), progress=subtask(progress, 0, 3))
    nearest, hosts = _among(shaping, found.positions)
    points = laid_out(nearest, progress and (lambda done, text: progress(1 / 3 + 0.5 * done, text)))
    report(progress, 0.85, "Naming the regions")
    around = KDTree(points).query(points, 1 + max(link_count(count), count // 1000))[1]
    faithfulness = float((around == nearest[:, :1]).any(axis=1).mean())
    everywhere = placed_around(points, hosts)
    everywhere[shaping] = points
    if not patterned(table, everyone):
        return CatalogueMap(table, everywhere, shaping, faithfulness, np.full(len(hosts), -1), [], [])
    numbers, names, regions = divided(table.take_items(shaping), points, nearest)
    regions = [replace(region, items=shaping[region.items]) for region in regions]
    return CatalogueMap(
        table, everywhere, shaping, faithfulness, np.append(numbers, -1)[hosts], names, regions
    )


def _among(shaping: Ints, nearest: Ints) -> tuple[Ints, Ints]:
    """Numbered among the `shaping` items: their own nearest, and the one that each item is put by, or −1."""
    numbers = np.full(len(nearest) + 1, -1)
    numbers[shaping] = np.arange(len(shaping))

    def known_first(lists: Ints) -> Ints:
        return np.take_along_axis(lists, np.argsort(lists < 0, axis=1, kind="stable"), axis=1)

    own = known_first(numbers[nearest[shaping]])
    for _ in range(2):  # An item with only rare neighbours follows one of those.
        unplaced = np.flatnonzero(numbers[:-1] < 0)
        numbers[unplaced] = known_first(numbers[nearest[unplaced]])[:, 0]
    return own, numbers[:-1]
