"""How good a measure is on this data: does it find planted substitutes, and does it match known groups?"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy import sparse

import icdcore
from icdcore.common.arrays import Floats, Ints
from icdcore.common.errors import InputError, pluralise, require_whole
from icdcore.common.progress import Progress, report, subtask
from icdcore.groups import Groups, GroupsLike
from icdcore.table import Table

if TYPE_CHECKING:
    from icdcore.measures.matrix import Distances

SPLIT_MIN_ROWS = 30
SPLIT_MIN_ITEMS = 4
SPLIT_SHARE = 0.3  # of the items that are frequent enough
TWIN_SHARE = 0.3  # of a split item's occurrences
NEIGHBOURS = 10

Scored = str | Callable[[Table], Floats]
"""A measure's name, or a function from a table to its square array of distances."""


@dataclass(frozen=True)
class Score:
    """From 0 to 1, higher is better. `chance` is what distances drawn at random would score on average.

    `spread` is the standard deviation of `per_seed`. A score that needs no seeds has one value there.
    """

    mean: float
    spread: float
    chance: float
    per_seed: tuple[float, ...]

    @classmethod
    def of(cls, values: Sequence[float], chance: float) -> Score:
        spread = float(np.std(values, ddof=1)) if len(values) > 1 else 0.0
        return cls(float(np.mean(values)), spread, chance, tuple(values))


@dataclass(frozen=True, eq=False)
class Twins:
    """A table with planted substitutes. Each row of `pairs` holds the positions of an item and its twin."""

    table: Table
    pairs: Ints


def can_plant_twins(table: Table) -> bool:
    return len(_splittable(table)) >= SPLIT_MIN_ITEMS


def plant_twins(table: Table, seed: int = 0, together: bool = False) -> Twins:
    """Split some items in two, like a brand and its small rival: each hands some of its rows to a new twin.

    The two never share a row, or with `together` as often as independent items would. The old items keep
    their names, so a choice of probes still holds. Neither a twin's name nor its position tells whose it is.
    """
    require_whole("seed", seed, 0)
    splittable = _splittable(table)
    if not can_plant_twins(table):
        raise InputError(
            f"The twin test needs {SPLIT_MIN_ITEMS} items that are each in at least {SPLIT_MIN_ROWS} rows, "
            f"and this table has {len(splittable)}. Use more rows."
        )
    random = np.random.default_rng(seed)
    split = random.choice(splittable, round(SPLIT_SHARE * len(splittable)), replace=False)
    columns = table.matrix.tocsc()
    rows_of: list[Ints] = list(np.split(columns.indices, columns.indptr[1:-1]))
    for item in split:
        rows_of[item], twin_rows = _share_out(rows_of[item], table.row_count, together, random)
        rows_of.append(twin_rows)

    order = random.permutation(len(rows_of))
    rows = np.concatenate([rows_of[item] for item in order])
    starts = np.cumsum([0, *(len(rows_of[item]) for item in order)])
    matrix = sparse.csc_array((np.ones(len(rows), np.int32), rows, starts), (table.row_count, len(order)))
    names = [*table.items, *_twin_names(len(split), table.items)]
    pairs = np.column_stack([split, np.arange(len(table.items), len(names))])
    return Twins(Table.from_matrix(matrix, [names[item] for item in order]), np.argsort(order)[pairs])


def twin_test(
    table: Table,
    measure: Scored,
    *,
    seeds: Iterable[int] = (0, 1, 2),
    together: bool = False,
    progress: Progress | None = None,
    **parameters: Any,
) -> Score:
    """The mean of 1/rank of an item's planted twin among its neighbours, in both directions.

    It needs no labels. A measure that scores well only without `together` is rewarding "never together".
    """
    seeds = tuple(seeds)
    if not seeds:
        raise InputError("seeds is empty. Give at least one, as in seeds=(0, 1, 2).")
    scores = []
    for index, seed in enumerate(seeds):
        part = subtask(progress, index, len(seeds), f"Twin test {index + 1} of {len(seeds)}")
        report(part, 0, "")
        twins = plant_twins(table, seed, together)
        scores.append(_mean_reciprocal_rank(_measured(twins.table, measure, part, parameters), twins.pairs))
    report(progress, 1, "Twin test done")
    return Score.of(scores, chance=float(np.mean(1 / np.arange(1, len(twins.table.items)))))


