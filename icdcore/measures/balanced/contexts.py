"""Steps 1 to 3: what is surprising in each item's rows, in detail (profiles) and in outline (themes)."""

from typing import Any

import numpy as np
from scipy import sparse

from icdcore.common.arrays import Floats, Ints, Sparse
from icdcore.common.progress import Progress, subtask
from icdcore.compiled.contexts import TILE, largest_surprises, squared_meetings, through_rows
from icdcore.compiled.products import Compressed
from icdcore.compiled.selection import best_in_runs
from icdcore.compiled.simd import aligned, round_up
from icdcore.compiled.threads import parallel_map, parallel_spans
from icdcore.measures.counts import Counts
from icdcore.measures.nearest import Nearest
from icdcore.table import Table

# Each context column is divided by this power of its length, so that the loudest do not drown the rest.
COLUMN_POWER = 0.5
PROFILE_ENTRIES = 192
# A context item stays in this many profiles, which keeps the work linear. The themes carry the commonest.
COLUMN_ENTRIES = 1000
THEMES = 32
# A context this close to the average has no direction to speak of, so it is not stretched to length 1.
_FAINT = 0.1
_TINY = 1e-12
_COMPANIONS = 16


def row_weights(sizes: Ints) -> Floats:
    """A large basket says less about each of its items."""
    return np.asarray(1 / (sizes + sizes.sum() / np.count_nonzero(sizes)))


