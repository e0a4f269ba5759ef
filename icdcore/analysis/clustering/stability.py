"""How far to trust clusters: whether they come back when the data is drawn again."""

from dataclasses import replace

import numpy as np

from icdcore.analysis.clustering.clusters import Clusters, suggested_numbers
from icdcore.analysis.clustering.pattern import NO_PATTERN
from icdcore.analysis.clustering.trees import tree
from icdcore.common.arrays import Floats, Ints
from icdcore.common.errors import pluralise, require_whole
from icdcore.common.progress import Progress, report, subtask
from icdcore.measures import fit
from icdcore.measures.matrix import Distances
from icdcore.measures.model import frequent_with
from icdcore.table import Table

STABLE, DISSOLVED = 0.75, 0.5  # Hennig (2007).
# The work is bounded by a smaller context, and on a large table by fewer draws.
_ONES_IN_ALL_DRAWS = 6_000_000


def stability(
    table: Table,
    result: Distances,
    clusters: Clusters,
    *,
    resamples: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Floats:
    """For each cluster, its mean Jaccard similarity to its best match when the customers are drawn again.

    Without customers the rows are drawn. `resamples` is 20, and down to 5 on a large table.
    """
    probes = result.parameters.get("probes")
    table = table.take_items(frequent_with(table, table.positions([*result.items, *(probes or ())])))
    if resamples is None:
        resamples = int(np.clip(_ONES_IN_ALL_DRAWS // table.matrix.nnz, 5, 20))
    require_whole("resamples", resamples, 1)
    random, sizes = np.random.default_rng(seed), clusters.sizes
    scores = np.zeros(len(sizes))
    for number in range(resamples):
        part = subtask(progress, number, resamples, f"Resample {number + 1} of {resamples}")
        report(part, 0, "")
        drawn = _drawn_again(table, random)
        left, parameters = set(drawn.items), dict(result.parameters)
        items = [name for name in result.items if name in left]
        if probes is not None:
            parameters["probes"] = [name for name in probes if name in left]
        if len(items) < 2 or parameters.get("probes") == []:
            continue  # Nothing can be found again in this draw, which counts as 0.
        again = fit(drawn, result.measure, progress=subtask(part, 0, 2), **parameters)
        after = _cut_like(clusters, again.distances(items, subtask(part, 1, 2)))
        counts = np.zeros((len(sizes) + 1, after.max() + 2))  # The last line and column are for no cluster.
        np.add.at(counts, (clusters.numbers[result.locate(items)], after), 1)
        both = counts[:-1, :-1]
        scores += (both / (sizes[:, None] + counts[:, :-1].sum(axis=0) - both)).max(axis=1)
    return scores / resamples


def stability_word(score: float) -> str:
    return "stable" if score > STABLE else "dissolves" if score < DISSOLVED else "shifts"


def stability_sentence(clusters: Clusters, scores: Floats) -> str:
    """An item on its own is no cluster, and is not counted."""
    if not clusters.patterned:
        return f"There is nothing to be stable: {NO_PATTERN}."
    words = [stability_word(s) for s, names in zip(scores, clusters.members, strict=True) if len(names) > 1]
    if clusters.sizes.max(initial=0) == len(clusters.numbers) or not words:
        return "There are no clusters to test."
    model = clusters.result.fitted
    drawn = "customers" if model and model.table.customers is not None else "rows"
    stable = words.count("stable")
    said = f"{stable:,} of {pluralise(len(words), 'cluster')} {'is' if stable == 1 else 'are'} stable"
    others = {verb: words.count(verb) for verb in ("shifts", "dissolves") if verb in words}
    rest = " and ".join(f"{count:,} {verb if count == 1 else verb[:-1]}" for verb, count in others.items())
    return f"When the {drawn} are drawn again, {said}{rest and ', '}{rest}."


def _cut_like(clusters: Clusters, result: Distances) -> Ints:
    """By the same rule. A draw's outliers would use up a given count of clusters, so they are extra."""
    of, sizes = tree(result, clusters.tree.linkage, optimal_order=False), clusters.sizes
    if clusters.height is None:
        return suggested_numbers(result, of, clusters.smallest)
    least = max(int(sizes.min(initial=len(clusters.numbers), where=sizes > 1)) // 2, 2)
    return of.numbers_at(min(of.height_for(len(sizes)), of.height_for(int((sizes >= least).sum()), least)))


def _drawn_again(table: Table, random: np.random.Generator) -> Table:
    """A customer who is drawn twice counts as two."""
    whose = np.arange(table.row_count) if table.customers is None else table.customers
    people = int(whose.max()) + 1
    copies = np.bincount(random.integers(people, size=people), minlength=people)[whose]
    rows = np.repeat(np.arange(table.row_count), copies)
    drawn = table.take_rows(rows)
    if table.customers is None:
        return drawn
    copy = np.arange(len(rows)) - (copies.cumsum() - copies)[rows]
    return replace(drawn, row_data=drawn.row_data.assign(customer=whose[rows] + people * copy))
