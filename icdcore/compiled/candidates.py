"""The items most like each item, by their contexts and their customers."""

from typing import NamedTuple

import numpy as np

from icdcore.common.arrays import Floats, Ints
from icdcore.compiled.jit import compiled
from icdcore.compiled.products import Compressed, add_product, add_shared, clear
from icdcore.compiled.selection import bar_for_best


class Customers(NamedTuple):
    """Two items score (their shared customers − 1 − expected[A] · expected[B]) · scales[A] · scales[B]."""

    of_item: Compressed
    bought: Compressed
    expected: Floats
    scales: Floats


@compiled
def best_candidates(
    profiles: Compressed, by_context: Compressed, customers: Customers, trust: Floats, items: Ints, keep: int
) -> tuple[Ints, Ints, Floats]:
    """For each of `items`, the `keep` others with the largest trust × (context + customer score).

    It gives how many each has, which they are, and the two scores.
    """
    size = len(trust)
    context, shared, scores = np.zeros(size), np.zeros(size, np.int32), np.empty(size)
    waiting, spare = np.empty(size + 1, np.uint32), np.empty(size + 1)
    lengths, used = np.zeros(len(items), np.int64), 0
    others, found = np.empty(keep * len(items), np.int32), np.empty((keep * len(items), 2))
    for number, item in enumerate(items):
        add_product(profiles, item, by_context, context)
        has_buyers = customers.of_item.starts[item + 1] > customers.of_item.starts[item] + 1
        expected, scale = customers.expected[item], customers.scales[item]
        if has_buyers:
            add_shared(customers.of_item, item, customers.bought, shared)
            for other in range(size):
                excess = max(shared[other] - 1 - expected * customers.expected[other], 0.0)
                scores[other] = trust[other] * (context[other] + excess * scale * customers.scales[other])
            clear(shared)
        else:
            for other in range(size):
                scores[other] = trust[other] * context[other]
        scores[item] = 0
        for other in _best(scores, keep, waiting, spare):
            others[used], found[used, 0] = other, context[other]
            found[used, 1] = max(scores[other] / trust[other] - context[other], 0.0)
            used, lengths[number] = used + 1, lengths[number] + 1
        clear(context)
    return lengths, others[:used], found[:used]


@compiled
def _best(scores: Floats, keep: int, waiting: Ints, spare: Floats) -> Ints:
    """The positions of the `keep` best scores. A bar that rises as it goes lets it skip nearly all."""
    count, bar = 0, bar_for_best(spare[:0], keep)
    for start in range(0, len(scores), 32):
        stop, passing = min(start + 32, len(scores)), 0
        for other in range(np.uint64(start), np.uint64(stop)):
            passing += scores[other] > bar
        if passing:
            for other in range(np.uint64(start), np.uint64(stop)):
                waiting[count] = other
                count += scores[other] > bar
        if count > 3 * keep or stop == len(scores):
            for place in range(count):
                spare[place] = scores[waiting[place]]
            bar, kept = max(bar, bar_for_best(spare[:count], keep)), 0
            for other in waiting[:count]:
                waiting[kept] = other
                kept += scores[other] > bar
            count = kept
    return waiting[:count]
