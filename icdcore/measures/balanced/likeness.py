"""Step 4: the items most like each item, by the contexts and the customers that they share."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from icdcore.common.arrays import Floats, Ints, Sparse
from icdcore.common.ones import pool_rows
from icdcore.common.progress import Progress
from icdcore.compiled.candidates import Customers, best_candidates
from icdcore.compiled.products import Compressed
from icdcore.compiled.threads import parallel_spans
from icdcore.table import Table

CANDIDATES = 64
RARE = 3  # An item that has company this often is half trusted.


class Candidates(NamedTuple):
    """A run of `others` for each item, with a column of `scores` for context and one for customers."""

    starts: Ints
    others: Ints
    scores: Floats


class Likeness:
    def __init__(self, table: Table, profiles: Sparse) -> None:
        self._profiles = Compressed.of(profiles, np.float32), Compressed.of(profiles.T.tocsr(), np.float32)
        self._cost = 16 * float(np.square(np.bincount(profiles.indices), dtype=float).sum())
        owners = table.customers
        bought = table.matrix if owners is None else pool_rows(table.matrix, owners)
        self.trust = _trust(bought)
        # A customer seen once adds nothing to the basket.
        regulars = bought[:0] if owners is None else bought[np.bincount(owners) > 1]
        self._customers = _customers(regulars)
        self._cost += 16 * float(np.square(np.diff(regulars.indptr), dtype=float).sum())

    def candidates(self, items: Ints, progress: Progress | None) -> Candidates:
        def find(start: int, stop: int) -> tuple[Ints, Ints, Floats]:
            return best_candidates(
                *self._profiles, self._customers, self.trust, items[start:stop], CANDIDATES
            )

        cost = len(items) * (self._cost / len(self.trust) + 8 * len(self.trust))
        parts = parallel_spans(find, len(items), cost, progress, "Comparing items")
        lengths, others, scores = map(np.concatenate, zip(*parts, strict=True))
        return Candidates(np.r_[0, lengths.cumsum()], others, scores)

    def evidence(self, owners: Ints, others: Ints, scores: Floats) -> Floats:
        """Both scores in the form that chance is judged on. For customers that is in standard deviations."""
        _, _, expected, scales = self._customers
        excess = scores[:, 1] / scales[owners] / scales[others]
        deviations = excess / np.sqrt(excess + 1 + expected[owners] * expected[others])
        return np.column_stack([scores[:, 0] * self.trust[owners] * self.trust[others], deviations])


def _trust(bought: Sparse) -> Floats:
    """From 0 to 1, by the number of rows, or of customers, in which an item has company.

    In a table of a dozen rows every item is in few, so there "rare" is a tenth of the usual count.
    """
    sizes = np.diff(bought.indptr)
    counts = np.bincount(bought.indices, minlength=bought.shape[1]).astype(float)
    accompanied = counts - np.bincount(bought.indices[bought.indptr[:-1][sizes == 1]], minlength=len(counts))
    rare = min(RARE, np.average(counts, weights=counts) / 10)
    return np.asarray(accompanied**2 / (accompanied**2 + rare**2))


def _customers(bought: Sparse) -> Customers:
    of_item = sparse.csr_array(bought.T)
    counts, sizes = np.diff(of_item.indptr), np.diff(bought.indptr).astype(float)
    # Customers who buy much make everything meet.
    expected = counts * np.linalg.norm(sizes) / max(sizes.sum(), 1)
    scales = 1 / np.sqrt(np.maximum(counts, 1))
    return Customers(Compressed.pattern_of(of_item), Compressed.pattern_of(bought), expected, scales)
