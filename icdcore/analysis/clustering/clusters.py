"""Cutting a tree into clusters, and naming them."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from icdcore.analysis.clustering.modularity import best_branches, links_among, modularities
from icdcore.analysis.clustering.outline import Branch, order_of_choice, outline, paths
from icdcore.analysis.clustering.pattern import NO_PATTERN, patterned_items
from icdcore.analysis.clustering.traits import Traits
from icdcore.analysis.clustering.trees import Tree, require_same
from icdcore.common.arrays import Ints
from icdcore.common.display import Plottable
from icdcore.common.errors import InputError, pluralise, require_type, require_whole
from icdcore.groups import Groups
from icdcore.measures.matrix import Distances

UNCLUSTERED = "In no cluster"
# As a share of an average item's links. Without it, items that are like nothing would pad some cluster.
_PRICE_OF_A_PLACE = 0.05


@dataclass(frozen=True, eq=False, repr=False)
class Clusters(Plottable):
    result: Distances
    tree: Tree
    numbers: Ints  # Each item's cluster, counted from 0 along the tree's leaves, or −1 for none.
    height: float | None  # None for the suggested cut, whose clusters end at different heights.
    smallest: int
    notes: list[str]

    @cached_property
    def members(self) -> list[list[str]]:
        """Of each cluster, most typical first: least mean distance to the rest."""
        return _members(self.result, self.numbers)

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.numbers[self.numbers >= 0])

    @cached_property
    def unclustered(self) -> list[str]:
        """The items in no cluster, in the tree's order."""
        return [self.tree.items[item] for item in self.tree.order if self.numbers[item] < 0]

    @cached_property
    def subclusters(self) -> list[list[list[str]]]:
        """Of each cluster, from a finer cut: as many subclusters to a cluster as items to a subcluster."""
        count = round((len(self.sizes) * self.sizes.sum()) ** 0.5) + len(self.unclustered)
        finer = self.tree.numbers_at(self.tree.height_for(count))[self.tree.order]
        along = self.numbers[self.tree.order]
        numbers = np.zeros_like(along)
        numbers[self.tree.order[1:]] = np.cumsum((np.diff(finer) != 0) | (np.diff(along) != 0))
        parts: list[list[list[str]]] = [[] for _ in self.members]
        for names in _members(self.result, numbers):
            if (number := self.numbers[self.result.position(names[0])]) >= 0:
                parts[number].append(names)
        return parts

    @cached_property
    def patterned(self) -> bool:
        """False if the items show nothing beyond chance, so that no cut of their tree means anything."""
        return patterned_items(self.result)

    @cached_property
    def outline(self) -> list[Branch]:
        """The clusters under the splits above them, each named by what its items have in common."""
        items, columns, levels = self.result.items, pd.DataFrame(), tuple[str, ...]()
        if model := self.result.fitted:
            columns, levels = model.table.item_data.iloc[self.result.positions], model.table.levels
        return outline(self.tree, self.numbers, Traits(items, columns.reset_index(drop=True), levels))

    @cached_property
    def best_known(self) -> list[list[str]]:
        """Each cluster's items, the most frequent first."""
        if not (model := self.result.fitted):
            return self.members
        counts = dict(zip(self.result.items, model.table.counts[self.result.positions], strict=True))
        return [sorted(names, key=lambda name: -counts[name]) for names in self.members]

    def title(self, branch: Branch) -> str:
        """A cluster's is the end of its name."""
        if branch.cluster is None:
            return self._plain_title(branch)
        return self.names[branch.cluster].removeprefix(self._named[branch.cluster][0])

    @cached_property
    def names(self) -> list[str]:
        """Of each cluster, all different: its own name, after those of the splits above it."""
        return told_apart([above + own for above, own in self._named], self.sizes)

    @cached_property
    def _named(self) -> list[tuple[str, str]]:
        """Of each cluster, the titles above it and its own. A single item needs only its own."""
        ways = sorted(paths(self.outline), key=lambda way: way[-1].cluster or 0)
        return [
            ("".join(f"{self._plain_title(b)} › " for b in above if own.size > 1), self._plain_title(own))
            for *above, own in ways
        ]

    def _plain_title(self, branch: Branch) -> str:
        """Where a cluster's items have nothing in common, the best known of them stand for it."""
        return branch.name.title if branch.name else by_example(self.best_known[branch.cluster or 0])

    @property
    def sentence(self) -> str:
        count = len(self.numbers)
        whole = self.sizes.max(initial=0) == count
        if not self.patterned:
            cut_anyway = "" if whole else " Any tree can be cut, but this cut means nothing."
            return f"No clusters: {NO_PATTERN}.{cut_anyway}"
        items, several = pluralise(count, "item"), self.sizes[self.sizes > 1]
        if whole or not len(several):
            return f"The {items} are " + ("left as one cluster." if whole else "in no cluster.")
        said = f"The {items} form {pluralise(len(several), 'cluster')}"
        said += f", with {alone:,} left over." if (alone := count - several.sum()) else "."
        order = order_of_choice(self.outline)
        if len(order) > 1:
            return f"{said} They divide first by {order[0]}, and then by {order[1]}."
        return f"{said} They divide mainly by {order[0]}." if order else said

    @cached_property
    def silhouette(self) -> float:
        """Of the items in clusters. NaN for one cluster, or for as many as there are items."""
        from sklearn.metrics import silhouette_score

        if not 1 < len(self.sizes) < self.sizes.sum():
            return float("nan")
        inside = np.flatnonzero(self.numbers >= 0)
        values = self.result.values[np.ix_(inside, inside)]
        return float(silhouette_score(values, self.numbers[inside], metric="precomputed"))

    def agreement(self, groups: Groups) -> float:
        """The adjusted Rand index with the items' main groups: 1 for a match, about 0 by chance."""
        from sklearn.metrics import adjusted_rand_score

        codes, _ = pd.factorize(np.array(groups.main(self.tree.items), object))
        known = codes >= 0
        numbers = np.where(self.numbers < 0, -1 - np.arange(len(codes)), self.numbers)  # Each on its own.
        return float(adjusted_rand_score(numbers[known], codes[known]) if known.sum() > 1 else "nan")

    def to_frame(self) -> pd.DataFrame:
        """A line an item, under its cluster and its subcluster, which is called after its typical item.

        The items in no cluster come last, with the number 0.
        """
        lines = [
            (number + 1, self.members[number][0], names[0], item, self.names[number])
            for number, parts in enumerate(self.subclusters)
            for names in parts
            for item in names
        ]
        lines += [(0, item, item, item, UNCLUSTERED) for item in self.unclustered]
        frame = pd.DataFrame(lines, columns=["cluster", "typical item", "subcluster", "item", "cluster name"])
        frame.insert(4, "id", self.result.ids[self.result.locate(frame["item"])])
        return frame

    def _preview(self) -> pd.DataFrame:
        index = pd.RangeIndex(1, len(self.names) + 1, name="cluster")
        return pd.DataFrame({"name": self.names, "items": self.sizes}, index)


