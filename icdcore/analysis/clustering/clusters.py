"""Cutting a tree into clusters, and how far to trust them."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.cluster import hierarchy

from icdcore.analysis.clustering.trees import Tree, tree
from icdcore.common.arrays import Floats, Ints
from icdcore.common.errors import InputError, pluralise, require_type, require_whole
from icdcore.common.progress import Progress, report, subtask
from icdcore.groups import Groups
from icdcore.measures import distances
from icdcore.measures.matrix import Distances
from icdcore.table import Table

_TIE = 1e-12
_MOST_SUGGESTED = 30


@dataclass(frozen=True, eq=False)
class Clusters:
    tree: Tree
    numbers: Ints  # Each item's cluster, counted from 0 along the tree's leaves.
    members: list[list[str]]  # Of each cluster, most typical first: least mean distance to the rest.
    subclusters: list[list[list[str]]]  # Of each cluster, from a finer cut of the same tree.
    height: float
    silhouette: float  # NaN for one cluster, or for as many as there are items.
    notes: list[str]

    @property
    def typical_items(self) -> list[str]:
        """For each item, that of its cluster."""
        return [self.members[number][0] for number in self.numbers]

    def to_frame(self) -> pd.DataFrame:
        """The hierarchy: each item under its cluster and subcluster, named by their typical items."""
        lines = [
            (number + 1, self.members[number][0], names[0], item)
            for number, parts in enumerate(self.subclusters)
            for names in parts
            for item in names
        ]
        return pd.DataFrame(lines, columns=["cluster", "typical item", "subcluster", "item"])

    def agreement(self, groups: Groups) -> float:
        """The adjusted Rand index with the items' main groups: 1 for a match, about 0 by chance."""
        codes, _ = pd.factorize(np.array(groups.main(self.tree.items), object))
        known = codes >= 0
        if known.sum() < 2:
            return float("nan")
        cells = _crosstab(self.numbers[known], codes[known])
        both, ours, theirs, every = (
            float((n * (n - 1)).sum()) for n in (cells, cells.sum(axis=1), cells.sum(axis=0), cells.sum())
        )
        chance = ours * theirs / every
        room = (ours + theirs) / 2 - chance
        return (both - chance) / room if room else 1.0


def cut(result: Distances, of: Tree, count: int | None = None, height: float | None = None) -> Clusters:
    """Cut into `count` clusters or at `height`; with neither, into the count with the best silhouette."""
    require_type("result", result, Distances, "Give the distances first, and then their tree.")
    result.require_from(of.items)
    if count is not None and height is not None:
        raise InputError("Give a count or a height, not both.")
    if height is None:
        count = suggest_count(of, silhouettes(result, of)) if count is None else count
        require_whole("count", count, 1)
        if count > len(result):
            raise InputError(f"count is {count:,}, but there are only {len(result):,} items.")
        height = of.height_for(count)
    elif not height >= 0:
        raise InputError(f"height is {height!r}. Give a distance of 0 or more.")
    numbers = _numbers(of, height)
    sums = _sums_by_cluster(result.values, numbers)
    members = _members(result, numbers, sums)
    # As many subclusters to a cluster as items to a subcluster.
    finer = _numbers(of, min(of.height_for(round((len(members) * len(result)) ** 0.5)), height))
    subclusters: list[list[list[str]]] = [[] for _ in members]
    for names in _members(result, finer, _sums_by_cluster(result.values, finer)):
        subclusters[numbers[result.position(names[0])]].append(names)
    notes = []
    if count is not None and len(members) != count:
        made = pluralise(len(members), "cluster")
        notes.append(f"Merges tie at height {height:.4g}, so no cut gives {count}. This one made {made}.")
    return Clusters(of, numbers, members, subclusters, max(height, 0), _silhouette(sums, numbers), notes)


def silhouettes(result: Distances, of: Tree) -> dict[int, float]:
    """The mean silhouette of every cut into 2 to 30 clusters."""
    counts = range(min(_MOST_SUGGESTED, len(result) - 1), 1, -1)
    cuts = [_numbers(of, of.height_for(count)) for count in counts]
    if not cuts:
        return {}
    # Every coarser cut adds up the columns of the finest, so the matrix is read once.
    finest = _sums_by_cluster(result.values, cuts[0])
    samples = np.unique(cuts[0], return_index=True)[1]
    scores = {int(n.max()) + 1: _silhouette(_sums_by_cluster(finest, n[samples]), n) for n in cuts}
    return {count: score for count, score in sorted(scores.items()) if count > 1}


