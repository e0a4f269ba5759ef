"""The paper's distance between rows: nearest rows, and how well they predict a label."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from icdcore.common.arrays import Floats, Ints
from icdcore.common.arrays import Sparse as Rows
from icdcore.common.errors import InputError, require_whole
from icdcore.common.ones import ones_matrix
from icdcore.common.progress import Progress
from icdcore.compiled.threads import parallel_map
from icdcore.measures.matrix import Distances
from icdcore.table import Table

Part = TypeVar("Part")


def smoothed_row(result: Distances, basket: Iterable[str]) -> pd.Series:
    """f(t): how far each item is present in the basket, itself or through a stand-in."""
    space, items = result.model.row_space(), result.model.table.items
    vector = space.vectors(_as_row(result, basket)).sum(axis=0)
    return pd.Series(vector.astype(float), [items[i] for i in space.columns])


def row_distance(result: Distances, first: Iterable[str], second: Iterable[str]) -> float:
    away = result.model.row_space().distances_from(_as_row(result, first))
    return float(away(_as_row(result, second))[0, 0])


def nearest_rows(
    table: Table,
    result: Distances,
    query: int | Iterable[str],
    count: int = 10,
    *,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """The distinct baskets nearest to a basket, or to the row at a position (which is not its own neighbour).

    Indexed by the position of the first row that holds each; `copies` counts the rows that do. Where rows
    have labels, `label` is the commonest among those copies, and `with label` counts the ones that have it.
    """
    require_whole("count", count, 1)
    result.require_from(table.items)
    own = -1
    if isinstance(query, int | np.integer):
        if not 0 <= query < table.row_count:
            raise InputError(
                f"There is no row at position {query:,}. The table has {table.row_count:,} rows."
            )
        own, query = int(query), table.basket(int(query))
    away_from = result.model.row_space().distances_from(_as_row(result, query))
    parts = in_pieces(table.matrix, lambda rows, _: away_from(rows)[0], progress, "Searching rows")
    away = np.concatenate(parts)
    away[table.sizes == 0] = np.inf
    if own >= 0:
        away[own] = np.inf
    copies = _distinct_nearest(table.matrix, away, count)
    rows = np.array([equal[0] for equal in copies], np.int64)
    frame = pd.DataFrame(
        {
            "row": [table.row_name(row) for row in rows],
            "basket": [table.basket(row) for row in rows],
            "distance": away[rows].astype(float),
            "copies": [len(equal) for equal in copies],
        },
        index=rows,
    )
    if table.labels is not None:
        tallies = [table.labels[equal].value_counts() for equal in copies]
        frame["label"] = pd.Series([tally.idxmax() if tally.any() else None for tally in tallies], rows)
        frame["with label"] = [int(tally.to_numpy().max(initial=0)) for tally in tallies]
    return frame


def example_row(table: Table, item: str) -> int:
    """The position of a row to start from: one of the first that hold `item`, with about three items."""
    ones = np.flatnonzero(table.matrix.indices == table.position(item))[:1000]
    rows = np.searchsorted(table.matrix.indptr, ones.astype(table.matrix.indptr.dtype), side="right") - 1
    return int(rows[np.abs(table.sizes[rows] - 3).argmin()])


@dataclass(frozen=True)
class Accuracy:
    accuracy: float  # How often a row's nearest other row has its label. Ties share the credit.
    baseline: float  # What always guessing the commonest label scores.
    tested: int


def label_accuracy(
    table: Table, result: Distances, *, most: int = 2000, seed: int = 0, progress: Progress | None = None
) -> Accuracy:
    """Leave-one-out nearest-neighbour accuracy. Up to `most` rows are tested, each against all the others."""
    result.require_from(table.items)
    require_whole("most", most, 1)
    if table.labels is None:
        raise InputError("The rows have no labels. Read the file with label=COLUMN.")
    usable = np.flatnonzero((table.labels.codes >= 0) & (table.sizes > 0))
    if len(usable) < 2:
        raise InputError("Fewer than two rows have both a label and an item.")
    matrix, labels = table.matrix[usable], table.labels.codes[usable]
    tested = np.random.default_rng(seed).choice(len(usable), min(most, len(usable)), replace=False)
    away_from = result.model.row_space().distances_from(matrix[tested])

    def nearest_in(rows: Rows, start: int) -> Floats:
        away = away_from(rows)
        inside = np.flatnonzero((tested >= start) & (tested < start + away.shape[1]))
        away[inside, tested[inside] - start] = np.inf
        least = away.min(axis=1)
        tied = away <= _with_rounding(least)[:, None]
        right = tied & (labels[tested, None] == labels[start : start + away.shape[1]])
        return np.array([least, np.count_nonzero(tied, axis=1), np.count_nonzero(right, axis=1)], np.float32)

    least, tied, right = np.stack(
        in_pieces(matrix, nearest_in, progress, "Finding nearest rows", len(tested)), 1
    )
    best = least <= _with_rounding(least.min(axis=0))
    accuracy = np.mean((right * best).sum(axis=0, dtype=float) / (tied * best).sum(axis=0))
    return Accuracy(float(accuracy), float(np.bincount(labels).max() / len(labels)), len(tested))


def in_pieces(
    matrix: Rows, work: Callable[[Rows, int], Part], progress: Progress | None, text: str, queries: int = 1
) -> list[Part]:
    """`work(rows, first_row)` on runs of rows whose dense vectors stay in cache."""
    row_count, item_count = matrix.shape
    height = min(max(2**19 // max(item_count, queries), 64), 8192)

    def piece(start: int) -> Part:
        return work(matrix[start : start + height], start)

    return parallel_map(
        piece, range(0, row_count, height), 8 * row_count * item_count * queries, progress, text
    )


def _as_row(result: Distances, basket: Iterable[str]) -> Rows:
    positions = [
        result.model.table.position(item) for item in ([basket] if isinstance(basket, str) else basket)
    ]
    if not positions:
        raise InputError("The basket is empty. Give it at least one item.")
    return ones_matrix(np.array([0, len(positions)]), np.array(positions), len(result.model.table.items))


def _with_rounding(distances: Any) -> Any:
    return distances * (1 + 2e-6) + 1e-6


def _distinct_nearest(matrix: Rows, away: Floats, count: int) -> list[Ints]:
    """The rows that hold each of the `count` nearest baskets. Equal rows would fill a list, so it widens."""
    marks = np.random.default_rng(0).integers(2**62, size=matrix.shape[1], dtype=np.uint64)
    wanted = 8 * count
    while True:
        reach = np.partition(away, wanted)[wanted] if wanted < len(away) else np.inf
        near = np.flatnonzero((away <= _with_rounding(reach)) & np.isfinite(away))
        # The sum of its items' random marks identifies a basket.
        _, firsts, baskets = np.unique(matrix[near].astype(np.uint64) @ marks, True, return_inverse=True)
        if len(firsts) >= count or reach == np.inf:
            order = np.lexsort((near[firsts], away[near[firsts]]))[:count]
            by_basket = near[np.argsort(baskets, kind="stable")]
            ends = np.r_[0, np.bincount(baskets).cumsum()]
            return [by_basket[ends[basket] : ends[basket + 1]] for basket in order]
        wanted = 4 * max(wanted, len(near))
