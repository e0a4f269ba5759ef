"""Whose neighbours differ between two periods or segments, by more than between random halves."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from icdcore.analysis.pairs.expectation import counts_by
from icdcore.analysis.rows.segments import Segment, model_for
from icdcore.common.arrays import Flags, Floats, Ints
from icdcore.common.display import Displayed
from icdcore.common.errors import InputError, pluralise
from icdcore.common.limits import MAX_DENSE_CONTEXT
from icdcore.common.progress import Progress, subtask
from icdcore.measures.matrix import Distances
from icdcore.measures.model import Model
from icdcore.table import Table

FEWEST_CUSTOMERS = 10  # Of an item, on each side. Without customers, rows.
_FEWEST_ITEMS, _NEIGHBOURS, _SPLITS = 3, 5, 8
_MARGIN = 1.25  # Over the highest score that any item gets in any of the random splits.
_FALSE_SHARE, _LEAST_MOVE = 0.1, 3  # The second is in standard deviations.


class _Side(NamedTuple):
    nearest: Ints  # Each item's nearest tenth of the others.
    ranks: Ints  # Of every item in every item's list, from 1.


@dataclass(frozen=True, eq=False, repr=False)
class NeighbourChanges(Displayed):
    names: tuple[str, str]
    sizes: tuple[int, int]
    # A line for each item compared, the most changed first: `item`, `item id`, `changed`, `score` (over 1
    # is changed), and the neighbours that are `nearer in first` and `nearer in second`.
    compared: pd.DataFrame
    only_first: list[str]  # Items that have enough rows on this side, and none on the other.
    only_second: list[str]

    def to_frame(self) -> pd.DataFrame:
        """The items whose neighbours changed."""
        return self.compared[self.compared["changed"]].drop(columns="changed")

    @property
    def sentence(self) -> str:
        changed, between = self.to_frame()["item"], f"“{self.names[0]}” and “{self.names[1]}”"
        among = pluralise(len(self.compared), "item")
        if changed.empty:
            return (
                f"No item of the {len(self.compared):,} has neighbours that differ between {between} by more "
                "than between random halves."
            )
        return (
            f"For {len(changed):,} of {among}, the neighbours differ between {between} by more than between "
            f"random halves. {changed.iloc[0]} changed most."
        )


def compare_neighbours(
    table: Table,
    result: Model | Distances,
    first: Segment,
    second: Segment,
    *,
    seed: int = 0,
    progress: Progress | None = None,
) -> NeighbourChanges:
    """Fits `result`'s measure on each side, and on both halves of eight random splits of the customers.

    It compares the items that both sides hold often enough, up to the 2,000 most frequent. A row in both
    segments is left out.
    """
    model, random = model_for(table, result), np.random.default_rng(seed)
    one, other = first.required_rows(table), second.required_rows(table)
    rows = np.setxor1d(one, other)
    in_second = np.isin(rows, other)
    if in_second.all() or not in_second.any():
        raise InputError(f"Of '{first.name}' and '{second.name}', one lies within the other. Narrow it.")
    both = replace(table, notes=[]).take_rows(rows)
    customers = np.arange(len(rows)) if both.customers is None else both.customers
    buyers = _buyers(both, customers, in_second)
    only = [np.flatnonzero((buyers[n] >= FEWEST_CUSTOMERS) & (buyers[1 - n] == 0)) for n in (0, 1)]
    only_first, only_second = ([both.items[i] for i in side[np.argsort(-both.counts[side])]] for side in only)
    common = np.lexsort((both.name_ranks, -buyers.min(axis=0)))[:MAX_DENSE_CONTEXT]
    common = common[buyers.min(axis=0)[common] >= FEWEST_CUSTOMERS]
    if len(common) < _FEWEST_ITEMS:
        unit = "rows" if both.customers is None else "customers"
        raise InputError(
            f"Fewer than {_FEWEST_ITEMS} items have {FEWEST_CUSTOMERS} {unit} on both sides. Widen them."
        )
    both = _levelled(both.take_items(common), in_second, random)

    def ranked(split: Flags, number: int) -> list[_Side]:
        parts = (
            subtask(progress, 2 * number + n, 2 * _SPLITS + 2, "Comparing random halves") for n in (0, 1)
        )
        return [_side(model, both, side, part) for side, part in zip((~split, split), parts, strict=True)]

    sides = ranked(in_second, 0)
    halves = (ranked(_random_split(customers, in_second.mean(), random), n + 1) for n in range(_SPLITS))
    moves = np.array([_moves(*sides), *(_moves(*two) for two in halves)])
    scores = np.maximum(_scores(moves[:, 0]), _scores(moves[:, 1]))
    frame = pd.DataFrame({"item": both.items, "item id": both.ids, "changed": scores > 1, "score": scores})
    for column, (own, against) in {"nearer in first": sides, "nearer in second": sides[::-1]}.items():
        frame[column] = [[both.items[i] for i in line if i >= 0] for line in _nearer(own, against)]
    return NeighbourChanges(
        (first.name, second.name),
        (int((~in_second).sum()), int(in_second.sum())),
        frame.sort_values("score", ascending=False, kind="stable", ignore_index=True),
        only_first,
        only_second,
    )


def _buyers(table: Table, customers: Ints, in_second: Flags) -> Ints:
    """How many customers have each item, on either side."""
    bought = counts_by(table, 2 * customers + in_second)
    return np.array([np.bincount(bought[side::2].indices, minlength=len(table.items)) for side in (0, 1)])


def _levelled(table: Table, in_second: Flags, random: np.random.Generator) -> Table:
    """Thins each item on the side where it is more frequent: selling more is no change of neighbours."""
    shares = counts_by(table, in_second.astype(int)).toarray() / np.bincount(in_second)[:, None]
    matrix, sides = table.matrix.copy(), np.repeat(in_second, table.sizes).astype(np.int8)
    matrix.data *= random.random(matrix.nnz) < (shares.min(axis=0) / shares)[sides, matrix.indices]
    matrix.eliminate_zeros()
    return replace(table, matrix=matrix)


def _random_split(customers: Ints, share: float, random: np.random.Generator) -> Flags:
    """Whole customers, with about this share of the rows."""
    visits = np.bincount(customers)
    order = random.permutation(len(visits))
    count = np.searchsorted(visits[order].cumsum(), share * len(customers))
    return np.isin(customers, order[: np.clip(count, 1, len(order) - 1)])


def _side(model: Model, table: Table, rows: Flags, progress: Progress | None) -> _Side:
    half, size = table.take_rows(np.flatnonzero(rows)), len(table.items)
    square = np.full((size, size), np.finfo(np.float32).max, np.float32)
    if len(present := table.positions(half.items)) > 1:
        square[np.ix_(present, present)] = model.refit(half, progress).distances().values
    np.fill_diagonal(square, np.inf)
    order, ranks = square.argsort(axis=1), np.empty(square.shape, np.int16)
    np.put_along_axis(ranks, order, np.arange(1, size + 1), 1)
    return _Side(order[:, : min(max(size // 10, _NEIGHBOURS), size - 1)].copy(), ranks)


def _moves(one: _Side, other: _Side) -> Floats:
    """How far down each item's neighbours on one side are on the other: its few nearest, and its tenth.

    The few show a new rival. The tenth shows a new occasion, where the flavours of one product stay put.
    """
    falls = sum(np.log(np.take_along_axis(b.ranks, a.nearest, 1)) for a, b in ((one, other), (other, one)))
    few = np.asarray(falls)[:, :_NEIGHBOURS]
    return np.array([np.average(few, 1, 1 / np.arange(1, few.shape[1] + 1)) / 2, np.mean(falls, axis=1) / 2])


def _nearer(own: _Side, other: _Side) -> Ints:
    """The neighbours that each item has on this side and most clearly lacks on the other, or −1."""
    here = np.arange(1, own.nearest.shape[1] + 1)
    falls = np.take_along_axis(other.ranks, own.nearest, 1) / (here + _NEIGHBOURS)
    return np.take_along_axis(np.where(falls > 1, own.nearest, -1), np.argsort(-falls)[:, :_NEIGHBOURS], 1)


def _scores(moves: Floats) -> Floats:
    """The first split's moves against the others', where 1 is past what chance can account for."""

    def standard(own: Floats, others: Floats) -> Floats:
        variance = others.var(axis=0, ddof=1)  # Of so few splits, so half comes from all of the items.
        return np.asarray((own - others.mean(axis=0)) / np.sqrt((variance + variance.mean()) / 2 + 1e-4))

    by_chance, found = moves[1:], standard(moves[0], moves[1:])
    others = np.sort([standard(own, np.delete(by_chance, n, 0)) for n, own in enumerate(by_chance)])
    # A season moves many items, and none of them far. Their number then shows what no single move does.
    ranked = np.sort(found)[::-1]
    as_far = np.max([len(split) - np.searchsorted(split, ranked) for split in others], axis=0)
    many = ranked[(as_far + 1 <= _FALSE_SHARE * np.arange(1, len(ranked) + 1)) & (ranked >= _LEAST_MOVE)]
    return np.asarray(found / np.min(many - 1e-9, initial=_MARGIN * max(others.max(), 4)))
