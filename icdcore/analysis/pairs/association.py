"""Bought instead, or bought together: a similar context, told apart by lift."""

from typing import Any, NamedTuple

import numpy as np

from icdcore.common.arrays import Flags, Floats, Ints

INSTEAD, TOGETHER, NEITHER, UNSURE = "instead", "together", "neither", "too little data"
_Z = 1.96
# Wilson's lower bound is too bold for one or two meetings of rare items.
_FEWEST_MEETINGS = 3
# With enough rows even a lift of 0.97 is surely under 1, yet it says nothing of substitutes.
_AS_CHANCE = 0.9, 1.1


class Lift(NamedTuple):
    """How many times more often than chance two items meet, with a 95% interval."""

    value: Floats
    low: Floats
    high: Floats
    verdict: Any


def lift(both: Ints, first: Ints, second: Ints, row_count: int) -> Lift:
    """The interval is Wilson's, for the share of the rarer item's rows that hold the other."""
    trials = np.minimum(first, second).astype(float)
    chance = np.maximum(first, second) / row_count
    share = both / trials
    centre = both + _Z**2 / 2
    margin = _Z * np.sqrt(both * (1 - share) + _Z**2 / 4)
    low, high = (np.clip((centre + side * margin) / (trials + _Z**2), 0, 1) / chance for side in (-1, 1))
    cases = {
        NEITHER: (low > _AS_CHANCE[0]) & (high < _AS_CHANCE[1]),
        INSTEAD: high < 1 - 1e-9,
        TOGETHER: (low > 1) & (both >= _FEWEST_MEETINGS),
    }
    verdict = np.select(list(cases.values()), list(cases), UNSURE)
    return Lift(share / chance, low, high, verdict)


def close_pairs(values: Floats, has_context: Flags) -> Flags:
    """The pairs in which each item is among the other's √m / 2 nearest."""
    count = len(values)
    nearest = min(max(round(count**0.5 / 2), 1), count - 1)
    reach = np.empty(count)
    for top in range(0, count, 256):
        band = np.where(has_context, values[top : top + 256], np.inf)
        reach[top : top + 256] = np.partition(band, nearest, axis=1)[:, nearest] + 1e-12
    # Where ties reach the farthest item, being "among the nearest" says nothing.
    farthest = values.max(axis=1, keepdims=True)
    within = (values <= reach[:, None]) & ((values < farthest - 1e-12) | (farthest == 0)) & has_context
    np.fill_diagonal(within, False)
    return np.asarray(within & within.T)


def noisy_below(shared: Ints) -> int:
    """How many rows an item needs before its context stands out from chance, judged from this table.

    An item's χ² for each degree of freedom is 1 from noise, plus a signal that grows with its count. This
    is where a typical item's signal reaches half of its noise. It never calls most of the items rare.
    """
    counts = shared.diagonal()
    totals = shared.sum(axis=1, dtype=float) - counts
    sample = np.arange(0, len(counts), 1 + len(counts) // 500)
    expected = np.maximum(np.outer(totals[sample], totals) / max(totals.sum(), 1), 1e-12)
    squares = (shared[sample] - expected) ** 2 / expected
    squares[np.arange(len(sample)), sample] = 0
    signal = np.median((squares.sum(axis=1) / (len(counts) - 1) - 1) / counts[sample])
    usual = np.median(counts)
    return int(np.clip(0.5 / max(signal, 1e-12), min(30, max(usual // 2, 1)), usual))