def suggest_count(of: Tree, scores: Mapping[int, float]) -> int:
    """The best of the `silhouettes`. A cut that only peels off a few outliers scores well, but comes last."""

    def merit(count: int) -> tuple[bool, float]:
        largest = int(np.bincount(_numbers(of, of.height_for(count))).max())
        return largest <= 0.8 * len(of.items), scores[count]

    return max(scores, key=merit, default=1)


def stability(
    table: Table,
    result: Distances,
    clusters: Clusters,
    *,
    resamples: int = 20,
    seed: int = 0,
    progress: Progress | None = None,
) -> Floats:
    """For each cluster, its mean Jaccard similarity to its best match when the rows are drawn again.

    Above about 0.75 a cluster is stable, and below 0.5 it dissolves (Hennig, 2007).
    """
    require_whole("resamples", resamples, 1)
    random = np.random.default_rng(seed)
    count = len(clusters.members)
    scores = np.zeros(count)
    sizes = np.bincount(clusters.numbers)
    for number in range(resamples):
        part = subtask(progress, number, resamples, f"Resample {number + 1} of {resamples}")
        report(part, 0, "")
        drawn = table.take_rows(np.sort(random.integers(table.row_count, size=table.row_count)))
        parameters = dict(result.parameters)
        if parameters.get("probes") is not None:
            parameters["probes"] = [name for name in parameters["probes"] if name in drawn.items]
        if len(drawn.items) < 2 or parameters.get("probes") == []:
            continue  # Nothing can be found again in this draw, which counts as 0.
        again = distances(drawn, result.measure, progress=part, **parameters)
        redone = tree(again, clusters.tree.linkage, optimal_order=False)
        numbers = _numbers(redone, redone.height_for(min(count, len(again))))
        both = _crosstab(clusters.numbers[table.positions(drawn.items)], numbers, count)
        scores += (both / (sizes[:, None] + both.sum(axis=0) - both)).max(axis=1)
    return scores / resamples


def _numbers(of: Tree, height: float) -> Ints:
    numbers = np.empty(len(of.items), np.int64)
    if height < 0:
        numbers[of.order] = np.arange(len(numbers))
    else:
        along_leaves = hierarchy.fcluster(of.merges, height + _TIE, "distance")[of.order]
        numbers[of.order] = np.cumsum(np.diff(along_leaves, prepend=along_leaves[0]) != 0)
    return numbers


def _members(result: Distances, numbers: Ints, sums: Floats) -> list[list[str]]:
    own = sums[np.arange(len(numbers)), numbers].round(12)
    members: list[list[str]] = [[] for _ in range(numbers.max() + 1)]
    for _, name, number in sorted(zip(own, result.items, numbers, strict=True)):
        members[number].append(name)
    return members


def _sums_by_cluster(values: Floats, numbers: Ints) -> Floats:
    """Add up the columns that have the same number."""
    order = np.argsort(numbers, kind="stable")
    starts = np.flatnonzero(np.diff(numbers[order], prepend=-1))
    bands = (values[top : top + 256, order] for top in range(0, len(values), 256))
    return np.vstack([np.add.reduceat(band, starts, axis=1) for band in bands])


def _silhouette(sums: Floats, numbers: Ints) -> float:
    sizes = np.bincount(numbers)
    if not 1 < len(sizes) < len(numbers):
        return float("nan")
    own = np.arange(len(numbers)), numbers
    within = sums[own] / np.maximum(sizes[numbers] - 1, 1)
    means = sums / sizes
    means[own] = np.inf
    nearest = means.min(axis=1)
    scores = (nearest - within) / np.maximum(np.maximum(nearest, within), 1e-300)
    return float(np.where(sizes[numbers] > 1, scores, 0).mean())


def _crosstab(first: Ints, second: Ints, rows: int | None = None) -> Floats:
    shape = rows or int(first.max()) + 1, int(second.max()) + 1
    return np.asarray(sparse.coo_array((np.ones(len(first)), (first, second)), shape=shape).toarray())
