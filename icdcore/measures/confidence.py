"""How sure a neighbour is: by how alike items come to look once the table is shuffled."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from icdcore.common.arrays import Floats, Ints
from icdcore.common.ones import ones_matrix, pool_rows
from icdcore.common.progress import Progress, subtask
from icdcore.measures.nearest import FAIR, STRONG, WEAK, Nearest
from icdcore.table import Table

_FEWEST_IN_A_BAND = 48
_MOST_COPIES = 8


class Bars(NamedTuple):
    """How far above chance one kind of evidence must lie.

    In a shuffled table an item's best has a median, and a step from there to the 95th percentile.
    """

    fair_steps: float = 2.0
    strong_steps: float = 3.0
    least_step: float = 0.02  # For where the shuffle hardly varies.


class Standard(NamedTuple):
    """What differs between measures."""

    sample: int = 32  # How many items of each frequency are tried in a shuffled table.
    bars: tuple[Bars, ...] = (Bars(),)
    strong_closeness: float = 0.0  # What a strong neighbour needs, besides standing far out from chance.
    depth: int = 100  # How many of an item's nearest it takes to know how far an unrelated item is.


class ChanceLevels(NamedTuple):
    support: Floats  # The logarithm of each item's number of customers, or else of rows.
    bands: Floats  # For each band of support and kind of evidence: its mean support, the median and the step.


def chance_levels(
    table: Table,
    best_in: Callable[[Table, Ints, Progress | None], Floats],
    sample: int,
    progress: Progress | None,
) -> ChanceLevels:
    """From up to `sample` items for each doubling of support. A small table is shuffled several times."""
    support = _support(table)
    order = np.lexsort((table.name_ranks, -support))
    doublings = np.split(order, np.flatnonzero(np.diff(support[order].astype(int))) + 1)
    chosen = np.concatenate([items[:: -(-len(items) // sample)] for items in doublings])
    copies = min(-(-500 // len(support)), _MOST_COPIES)
    best = []
    for seed in range(copies):
        copy = shuffled(table, seed)
        best.append(best_in(copy, chosen, subtask(progress, seed, copies, "Comparing with chance")))
    count = np.clip(len(chosen) * copies // max(sample, _FEWEST_IN_A_BAND), 1, len(chosen))
    bands = []
    for band in np.array_split(np.arange(len(chosen)), count)[::-1]:
        median, high = np.quantile(np.concatenate([each[band] for each in best]), (0.5, 0.95), axis=0)
        bands.append(np.broadcast_arrays(support[chosen[band]].mean(), median, high - median))
    return ChanceLevels(support, np.array(bands))


def stored_levels(table: Table, bands: Any, views: int) -> ChanceLevels:
    bands = np.asarray(bands, float)
    if bands.shape[1:] != (3, views) or not len(bands) or not np.isfinite(bands).all():
        raise ValueError("The levels of chance are damaged.")
    return ChanceLevels(_support(table), bands)


def grade(
    chance: ChanceLevels,
    positions: Ints,
    found: Nearest,
    likeness: Floats,
    closeness: Floats,
    standard: Standard,
) -> tuple[Any, Floats]:
    """A word, and a strength that lies in that word's third of 0 to 1."""
    level = np.zeros(closeness.shape, int)
    for view, (support, median, step) in enumerate(chance.bands.transpose(2, 1, 0)):
        *rungs, least_step = standard.bars[view]
        for rung, steps in enumerate(rungs, 1):
            bars = np.interp(chance.support, support, median + steps * np.maximum(step, least_step))
            # Both items must find it unusual, so that a pair is judged the same from either side.
            passed = likeness[..., view] > np.maximum(bars[positions, None], bars[found.positions])
            level = np.maximum(level, rung * (passed & (found.positions >= 0)))
    level = np.minimum(level, np.where(closeness >= standard.strong_closeness, 2, 1))
    return np.array([WEAK, FAIR, STRONG])[level], (level + np.clip(closeness, 0, 0.999)) / 3


def contrast(nearest: Floats, distances: Floats) -> Floats:
    """How far `distances` lie under that of an unrelated item: the middle one of `nearest`."""
    far = nearest[:, [nearest.shape[1] // 2]]
    return np.asarray(np.clip((far - distances) / np.maximum(far, 1e-12), 0, 1))


def shuffled(table: Table, seed: int) -> Table:
    """The items dealt out anew, so that no two have anything to do with each other.

    Row sizes and item frequencies stay, and so does each categorical column. So do habits: all of a
    customer's purchases of one item become purchases of one other item.
    """
    matrix, size, random = table.matrix, len(table.items), np.random.default_rng(seed)
    items = matrix.indices
    purchase: Ints | slice = slice(None)
    if table.customers is not None:
        pairs, purchase = np.unique(
            np.repeat(table.customers, table.sizes) * size + items, return_inverse=True
        )
        items = (pairs % size).astype(np.int32)
    if "variable" in table.item_data:
        variables, dealt = table.codes("variable")[items], np.empty_like(items)
        dealt[np.argsort(variables, kind="stable")] = items[
            np.lexsort((random.random(len(items)), variables))
        ]
    else:
        dealt = random.permutation(items)
    return replace(table, matrix=ones_matrix(matrix.indptr.copy(), dealt[purchase], size))


def _support(table: Table) -> Floats:
    if table.customers is None:
        return np.log2(table.counts)
    return np.log2(np.bincount(pool_rows(table.matrix, table.customers).indices))
