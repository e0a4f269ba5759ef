"""How measures, or settings of one, differ on who an item's neighbours are.

Neighbours come from the whole table, also where a result holds only some of its items.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from icdcore.analysis.pairs.context import name_some
from icdcore.common.arrays import Floats, Ints
from icdcore.common.errors import InputError, require_whole
from icdcore.common.progress import Progress, subtask
from icdcore.common.ranks import spearman
from icdcore.measures import MEASURES
from icdcore.measures.matrix import Distances
from icdcore.measures.model import Model, model_of
from icdcore.measures.nearest import WEAK, Neighbours

DEEPEST = 1000  # Without a matrix of every item, ranks are counted this far.
Fitted = Distances | Model


def neighbour_table(results: Sequence[Fitted], item: object, count: int = 10) -> pd.DataFrame:
    """One line for each measure and rank: `measure`, `rank`, `item`, `distance`."""
    lists = {result.measure: _neighbours(result, item, count) for result in results}
    return pd.concat(lists, names=["measure"]).reset_index()


def ranks_from(result: Fitted, item: object) -> pd.Series[int]:
    """The rank of the other items by name, nearest first."""
    near = _neighbours(result, item, len(_all_items(result)) if _is_whole(result) else DEEPEST)
    return pd.Series(near.index, near["item"].tolist())


def rank_moves(results: Sequence[Fitted], item: object, count: int = 8) -> pd.DataFrame:
    """The rank under every measure of each item that any measure puts among the `count` nearest.

    `DEEPEST + 1` stands for any rank that was not counted.
    """
    _require_one_table(results)
    ranks = pd.DataFrame({result.measure: ranks_from(result, item) for result in results})
    ranks = ranks.fillna(DEEPEST + 1).astype(int)
    best = ranks.min(axis=1)
    return ranks.loc[best[best <= count].sort_index().sort_values(kind="stable").index]


def first_choices(lists: Sequence[Neighbours]) -> str:
    """A sentence on which item each measure puts nearest to the same item."""
    voters: dict[str, list[str]] = {}
    for near in lists:
        if near.positions[0, 0] >= 0 and near.confidence[0, 0] != WEAK:
            voters.setdefault(near.table.items[near.positions[0, 0]], []).append(MEASURES[near.measure].title)
    if not voters:
        return "No measure's first choice is nearer than chance could make it."
    name, titles = max(reversed(voters.items()), key=lambda vote: len(vote[1]))
    if len(titles) == 1 < len(voters):
        return "The measures differ on which item is nearest."
    if len(titles) == len(lists) > 1:
        return f"Every measure puts {name} first."
    return f"{name_some(titles, 200, len(titles))} put{'s' * (len(titles) == 1)} {name} first."


def common_neighbours(result: Distances, item: str, counts: Ints) -> list[str]:
    """The more frequent half of the other items, nearest first: examples whose distance is not noise."""
    nearest = result.nearest(result.position(item))
    return [result.items[i] for i in nearest[counts[nearest] >= np.median(counts[nearest])]]


def disputed_items(
    results: Sequence[Distances],
    counts: Ints,
    rare_below: int = 1,
    neighbours: int = 5,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """The results' items, by how few of their nearest neighbours the measures share. Rare items come last.

    `counts` is the table's.
    """
    _require_same_items(results)
    if len(results) < 2:
        raise InputError("It takes two measures to disagree. Add another.")
    first, names = results[0], np.array(_all_items(results[0]), object)
    neighbours = min(neighbours, len(names) - 1)
    nearest = [_nearest(r, neighbours, subtask(progress, n, len(results))) for n, r in enumerate(results)]
    shared = [(a[:, :, None] == b[:, None, :]).sum(axis=(1, 2)) for a, b in combinations(nearest, 2)]
    overlap = np.mean(shared, axis=0) / neighbours
    counts = counts if len(counts) == len(first) else counts[first.positions]
    frame = pd.DataFrame({"item": first.items, "rows": counts, "overlap": overlap})
    for result, positions in zip(results, nearest, strict=True):
        frame[result.measure] = names[positions[:, 0]]
    return frame.iloc[np.lexsort((-counts, overlap, counts < rare_below))].reset_index(drop=True)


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


def _require_one_table(results: Sequence[Fitted]) -> None:
    if not results:
        raise InputError("Give at least one result.")
    for result in results:
        if _all_items(result) != _all_items(results[0]):
            raise InputError(
                f"The {result.measure} result holds other items. Compute it from the same table."
            )


def _is_whole(result: Fitted) -> bool:
    return isinstance(result, Distances) and len(result) == len(_all_items(result))


def _all_items(result: Fitted) -> list[str]:
    if isinstance(result, Distances) and result.fitted is None:
        return result.items
    return model_of(result).table.items


def _neighbours(result: Fitted, item: object, count: int) -> pd.DataFrame:
    require_whole("count", count, 1)
    if isinstance(result, Distances) and _is_whole(result):
        return result.neighbours(item, count)
    near = model_of(result).neighbours([item], count, confidence=False)
    names = [near.table.items[i] for i in near.pairs[1]]
    columns = {"item": names, "distance": near.distances[near.positions >= 0]}
    return pd.DataFrame(columns, pd.RangeIndex(1, len(names) + 1, name="rank"))


def _nearest(result: Distances, count: int, progress: Progress | None) -> Ints:
    """For each of the result's items, as positions in the table."""
    if _is_whole(result):
        return np.asarray(result.positions[result.nearest_of_all(count)])
    return result.model.nearest(result.positions, count, progress=progress).positions
