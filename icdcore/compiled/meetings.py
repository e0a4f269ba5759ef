"""Counting how often pairs meet, and scoring that against chance, with no items × items array.

Items are numbered by falling frequency, and rows so that each customer's are consecutive.
"""

from math import log, sqrt
from typing import NamedTuple

import numba
import numpy as np

from icdcore.common.arrays import Floats, Ints
from icdcore.compiled.threads import compiled, inlined

# Fewer meetings, seen or expected, can prove nothing, so such pairs are not tested.
FEWEST = 3
# With enough rows even 3% over chance is sure, yet it says nothing. A verdict needs this much.
MARGIN = 0.1
SCORE_STEP, SCORE_BINS = 1 / 256, 2560
# The families of tests. Apart, a billion pairs of rare items do not raise the bar for the common ones.
COMMON_OVER, COMMON_UNDER, RARE_OVER = range(3)


class Chance(NamedTuple):
    """What chance predicts. A line an item: a pair's figure is the product of two lines."""

    crowding: float  # Times two counts: roughly the meetings to expect.
    counts: Ints
    variables: Ints  # Two items with the same number, unless it is −1, exclude each other.
    by_size: Floats
    by_size_weighted: Floats  # With `by_size`: the meetings to expect from frequencies and row sizes.
    by_period: Floats  # With itself: the factor for selling at the same times.
    by_full_period: Floats  # The same, without the periods in which an item came or went.
    habits: Floats  # How many more times a customer with one chance meeting would have it.


@numba.njit(fastmath=True, forceinline=True)  # type: ignore[untyped-decorator]
def _dot(left: Floats, a: int, right: Floats, b: int) -> float:
    """`fastmath` lets the sum use vector instructions, which halves the time of the whole test."""
    total = np.float32(0)
    for column in range(left.shape[1]):
        total += left[a, column] * right[b, column]
    return max(float(total), 0.0)


@inlined
def _deviate(seen: float, expected: float, trials: float) -> float:
    """The normal deviate with the binomial tail of `seen`: the root of the deviance (Peizer and Pratt)."""
    share = min(expected / trials, 1.0)
    hits = seen - (1 + share) / 3 if seen > expected else seen + (2 - share) / 3
    if (hits - expected) * (seen - expected) <= 0 or not 0 < hits < trials or not 0 < share < 1:
        return 0.0
    misses = trials - hits
    return sqrt(max(2 * (hits * log(hits / expected) + misses * log(misses / (trials - expected))), 0.0))


@inlined
def _repeats(chance: Chance, a: int, b: int, shared: int, squares: int) -> float:
    """How many meetings make one piece of evidence: as seen among these customers, or as habits predict."""
    return float(max(squares / max(shared, 1), 1 + chance.habits[a] * chance.habits[b]))


@inlined
def _common(chance: Chance, a: int, b: int) -> bool:
    """Whether chance would have the two meet often enough for a shortfall to show."""
    return bool(chance.crowding * chance.counts[a] * chance.counts[b] >= FEWEST)


@inlined
def _score(chance: Chance, a: int, b: int, shared: int, squares: int) -> float:
    """Standard deviations above chance, or under it. 0 for a pair that is not tested or hardly differs."""
    if chance.variables[a] == chance.variables[b] >= 0:
        return 0.0
    by_size = _dot(chance.by_size, a, chance.by_size_weighted, b)
    repeats = _repeats(chance, a, b, shared, squares)
    seen, trials = shared / repeats, min(chance.counts[a], chance.counts[b]) / repeats
    if seen > FEWEST - 1:
        expected = by_size * _dot(chance.by_period, a, chance.by_period, b)
        if shared > (1 + MARGIN) * expected:
            return _deviate(seen, expected / repeats, trials)
    if _common(chance, a, b):
        expected = by_size * _dot(chance.by_full_period, a, chance.by_full_period, b)
        if shared < (1 - MARGIN) * expected:
            return -_deviate(seen, expected / repeats, trials)
    return 0.0


