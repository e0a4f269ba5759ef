"""How measures, or settings of one, differ on who an item's neighbours are."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from icdcore.common.arrays import Flags, Floats, Ints
from icdcore.common.errors import InputError
from icdcore.common.ranks import spearman
from icdcore.measures.matrix import Distances


def neighbour_table(results: Sequence[Distances], item: str, count: int = 10) -> pd.DataFrame:
    """One line for each measure and rank: `measure`, `rank`, `item`, `distance`."""
    lists = {result.measure: result.neighbours(item, count) for result in results}
    return pd.concat(lists, names=["measure"]).reset_index()


def rank_moves(results: Sequence[Distances], item: str, count: int = 8) -> pd.DataFrame:
    """The rank under every measure of each item that any measure puts among the `count` nearest."""
    _require_same_items(results)
    position = results[0].position(item)
    ranks = np.zeros((len(results[0]), len(results)), int)
    for column, result in enumerate(results):
        ranks[result.nearest(position), column] = np.arange(1, len(result))
    best = ranks.min(axis=1)
    shown = [i for i in np.argsort(best, kind="stable") if 0 < best[i] <= count]
    return pd.DataFrame(ranks[shown], [results[0].items[i] for i in shown], [r.measure for r in results])


def common_neighbours(result: Distances, item: str, counts: Ints) -> list[str]:
    """The more frequent half of the other items, nearest first: examples whose distance is not noise."""
    nearest = result.nearest(result.position(item))
    return [result.items[i] for i in nearest[counts[nearest] >= np.median(counts[nearest])]]


def disputed_items(
    results: Sequence[Distances], counts: Ints, rare_below: int = 1, neighbours: int = 5
) -> pd.DataFrame:
    """Items by how few of their nearest neighbours the measures share. Rare items come last."""
    _require_same_items(results)
    if len(results) < 2:
        raise InputError("It takes two measures to disagree. Add another.")
    neighbours = min(neighbours, len(results[0]) - 1)
    nearest = [result.nearest_of_all(neighbours) for result in results]
    shared = [(a[:, :, None] == b[:, None, :]).sum(axis=(1, 2)) for a, b in combinations(nearest, 2)]
    overlap = np.mean(shared, axis=0) / neighbours
    items = np.array(results[0].items, object)
    frame = pd.DataFrame({"item": items, "rows": counts, "overlap": overlap})
    for result, positions in zip(results, nearest, strict=True):
        frame[result.measure] = items[positions[:, 0]]
    rare: Flags = counts < rare_below
    return frame.iloc[np.lexsort((-counts, overlap, rare))].reset_index(drop=True)


@dataclass(frozen=True, eq=False)
class Change:
    """From one result to another."""

    rank_agreement: float  # Spearman's ρ over the distinct pairs.
    gained: list[str]
    lost: list[str]
    difference: Floats  # Of every distance.


def change_between(before: Distances, after: Distances, item: str, count: int = 8) -> Change:
    _require_same_items([before, after])
    old, new = (list(result.neighbours(item, count)["item"]) for result in (before, after))
    agreement = spearman(before.condensed(), after.condensed())
    return Change(
        agreement,
        [name for name in new if name not in old],
        [name for name in old if name not in new],
        after.values - before.values,
    )


def _require_same_items(results: Sequence[Distances]) -> None:
    if not results:
        raise InputError("Give at least one result.")
    for result in results:
        result.require_from(results[0].items)