def group_score(distances: Distances, groups: GroupsLike) -> Score:
    """nDCG@10 of each item's neighbours. Items without a group take no part.

    Relevance is the share of a hierarchy's levels that two items have in common, or the Jaccard
    similarity of their tags. Tied neighbours share their places equally.
    """
    groups = Groups.of(groups)
    known = [position for position, item in enumerate(distances.items) if item in groups.labels]
    relevance_to = _relevance([groups.labels[distances.items[position]] for position in known], groups.nested)
    discounts = 1 / np.log2(np.arange(min(NEIGHBOURS, len(known) - 1)) + 2)
    scores, chances = [], []
    for index, position in enumerate(known):
        relevance = np.delete(relevance_to(index), index)
        best = np.sort(relevance)[::-1][: len(discounts)] @ discounts
        if best > 0:
            away = np.delete(distances.values[position, known], index)
            scores.append(_nearest_gains(away, relevance, len(discounts)) @ discounts / best)
            chances.append(relevance.mean() * discounts.sum() / best)
    if not scores:
        raise InputError(
            f"The groups name {len(known):,} of {pluralise(len(distances.items), 'item')}, and no two of "
            "those share a group. Check that the names are spelt as in the data."
        )
    return Score.of([float(np.mean(scores))], chance=float(np.mean(chances)))


def scoreboard(
    table: Table,
    measures: Mapping[str, Mapping[str, Any]] | Sequence[str],
    *,
    seeds: Iterable[int] = (0, 1, 2),
    progress: Progress | None = None,
) -> pd.DataFrame:
    """A row for each measure, given by name or with its parameters, with every score that the table allows.

    The columns are twin, twin_spread, twin_together, twin_together_spread and twin_chance where twins can
    be planted, and group and group_chance where some items share a group.
    """
    seeds = tuple(seeds)
    if not isinstance(measures, Mapping):
        measures = {name: {} for name in ([measures] if isinstance(measures, str) else measures)}
    groups = table.groups
    if groups is not None and not _share_a_group(groups, table.items):
        groups = None
    # With nothing else to show, the twin test's refusal is the answer.
    forms = {"twin": False, "twin_together": True} if can_plant_twins(table) or groups is None else {}
    runs = len(measures) * (len(forms) + (groups is not None))
    parts = iter(range(runs))
    board: dict[str, dict[str, float]] = {name: {} for name in measures}
    for name, parameters in measures.items():
        row = board[name]
        for column, together in forms.items():
            part = subtask(progress, next(parts), runs, f"Twin test: {name}")
            score = twin_test(table, name, seeds=seeds, together=together, progress=part, **parameters)
            row |= {column: score.mean, f"{column}_spread": score.spread}
        if forms:
            row["twin_chance"] = score.chance
        if groups is not None:
            part = subtask(progress, next(parts), runs, f"Group score: {name}")
            score = group_score(icdcore.distances(table, name, progress=part, **parameters), groups)
            row |= {"group": score.mean, "group_chance": score.chance}
    report(progress, 1, "Scores done")
    return pd.DataFrame.from_dict(board, orient="index").rename_axis("measure")


def _splittable(table: Table) -> list[int]:
    """In order of name, so that the order of the columns does not change what a seed picks."""
    return sorted(np.flatnonzero(table.counts >= SPLIT_MIN_ROWS).tolist(), key=table.items.__getitem__)