@compiled
def tally_scores(
    chance: Chance,
    items: Ints,
    item_starts: Ints,
    item_rows: Ints,
    row_starts: Ints,
    row_items: Ints,
    customers: Ints,
) -> tuple[Ints, int]:
    """Pairs each of `items` with every more frequent item.

    Gives a histogram of the scores in each of the three families, and the number of common pairs.
    """
    histograms, common_pairs = np.zeros((3, SCORE_BINS), np.int64), 0
    # For each other item: meetings, the sum of each customer's squared, the last customer, and theirs.
    met = np.zeros((len(chance.counts), 4), np.int64)
    touched = np.empty(len(chance.counts) + 1, np.int32)
    for a in items:
        found = 0
        for row in item_rows[item_starts[a] : item_starts[a + 1]]:
            customer = customers[row]
            for place in range(row_starts[row], row_starts[row + 1]):
                b = row_items[place]
                if b >= a:
                    break
                touched[found] = b
                found += met[b, 0] == 0
                earlier = met[b, 3] * (met[b, 2] == customer)
                met[b, 0] += 1
                met[b, 1] += 2 * earlier + 1
                met[b, 2], met[b, 3] = customer, earlier + 1
        frequent = 0
        while frequent < a and _common(chance, a, frequent):
            score = _score(chance, a, frequent, met[frequent, 0], met[frequent, 1])
            histograms[COMMON_UNDER if score < 0 else COMMON_OVER, _bin(score)] += 1
            frequent += 1
        common_pairs += frequent
        for b in touched[:found]:
            if met[b, 0] >= FEWEST and b >= frequent:
                histograms[RARE_OVER, _bin(_score(chance, a, b, met[b, 0], met[b, 1]))] += 1
            met[b, 0] = met[b, 1] = met[b, 3] = 0
    return histograms, common_pairs


@inlined
def _bin(score: float) -> int:
    return min(int(abs(score) / SCORE_STEP), SCORE_BINS - 1)


@compiled
def judge_pairs(
    chance: Chance, frequent: Ints, rare: Ints, item_starts: Ints, item_rows: Ints, customers: Ints
) -> Floats:
    """For each pair: shared rows, shared customers, expected rows, repeats, score and family.

    Pairs with the same `frequent` item should be consecutive. Pairs that cannot meet get the score NaN.
    """
    out = np.empty((6, len(rare)))
    in_row, in_customer = np.full(len(customers), -1, np.int32), np.full(customers[-1] + 1, -1, np.int32)
    for pair in range(len(rare)):
        a, b = rare[pair], frequent[pair]
        if pair == 0 or b != frequent[pair - 1]:
            for row in item_rows[item_starts[b] : item_starts[b + 1]]:
                in_row[row] = in_customer[customers[row]] = b
        shared = squares = buyers = earlier = 0
        last = -1
        for row in item_rows[item_starts[a] : item_starts[a + 1]]:
            customer, meets = customers[row], in_row[row] == b
            buyers += (customer != last) & (in_customer[customer] == b)
            earlier *= customer == last
            shared += meets
            squares += meets * (2 * earlier + 1)
            earlier += meets
            last = customer
        by_size = _dot(chance.by_size, a, chance.by_size_weighted, b)
        expected = min(by_size * _dot(chance.by_period, a, chance.by_period, b), chance.counts[a])
        score = _score(chance, a, b, shared, squares)
        missed = shared == 0 and by_size >= FEWEST
        missed = missed and _dot(chance.by_full_period, a, chance.by_full_period, b) == 0
        if missed or a == b or chance.variables[a] == chance.variables[b] >= 0:
            expected, score = shared, np.nan
        out[0, pair], out[1, pair], out[2, pair] = shared, buyers, expected
        out[3, pair], out[4, pair] = _repeats(chance, a, b, shared, squares), score
        out[5, pair] = COMMON_UNDER if score < 0 else COMMON_OVER if _common(chance, a, b) else RARE_OVER
    return out