def cut(
    result: Distances,
    of: Tree,
    count: int | None = None,
    height: float | None = None,
    smallest: int | None = None,
) -> Clusters:
    """Cut into `count` clusters or at `height`; with neither, into the branches with the best modularity.

    A part with fewer than `smallest` items is no cluster. With a count or a height, that is 1 unless given.
    """
    require_type("result", result, Distances, "Give the distances first, and then their tree.")
    require_same(result.items, of.items)
    if count is not None and height is not None:
        raise InputError("Give a count or a height, not both.")
    if smallest is None:
        smallest = usual_smallest(len(result)) if count is None and height is None else 1
    require_whole("smallest", smallest, 1)
    if smallest > len(result):
        raise InputError(f"smallest is {smallest:,}, but there are only {len(result):,} items.")
    if count is not None:
        require_whole("count", count, 1)
        if count > len(result):
            raise InputError(f"count is {count:,}, but there are only {len(result):,} items.")
        height = of.height_for(count, smallest)
    elif height is None:
        whole = np.zeros(len(result), int)
        numbers = suggested_numbers(result, of, smallest) if patterned_items(result) else whole
        return Clusters(result, of, numbers, None, smallest, [])
    elif not height >= 0:
        raise InputError(f"height is {height!r}. Give a distance of 0 or more.")
    numbers, notes = of.numbers_at(height, smallest), []
    if count is not None and numbers.max() + 1 != count:
        made = pluralise(int(numbers.max()) + 1, "cluster")
        why = f"Merges tie at height {height:.4g}" if smallest == 1 else f"A cluster needs {smallest} items"
        notes.append(f"{why}, so no cut gives {count}. This one made {made}.")
    return Clusters(result, of, numbers, max(height, 0), smallest, notes)


def usual_smallest(item_count: int) -> int:
    """Among many items, pairs would crowd out the clusters that matter."""
    return 3 if item_count >= 100 else 2


def suggested_numbers(result: Distances, of: Tree, smallest: int) -> Ints:
    worth = modularities(of, *links_among(result)) - _PRICE_OF_A_PLACE * of.sizes / len(result)
    return best_branches(of, worth * (of.sizes >= smallest))


def by_example(names: list[str]) -> str:
    """`Coke, Chips, Pepsi…`, with fewer where the names are long, and without their brands and sizes."""
    kinds = list(dict.fromkeys(name.partition(" · ")[0] for name in names[:10])) if len(names) > 1 else names
    shown = kinds[: max(1, int((np.cumsum([len(kind) + 2 for kind in kinds[:3]]) <= 64).sum()))]
    return ", ".join(shown) + ("…" if len(shown) < len(names) else "")


def told_apart(names: list[str], sizes: Ints) -> list[str]:
    """Of clusters with one name, the smaller are numbered: `Tea`, `Tea (2)`."""
    distinct, uses = list(names), Counter[str]()
    for cluster in np.argsort(-sizes, kind="stable"):
        uses[name := names[cluster]] += 1
        distinct[cluster] = name if uses[name] == 1 else f"{name} ({uses[name]})"
    return distinct


def _members(result: Distances, numbers: Ints) -> list[list[str]]:
    members: list[list[str]] = [[] for _ in range(numbers.max() + 1)]
    sums = [
        round(float(row[numbers == own].sum()), 12) for row, own in zip(result.values, numbers, strict=True)
    ]
    for _, name, number in sorted(zip(sums, result.items, numbers, strict=True)):
        if number >= 0:
            members[number].append(name)
    return members