def _share_out(rows: Ints, row_count: int, together: bool, random: np.random.Generator) -> tuple[Ints, Ints]:
    """The rows that an item keeps, and those that its twin gets. Neither is empty."""
    # The two shares add up to `total`, and what exceeds 1 is rows that get both.
    total = 1.0
    if together:
        # Independence: with p the item's share of all rows, total − 1 = TWIN_SHARE (1 − TWIN_SHARE) p total².
        total = 2 / (1 + np.sqrt(1 - 4 * TWIN_SHARE * (1 - TWIN_SHARE) * len(rows) / row_count))
    while True:
        draws = random.random(len(rows))
        kept, given = rows[draws >= 1 - (1 - TWIN_SHARE) * total], rows[draws < TWIN_SHARE * total]
        if len(kept) and len(given):
            return kept, given


def _twin_names(count: int, taken: Sequence[str]) -> list[str]:
    stem = "twin "
    while any(name.startswith(stem) for name in taken):
        stem = "new " + stem
    return [f"{stem}{number + 1}" for number in range(count)]


def _measured(table: Table, measure: Scored, progress: Progress | None, parameters: dict[str, Any]) -> Floats:
    if not callable(measure):
        return icdcore.distances(table, measure, progress=progress, **parameters).values
    values = np.asarray(measure(table, **parameters))
    size = len(table.items)
    if values.shape != (size, size) or np.isnan(values).any():
        raise InputError(f"The measure must return a {size:,} × {size:,} array of distances, without NaN.")
    return values


def _mean_reciprocal_rank(values: Floats, pairs: Ints) -> float:
    """A tie scores the mean over the ranks it spans: what breaking it at random gives, without the noise."""
    items, partners = pairs.ravel(), pairs[:, ::-1].ravel()
    rows, to_partner = values[items], values[items, partners][:, None]
    others = np.arange(len(values)) != items[:, None]
    nearer = ((rows < to_partner) & others).sum(axis=1)
    tied = ((rows == to_partner) & others).sum(axis=1)
    harmonic = np.concatenate([[0], np.cumsum(1 / np.arange(1, len(values)))])
    return float(np.mean((harmonic[nearer + tied] - harmonic[nearer]) / tied))


def _marks(labels: tuple[str, ...], nested: bool) -> set[tuple[str, ...]]:
    """What an item can share. A level counts with its parents: "other" under two headings is two groups."""
    return {labels[: level + 1] if nested else (label,) for level, label in enumerate(labels)}


def _share_a_group(groups: Groups, items: Sequence[str]) -> bool:
    marks = [mark for item in items for mark in _marks(groups.labels.get(item, ()), groups.nested)]
    return len(set(marks)) < len(marks)


def _relevance(labels: Sequence[tuple[str, ...]], nested: bool) -> Callable[[int], Floats]:
    """Gives one item's relevance to all, so that no second square array is held."""
    marks = [_marks(own, nested) for own in labels]
    holders: dict[tuple[str, ...], list[int]] = {}
    for index, own in enumerate(marks):
        for mark in own:
            holders.setdefault(mark, []).append(index)
    holder_arrays = {mark: np.array(indices) for mark, indices in holders.items()}
    sizes = np.array([len(own) for own in marks])

    def relevance_to(index: int) -> Floats:
        shared = np.zeros(len(labels))
        for mark in marks[index]:
            shared[holder_arrays[mark]] += 1
        shared /= np.maximum(sizes, sizes[index]) if nested else sizes + sizes[index] - shared
        return shared

    return relevance_to


def _nearest_gains(away: Floats, relevance: Floats, count: int) -> Floats:
    """The relevance at each of the `count` nearest places. Tied items all carry their mean."""
    near = away <= np.partition(away, count - 1)[count - 1]
    _, tie, tie_sizes = np.unique(away[near], return_inverse=True, return_counts=True)
    return np.repeat(np.bincount(tie, relevance[near]) / tie_sizes, tie_sizes)[:count]
