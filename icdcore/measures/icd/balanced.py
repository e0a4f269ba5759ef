"""The balanced step: the paper's circle, without the pull of large baskets, rarity and the item itself.

docs/balanced-icd.md gives the method, and what each part of it is worth.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from icdcore.common.arrays import Floats, Ints
from icdcore.common.progress import Progress, report, subtask
from icdcore.compiled.packing import RowBlock
from icdcore.compiled.smoothing import smoothed_sums
from icdcore.compiled.threads import parallel_bands
from icdcore.measures.counts import name_items
from icdcore.measures.icd.kernels import Kernel, where_it_falls_to
from icdcore.measures.icd.lengths import evidence, profile_lengths
from icdcore.measures.icd.run import Profiles
from icdcore.measures.icd.step import Step
from icdcore.table import Table

# The share of g that goes to other items. It halves at `_FEW_ITEMS`, where the nearest are no longer near.
_GIVEN_AWAY = 0.4
_FEW_ITEMS = 20
# The kernel's input is about 1 at this neighbour. Gaps well under `_LEAST_REACH` count as ties.
_NEIGHBOUR = 6
_LEAST_REACH = 0.01
# The kernel sees this much of the latest distances, and for the rest those without any smoothing.
# At 1, small and categorical tables have several fixed points, or none.
FEEDBACK = 0.05
# How often an item would meet a copy of itself, as a multiple of the estimate from its context.
SELF_MEETINGS = 2
# Each context column is divided by this power of its length, so that the loudest do not drown the rest.
COLUMN_POWER = 0.5
# A context this close to the average has no direction to speak of, so it is not stretched to length 1.
_FAINT = 0.1

_TINY = 1e-12
_NO_CONTEXT = "never seen with another {}: with no context to compare, at √2 (unrelated) from every item."


def row_weights(sizes: Ints, mean_size: float) -> Floats:
    """A large basket says less about each of its items."""
    return np.asarray(1 / (sizes + mean_size))


class BalancedStep(Step):
    default_kernel = "exponential"
    input_title = "distance, on each item's own scale"

    def __init__(
        self, table: Table, blocks: Sequence[RowBlock], kernel: Kernel, sharpness: float, dtype: Any
    ) -> None:
        mean_size = table.matrix.nnz / np.count_nonzero(table.sizes)
        weighted = []
        accompanied, weights = np.zeros((2, len(table.items)))
        for block in blocks:
            sizes = np.diff(block.starts)
            copies = block.weights * (sizes > 1)
            weighted.append(block._replace(weights=copies * row_weights(sizes, mean_size)))
            accompanied += block.item_totals(copies, len(weights))
            weights += block.item_totals(weighted[-1].weights, len(weights))
        super().__init__(table, weighted, kernel, sharpness, dtype)
        self.notes = name_items(table, accompanied == 0, _NO_CONTEXT)
        self._weights = weights.astype(dtype)
        self._evidence = evidence(accompanied, table.counts)
        self._given_away = _GIVEN_AWAY * self.count / (self.count + _FEW_ITEMS)
        self._unsmoothed: Floats | None = None

    @staticmethod
    def auto_sharpness(kernel: Kernel, item_count: int) -> float:
        """Where an item's sixth neighbour gets about e⁻² of what its nearest gets."""
        return where_it_falls_to(kernel, float(np.exp(-2)))

    @staticmethod
    def kernel_input(distances: Floats) -> Floats:
        """Each item's own scale: 0 at its nearest neighbour, and about 1 at its sixth."""
        # An item is at 0 from itself, so its neighbours start at place 1.
        last = min(_NEIGHBOUR, distances.shape[1] - 1)
        nearest = np.sort(np.partition(distances, last, axis=1)[:, : last + 1], axis=1)
        first, reach = nearest[:, [1]], nearest[:, [last]] - nearest[:, [1]] + _LEAST_REACH
        return np.asarray(np.maximum(distances - first, 0) / reach)

    def spread(self, distances: Floats, uninformed: bool) -> None:
        g = self.g[: self.count, : self.count]
        if self._unsmoothed is None:
            np.fill_diagonal(g, 1 - self._given_away)
            if uninformed:
                return
            self.compare(np.empty_like(distances), None)
        unsmoothed = self._unsmoothed
        assert unsmoothed is not None

        def fill(band: slice) -> None:
            seen = unsmoothed[band] + FEEDBACK * (distances[band] - unsmoothed[band])
            with np.errstate(over="ignore"):
                weights = np.array(self.kernel(self.kernel_input(seen) * self.sharpness))
            np.fill_diagonal(weights[:, band], 0)
            weights *= self._given_away / weights.sum(axis=1, keepdims=True)
            # Products of smaller shares would be denormal numbers, which slow every later step.
            np.multiply(weights, weights > _TINY, out=g[band], casting="unsafe")

        parallel_bands(fill, self.count)
        np.fill_diagonal(g, 1 - self._given_away)

    def compare(self, out: Floats, progress: Progress | None) -> Profiles:
        smoothed_sums(self.blocks, self.g, self.sums, subtask(progress, 0, 2))
        # One array holds the sums, then the contexts, the directions and at last the profiles.
        vectors = self.sums[: self.count, : self.count]
        self._sums_to_contexts(vectors)
        self._contexts_to_directions(vectors)
        report(progress, 0.6, "Comparing profiles")
        np.matmul(vectors, vectors.T, out=out)
        lengths = profile_lengths(out, self._evidence)

        def finish(band: slice) -> None:
            # Each profile is made up to length 1 along an axis of its own, so d² = 2 − 2 v·w.
            vectors[band] *= lengths[band, None]
            out[band] *= -2 * lengths[band, None] * lengths
            np.sqrt(out[band] + 2, out=out[band])

        parallel_bands(finish, self.count)
        np.fill_diagonal(out, 0)
        if self._unsmoothed is None:
            self._unsmoothed = out.copy()
        return Profiles(vectors, "more (+) or less (−) than in the average item's rows", 2, squared=True)

    def _sums_to_contexts(self, sums: Floats) -> None:
        """Take each item out of its own rows, and put in how often it would meet a copy of itself."""
        g = self.g[: self.count, : self.count]

        def leave_out(band: slice) -> Floats:
            # From 1 − f(t) = (1 − g_A) (1 − f(t without A)).
            others = np.maximum(sums[band] - self._weights[band, None] * g[band], 0)
            np.divide(others, 1 - g[band], out=sums[band])
            return np.asarray(sums[band].sum(axis=0))

        per_total = 1 / (sum(parallel_bands(leave_out, self.count)) + _TINY)

        def fill_in(band: slice) -> None:
            # No row holds A twice, and smoothing would spread that gap onto A's neighbours.
            # The estimate is the weight that returns to A in two steps: to a context item, and back.
            returning = np.einsum("ac,ac,c->a", sums[band], sums[band], per_total)
            sums[band] += SELF_MEETINGS * returning[:, None] * g[band]

        parallel_bands(fill_in, self.count)

    def _contexts_to_directions(self, contexts: Floats) -> None:
        """Keep what differs from the average context, even out the columns, and scale rows to length 1."""
        counts = self.table.counts.astype(self.dtype)[:, None]
        average = sum(parallel_bands(lambda band: contexts[band].sum(axis=0), self.count)) / counts.sum()

        def centre(band: slice) -> Floats:
            rows = contexts[band]
            rows -= counts[band] * average
            rows /= np.sqrt(counts[band])
            np.fill_diagonal(rows[:, band], 0)
            return np.asarray(np.einsum("ac,ac->c", rows, rows))

        column_scales = (sum(parallel_bands(centre, self.count)) + _TINY) ** (-COLUMN_POWER / 2)
        faint = np.sum((_FAINT * average * column_scales) ** 2)

        def scale(band: slice) -> None:
            rows = contexts[band]
            rows *= column_scales
            rows /= np.sqrt(np.einsum("ac,ac->a", rows, rows)[:, None] + counts[band] * faint + _TINY)

        parallel_bands(scale, self.count)
