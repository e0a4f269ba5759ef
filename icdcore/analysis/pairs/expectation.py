"""How often two items would meet by chance, given their frequencies, the rows' sizes and when each sold."""

import numpy as np
import pandas as pd
from scipy import sparse

from icdcore.common.arrays import Flags, Floats, Ints, Sparse
from icdcore.compiled.meetings import Chance
from icdcore.table import Table

_FEWEST_PERIODS, _MOST_PERIODS, _ROWS_A_PERIOD = 4, 52, 100
_FITTING_ROUNDS = 200
_FORMULA_WEIGHT = 30  # In rows.


def chance_of(table: Table, order: Ints) -> Chance:
    """With the items in `order`."""
    known = "variable" in table.item_data
    variables = table.codes("variable") if known else np.full(len(table.items), -1)
    free = variables < 0  # A categorical value takes no room from other items.
    sizes = table.sizes if free.all() else table.matrix @ free.astype(np.int32)
    classes = _size_classes(sizes)
    chances = _chances_by_size(table, free, sizes, classes)
    lines = *_by_size(chances, free, sizes, classes), *_by_period(table, chances, classes), _habits(table)
    crowding = float(table.sizes @ (table.sizes - 1.0)) / max(table.matrix.nnz, 1) ** 2
    ordered = (each.astype(np.float32)[order] for each in lines)
    return Chance(crowding, table.counts[order], variables[order], *ordered)


def counts_by(table: Table, codes: Ints) -> Sparse:
    """For each number in `codes`, one a row, how many of its rows hold each item."""
    rows = np.arange(table.row_count + 1, dtype=np.int32)
    members = sparse.csc_array((np.ones(table.row_count, np.int32), codes.astype(np.int32), rows))
    return sparse.csr_array(members.tocsr() @ table.matrix)


def _size_classes(sizes: Ints) -> Ints:
    """Each row's class, numbered from 0. The sizes in one lie within a factor of √2."""
    steps = (2 * np.log2(np.maximum(sizes, 0.5)) + 2).astype(np.int32)
    return np.asarray((np.cumsum(np.bincount(steps) > 0) - 1)[steps])


def _chances_by_size(table: Table, free: Flags, sizes: Ints, classes: Ints) -> Floats:
    """The chance that each item is in a row of each class."""
    rows = np.bincount(classes).astype(float)
    chances = np.repeat(table.counts[:, None] / table.row_count, len(rows), axis=1)
    counts, kinds, items_each = np.unique(table.counts[free], return_inverse=True, return_counts=True)
    fitted = _configuration_model(counts, items_each, np.bincount(classes, sizes) / rows, rows)[kinds]
    # A frequent item shows for itself which sizes of row it is in, and no formula fits it as well.
    seen = counts_by(table, classes).toarray().T[free]
    fitted *= (seen + _FORMULA_WEIGHT) / (fitted * rows + _FORMULA_WEIGHT)
    chances[free] = np.minimum(fitted * (table.counts[free] / (fitted @ rows))[:, None], 1)
    return chances


def _by_size(chances: Floats, free: Flags, sizes: Ints, classes: Ints) -> tuple[Floats, Floats]:
    """Two lines an item, such that one item's first times another's second is their expected count.

    In a row of a fixed size, two items with chances p and q meet with chance pq − p(1−p) q(1−q) / d, where d
    is the sum of p(1−p) over all items (Hájek). The spread of the sizes in a class works the other way.
    """
    rows = np.bincount(classes)
    mean = np.bincount(classes, sizes) / rows
    variance = np.bincount(classes, (sizes - mean[classes]) ** 2) / rows
    spreads = chances * (1 - chances) * free[:, None]
    room = np.maximum(spreads.sum(axis=0), 1e-9)
    # No two items meet in a row of one, where the formula is at its worst.
    rows = rows * ~((mean == 1) & free.all())
    lines = np.hstack([chances, spreads])
    return lines, lines * np.concatenate([rows, rows * (variance / room - 1) / room])


def _configuration_model(counts: Ints, items_each: Ints, sizes: Floats, rows_each: Floats) -> Floats:
    """The chance that an item with each count is in a row of each size, fitted to give both back.

    Its odds are an item's factor times a size's, times exp(p / d) since the size is fixed, not a mean.
    """
    odds = np.outer(counts, sizes) / max(int(counts @ items_each), 1)
    fixed = np.ones_like(odds)

    def current() -> Floats:
        return np.asarray(odds * fixed / (1 + odds * fixed))

    for _ in range(_FITTING_ROUNDS):
        odds *= sizes / np.maximum(items_each @ current(), 1e-300)
        shortfall = counts / (current() @ rows_each)
        odds *= shortfall[:, None]
        chances = current()
        if np.allclose(shortfall, 1, atol=1e-4):
            break
        fixed = np.exp(chances / np.maximum(items_each @ (chances * (1 - chances)), 1))
    return chances


def _by_period(table: Table, chances: Floats, classes: Ints) -> tuple[Floats, Floats]:
    """Lines whose product is how much more two items would meet for selling when they do: 1 without times."""
    if table.times is None or table.sizes.max() < 2:
        return np.ones((len(table.items), 1)), np.ones((len(table.items), 1))
    wanted = np.clip(table.row_count // _ROWS_A_PERIOD, _FEWEST_PERIODS, _MOST_PERIODS)
    moments = pd.factorize(table.times, sort=True, use_na_sentinel=False)[0]
    rows_at = np.bincount(moments)
    middles = (rows_at.cumsum() - rows_at / 2) * wanted // table.row_count
    periods = np.unique(middles, return_inverse=True)[1][moments]

    rows = sparse.coo_array((np.ones(table.row_count), (classes, periods))).toarray()
    pace = counts_by(table, periods).toarray().T / np.maximum(chances @ rows, 1e-12)
    # An item that sells under half as fast in the period before or after was not on sale all through this.
    beside = np.pad(pace, ((0, 0), (1, 1)), mode="edge")
    steady = np.minimum(pace, 2 * np.minimum(beside[:, :-2], beside[:, 2:]))
    pairs = np.bincount(periods, table.sizes * (table.sizes - 1.0))
    weights = np.sqrt(pairs / pairs.sum())
    return pace * weights, steady * weights


def _habits(table: Table) -> Floats:
    """Two items' product is how many more meetings to expect from a customer with one, from habit alone."""
    if table.customers is None:
        return np.zeros(len(table.items))
    bought = counts_by(table, table.customers).astype(float)
    bought.data *= bought.data - 1
    other_rows = np.maximum(np.bincount(table.customers) - 1, 1)
    return np.asarray(other_rows**-0.5 @ bought / table.counts)
