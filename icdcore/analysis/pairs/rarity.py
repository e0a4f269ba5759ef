"""Which items are too rare for their distances to be trusted."""

import numpy as np

from icdcore.common.arrays import Flags, Ints
from icdcore.table import Table


def with_context(table: Table) -> Flags:
    """The items that share a row with another."""
    return np.asarray((table.sizes > 1).astype(np.int32) @ table.matrix > 0)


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