class Contexts:
    """The matrix Z[A, C] = (O[A, C] − n(A) · average(C)) · scale(C), which is never held whole.

    O[A, C] adds up the weights of the rows that hold both, and Z[A, A] = 0.
    """

    def __init__(self, table: Table, progress: Progress | None) -> None:
        self.table, self.shared, self.counts = table, Counts(table), table.counts.astype(float)
        weights = row_weights(table.sizes)
        self.rows = Compressed.pattern_of(table.matrix)
        self._walk = Compressed.pattern_of(self.shared.holders), self.rows, weights
        self._cost = 64 * float(np.square(table.sizes, dtype=float).sum())
        self._own_weights = self.shared.sums_over_rows(weights)
        totals = self.shared.sums_over_rows(weights * (table.sizes - 1))
        self.average = totals / self.counts.sum()
        squares = parallel_spans(
            lambda start, stop: squared_meetings(*self._walk, 1 / self.counts, start, stop),
            len(totals),
            self._cost,
            progress,
            "Collecting contexts",
        )
        # Σ (O − n · average)² / n down each column, multiplied out. O is symmetric.
        squared_lengths = np.concatenate(squares) - self.average * (totals + self.counts * self.average)
        floor = 1e-6 * self.average * totals + _TINY
        self.scales = np.maximum(squared_lengths, floor) ** (-COLUMN_POWER / 2)
        self._faint = self.counts * _FAINT * np.linalg.norm(self.average * self.scales)

    def profiles(self, progress: Progress | None) -> Sparse:
        """The largest entries of each row of Z, scaled to length 1."""
        size = len(self.counts)
        # Never meeting is a surprise only where chance would have brought a meeting.
        expected = np.argsort(-self.shared.company, kind="stable")
        least = self.counts.sum() / self.counts
        expected_count = np.searchsorted(-self.shared.company[expected], -least, side="right")
        arrays = *self._walk, self.average, self.scales, expected, expected_count, PROFILE_ENTRIES
        parts = parallel_spans(
            lambda start, stop: largest_surprises(*arrays, start, stop),
            size,
            2 * self._cost,
            progress,
            "Collecting contexts",
        )
        lengths, columns, values = map(np.concatenate, zip(*parts, strict=True))
        items = np.repeat(np.arange(size), lengths)
        values /= self._stretch(np.bincount(items, values**2, size))[items]
        starts = np.r_[0, lengths.cumsum()].astype(np.int32)
        by_context = sparse.csr_array((values.astype(np.float32), columns, starts), (size, size)).tocsc()
        by_context.data *= best_in_runs(by_context.indptr, np.abs(by_context.data), COLUMN_ENTRIES)
        by_context.eliminate_zeros()
        return by_context.tocsr()

    def themes(self, progress: Progress | None) -> Floats:
        """Each row of Z along the leading directions of Z / √n, scaled to length 1."""
        size = len(self.counts)
        basis = np.eye(size) if size <= THEMES else self._first_basis()
        for number in range(2 * (size > THEMES)):  # Two rounds of subspace iteration.
            rows = self._times(basis, subtask(progress, 2 * number, 5)) / self.counts[:, None]
            basis = _orthonormal(self._transposed_times(rows, subtask(progress, 2 * number + 1, 5)))
        rows = self._times(basis, subtask(progress, 4, 5))
        themes = np.zeros((size, round_up(THEMES, TILE)))
        themes[:, : rows.shape[1]] = rows / self._stretch(np.einsum("ij,ij->i", rows, rows))[:, None]
        return themes

    def _stretch(self, squared_lengths: Any) -> Floats:
        return np.asarray(np.sqrt(squared_lengths + self._faint**2 + _TINY))

    def _first_basis(self) -> Floats:
        """Random signs, seeded by each item's company, so that neither order nor names have a say."""
        second_hand = self.shared.sums_over_rows(self.table.matrix @ self.counts)
        marks = second_hand.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) + self.table.counts.view(
            np.uint64
        )
        for _ in range(2):
            marks = (marks ^ marks >> np.uint64(31)) * np.uint64(0xBF58476D1CE4E5B9)
        return np.asarray(
            (marks[:, None] >> np.arange(64 - THEMES, 64, dtype=np.uint64) & np.uint64(1)) - 0.5
        )

    def _times(self, matrix: Floats, progress: Progress | None) -> Floats:
        scaled = matrix * self.scales[:, None]
        return np.asarray(
            self._meetings_times(scaled, progress) - np.outer(self.counts, self.average @ scaled)
        )

    def _transposed_times(self, matrix: Floats, progress: Progress | None) -> Floats:
        product = self._meetings_times(matrix, progress) - np.outer(self.average, self.counts @ matrix)
        return np.asarray(product * self.scales[:, None])

    def _meetings_times(self, matrix: Floats, progress: Progress | None) -> Floats:
        """O times `matrix`, with O[A, A] set to what is expected there."""

        def product(start: int) -> Floats:
            part = matrix[:, start : start + TILE]
            tile, out = aligned(len(part), TILE, float), aligned(len(part), TILE, float)
            tile[:, : part.shape[1]] = part
            through_rows(self.rows, self._walk[2], tile, out)
            return out[:, : part.shape[1]]

        cost = 4 * self.table.matrix.nnz * matrix.shape[1]
        tiles = parallel_map(
            product, range(0, max(matrix.shape[1], 1), TILE), cost, progress, "Finding themes"
        )
        return np.asarray(
            np.hstack(tiles) + (self.counts * self.average - self._own_weights)[:, None] * matrix
        )


def companions_in(profiles: Sparse) -> Ints:
    """The items that stand out most in each profile, the most first, and −1 where there are too few."""
    size = profiles.shape[0]
    found = Nearest.empty(size, _COMPANIONS)
    away = np.where(profiles.data > 0, -profiles.data.astype(float), np.inf)
    found.fill(slice(None), profiles.indptr.astype(int), profiles.indices.astype(int), away, np.arange(size))
    return found.positions.astype(np.int32)


def _orthonormal(matrix: Floats) -> Floats:
    squares, directions = np.linalg.eigh(matrix.T @ matrix)
    kept = squares > 1e-12 * squares.max(initial=0) + _TINY
    return np.asarray(matrix @ (directions[:, kept] / np.sqrt(squares[kept])))
