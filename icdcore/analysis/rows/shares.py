"""Which items one set of rows holds more often than another, beyond chance."""

import numpy as np
from scipy import sparse, special

from icdcore.common.arrays import Floats, Ints, Sparse
from icdcore.table import Table

FALSE_ALARM = 0.05


def share_scores(table: Table, inside: Ints, outside: Ints, strata: Ints | None = None) -> Floats:
    """For each item, by how many standard deviations the rows `inside` hold it more often.

    It is the root of a G-test, allowing for customers who repeat themselves. With `strata`, a number for
    each of the table's rows, only rows of the same number are compared.
    """
    rows = np.concatenate([inside, outside])
    matrix, is_inside = table.matrix[rows], np.arange(len(rows)) < len(inside)
    kinds = np.zeros(len(rows), int) if strata is None else strata[rows]
    usually_inside = (np.bincount(kinds, is_inside) / np.maximum(np.bincount(kinds), 1))[kinds]
    weights = is_inside - usually_inside

    held, seen, expected = (np.array([np.ones(len(rows)), is_inside, usually_inside]) @ matrix).astype(float)
    deviance = sum(
        special.kl_div(np.maximum(base + sign * seen, 0), np.maximum(base + sign * expected, 1e-12))
        for base, sign in ((0, 1), (held, -1), (len(inside), -1), (len(outside) - held, 1))
    )
    if table.customers is not None and weights.any():
        deviance /= _design_effect(matrix, table.customers[rows], weights, held / len(rows))
    return np.asarray(np.sign(seen - expected) * np.sqrt(2 * np.maximum(deviance, 0)))


def least_score(tests: int) -> float:
    """What chance lets the highest of so many scores reach only 5% of the time."""
    return float(-special.ndtri(FALSE_ALARM / max(tests, 1)))


def _design_effect(matrix: Sparse, customers: Ints, weights: Floats, shares: Floats) -> Floats:
    """How many times more a weighted count varies than it would if every row had its own customer."""
    spread = np.maximum(shares * (1 - shares), 1e-12)

    def squares(each_row: Floats) -> tuple[Floats, float]:
        """Over customers: the sum of squares of their weighted surplus of each item, and of their weight."""
        members = sparse.csr_array((each_row, (customers, np.arange(len(customers)))))
        counts, totals = members @ matrix, np.bincount(customers, each_row)
        surplus = counts.power(2).sum(axis=0) - 2 * shares * (totals @ counts) + shares**2 * (totals @ totals)
        return surplus / spread, float(totals @ totals)

    (as_seen, by_customer), by_row = squares(weights), float(weights @ weights)
    # A few customers who all lack an item show no spread, so what habits elsewhere predict counts too.
    repeats, pairs = squares(np.ones(len(customers)))
    loyalty = (repeats - len(customers)) / max(pairs - len(customers), 1)
    return np.asarray(np.maximum(np.maximum(as_seen, by_row + loyalty * (by_customer - by_row)) / by_row, 1))
