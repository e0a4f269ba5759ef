"""The paper's distance between rows, and the rows nearest to a basket."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from icdcore.analysis.rows.pieces import in_pieces
from icdcore.analysis.rows.segments import model_for
from icdcore.common.arrays import Floats, Ints, Sparse
from icdcore.common.errors import InputError, require_whole
from icdcore.common.ones import ones_matrix
from icdcore.common.progress import Progress
from icdcore.measures.matrix import Distances
from icdcore.measures.model import Model, model_of
from icdcore.table import Table


def smoothed_row(result: Model | Distances, basket: Iterable[object]) -> pd.Series:
    """f(t): how far each item is present in the basket, itself or through a stand-in."""
    model = model_of(result)
    space = model.row_space()
    vector = space.vectors(_as_row(model.table, basket)).sum(axis=0)
    return pd.Series(vector.astype(float), [model.table.items[i] for i in space.columns])


def row_distance(result: Model | Distances, first: Iterable[object], second: Iterable[object]) -> float:
    model = model_of(result)
    away_from = model.row_space().distances_from(_as_row(model.table, first))
    return float(away_from(_as_row(model.table, second))[0, 0])


def nearest_rows(
    table: Table,
    result: Model | Distances,
    query: int | Iterable[object],
    count: int = 10,
    *,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """The distinct baskets nearest to a basket, or to the row at a position (which is not its own neighbour).

    Indexed by the position of the first row that holds each; `copies` counts the rows that do. Where rows
    have labels, `label` is the commonest among those copies, and `with label` counts the ones that have it.
    """
    require_whole("count", count, 1)
    space = model_for(table, result).row_space()
    own = -1
    if isinstance(query, int | np.integer):
        if not 0 <= query < table.row_count:
            raise InputError(
                f"There is no row at position {query:,}. The table has {table.row_count:,} rows."
            )
        own, query = int(query), table.basket(int(query))
    away_from = space.distances_from(_as_row(table, query))
    parts = in_pieces(table.matrix, space, lambda rows, _: away_from(rows)[0], progress, "Searching rows")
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


def example_items(model: Model, item: str) -> list[str]:
    """The frequent items, nearest to `item` first: examples whose distances are not noise."""
    table, own = model.table, model.table.positions([item])
    frequent = table.frequency_order[: min(len(table.items) // 2 + 2, 300)]
    frequent = frequent[frequent != own[0]]
    return [table.items[i] for i in frequent[np.argsort(model.between(own, frequent)[0], kind="stable")]]


def find_row(table: Table, name: str) -> int:
    """The position of the row with this id, such as an invoice number. Rows without ids count from 1."""
    names = pd.RangeIndex(1, table.row_count + 1) if table.row_ids is None else table.row_ids
    found = np.flatnonzero(names.astype(str).str.casefold() == name.strip().casefold())
    if not len(found):
        raise InputError(f"There is no row '{name}'. The first is '{table.row_name(0)}'.")
    return int(found[0])


def _as_row(table: Table, basket: Iterable[object]) -> Sparse:
    if not len(positions := table.positions(basket)):
        raise InputError("The basket is empty. Give it at least one item.")
    return ones_matrix(np.array([0, len(positions)]), positions, len(table.items))


def with_rounding(distances: Any) -> Any:
    return distances * (1 + 2e-6) + 1e-6


def _distinct_nearest(matrix: Sparse, away: Floats, count: int) -> list[Ints]:
    """The rows that hold each of the `count` nearest baskets. Equal rows would fill a list, so it widens."""
    marks = np.random.default_rng(0).integers(2**62, size=matrix.shape[1], dtype=np.uint64)
    wanted = 8 * count
    while True:
        reach = np.partition(away, wanted)[wanted] if wanted < len(away) else np.inf
        near = np.flatnonzero((away <= with_rounding(reach)) & np.isfinite(away))
        # The sum of its items' random marks identifies a basket.
        _, firsts, baskets = np.unique(matrix[near].astype(np.uint64) @ marks, True, return_inverse=True)
        if len(firsts) >= count or reach == np.inf:
            order = np.lexsort((near[firsts], away[near[firsts]]))[:count]
            by_basket = near[np.argsort(baskets, kind="stable")]
            ends = np.r_[0, np.bincount(baskets).cumsum()]
            return [by_basket[ends[basket] : ends[basket + 1]] for basket in order]
        wanted = 4 * max(wanted, len(near))
