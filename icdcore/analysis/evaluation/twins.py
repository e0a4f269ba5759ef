"""The twin test: does a measure find substitutes that were planted in the data?"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from icdcore.analysis.evaluation.scores import Score
from icdcore.common.arrays import Floats, Ints
from icdcore.common.errors import InputError, require_whole
from icdcore.common.limits import MAX_DENSE_CONTEXT
from icdcore.common.progress import Progress, report, subtask
from icdcore.measures import distances
from icdcore.measures.model import frequent_with
from icdcore.table import Table

SPLIT_MIN_ROWS = 30
SPLIT_MIN_ITEMS = 4
SPLIT_SHARE = 0.3  # of the items that are frequent enough
TWIN_SHARE = 0.3  # of a split item's occurrences
_MOST_PAIRS = 500

Scored = str | Callable[[Table], Floats]
"""A measure's name, or a function from a table to its square array of distances."""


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
    planted = Table.from_matrix(matrix, [names[item] for item in order])
    return Twins(replace(planted, row_data=table.row_data), np.argsort(order)[pairs])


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
    Past 2,000 items, up to 500 pairs are ranked among themselves and the most frequent items, 2,000 in all.
    """
    seeds = tuple(seeds)
    if not seeds:
        raise InputError("seeds is empty. Give at least one, as in seeds=(0, 1, 2).")
    scores = []
    for index, seed in enumerate(seeds):
        part = subtask(progress, index, len(seeds), f"Twin test {index + 1} of {len(seeds)}")
        report(part, 0, "")
        twins = plant_twins(table, seed, together)
        pairs = twins.pairs[: _MOST_PAIRS if len(twins.table.items) > MAX_DENSE_CONTEXT else None]
        ranked = frequent_with(twins.table, pairs.ravel())
        values = _measured(twins.table, ranked, measure, part, parameters)
        # In order of frequency, so that the next pair's items are decoys just as frequent.
        pairs = np.searchsorted(
            ranked, pairs[np.argsort(twins.table.counts[pairs].sum(axis=1), kind="stable")]
        )
        partners = pairs[:, ::-1], np.roll(pairs[:, ::-1], 1, axis=0)
        scores.append(np.array([_reciprocal_ranks(values, pairs.ravel(), each.ravel()) for each in partners]))
    report(progress, 1, "Twin test done")
    return Score.of(scores, chance=float(np.mean(1 / np.arange(1, len(ranked)))))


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


def _measured(
    table: Table, items: Ints, measure: Scored, progress: Progress | None, parameters: dict[str, Any]
) -> Floats:
    if not callable(measure):
        return distances(
            table, measure, items=[table.items[i] for i in items], progress=progress, **parameters
        ).values
    values = np.asarray(measure(table, **parameters))
    size = len(table.items)
    if values.shape != (size, size) or np.isnan(values).any():
        raise InputError(f"The measure must return a {size:,} × {size:,} array of distances, without NaN.")
    return np.asarray(values[np.ix_(items, items)])


def _reciprocal_ranks(values: Floats, items: Ints, partners: Ints) -> Floats:
    """A tie scores the mean over the ranks it spans: what breaking it at random gives, without the noise."""
    rows, to_partner = values[items], values[items, partners][:, None]
    others = np.arange(len(values)) != items[:, None]
    nearer = ((rows < to_partner) & others).sum(axis=1)
    tied = ((rows == to_partner) & others).sum(axis=1)
    harmonic = np.concatenate([[0], np.cumsum(1 / np.arange(1, len(values)))])
    return np.asarray((harmonic[nearer + tied] - harmonic[nearer]) / np.maximum(tied, 1))
