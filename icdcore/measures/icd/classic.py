"""The paper's ICD: section 2.3 of Das and Mannila, with K applied to sharpness × distance."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from icdcore.common.arrays import Floats, Ints
from icdcore.common.errors import InputError
from icdcore.common.limits import MAX_ITEMS
from icdcore.common.progress import Progress, at_the_start, subtask
from icdcore.compiled.cityblock import cityblock
from icdcore.compiled.packing import RowBlock, pack_rows
from icdcore.compiled.selection import keep_nearest_in_block
from icdcore.compiled.smoothing import padded, smoothed_sums
from icdcore.compiled.threads import parallel_bands
from icdcore.measures.counts import Counts
from icdcore.measures.icd.iterated import Iterated
from icdcore.measures.icd.iteration import iterate
from icdcore.measures.icd.kernels import Kernel, half_weight_sharpness, paper_shares
from icdcore.measures.icd.placing import Solved
from icdcore.measures.icd.starts import first_distances
from icdcore.measures.matrix import Distances
from icdcore.measures.model import Profiles, frequent_with
from icdcore.measures.nearest import Nearest
from icdcore.measures.row_spaces import PaperSpace, SmoothSpace
from icdcore.table import Table

_ALL_ALIKE = "All items have the same centroid, so every distance is 0."


class PaperCircle:
    """It reuses its arrays, so each turn overwrites `g` and the centroids of the turn before."""

    def __init__(self, blocks: Sequence[RowBlock], counts: Floats, kernel: Kernel, sharpness: float) -> None:
        self._blocks, self._counts, self.kernel, self.sharpness = blocks, counts, kernel, sharpness
        self.g, self.centroids = (padded(len(counts), len(counts), counts.dtype) for _ in range(2))
        self.scale = 1.0

    def turn(self, values: Floats, out: Floats, progress: Progress | None) -> None:
        count, sums = len(values), self.centroids

        def spread(band: slice) -> None:
            shares = paper_shares(values[band], self.kernel, self.sharpness)
            # A fast-falling kernel leaves denormal numbers, which would slow the pass a hundredfold.
            np.maximum(shares, 1e-30, out=self.g[band, :count], casting="unsafe")

        parallel_bands(spread, count)
        smoothed_sums(self._blocks, self.g, sums, subtask(progress, 0, 2))
        parallel_bands(lambda band: np.divide(sums[band], self._counts[band, None], sums[band]), count)
        cityblock(sums, out, subtask(progress, 1, 2))

        # The paper's "average pairwise distance" counts all m² cells, the diagonal too.
        mean = sum(parallel_bands(lambda band: out[band].sum(axis=1).sum(dtype=float), count)) / out.size
        only_rounding = mean < 8 * np.finfo(out.dtype).eps * sums[0].sum()
        self.scale = 0.0 if only_rounding else float(1 / mean)
        parallel_bands(lambda band: np.multiply(out[band], self.scale, out[band]), count)

    def snapshot(self, values: Floats) -> Floats:
        return values.copy()


class Icd(Iterated):
    """It needs every pair, so on a large table it runs on the most frequent items, and places the rest."""

    default_kernel, input_title = "inverse", "distance"
    auto_sharpness = staticmethod(half_weight_sharpness)

    def __init__(self, table: Table, progress: Progress | None, **settings: Any) -> None:
        super().__init__(table, **settings)
        self._shared, self._recent = Counts(table), list[Solved]()
        if len(frequent_with(table)) == len(table.items):
            self.run = self._solved(None, progress).run

    def between(self, first: Ints, second: Ints, progress: Progress | None = None) -> Floats:
        solved = self._solved(max(first, second, key=len), progress)
        if solved.holds(first) and solved.holds(second):
            return np.asarray(solved.run.values[np.ix_(solved.places(first), solved.places(second))])
        return solved.between(solved.placed(self._shared, first), solved.placed(self._shared, second))

    def profiles(self, positions: Ints) -> Profiles:
        solved = self._solved(positions, None)
        placed, outside = solved.placed(self._shared, positions), ~np.isin(positions, solved.kept)
        vectors = placed.centroids[: len(positions), : len(solved.kept)], np.diag(placed.own)[:, outside]
        columns = np.append(solved.kept, positions[outside])
        return Profiles(np.hstack(vectors), columns, "mean of the item's smoothed rows", scale=solved.scale)

    def kernel_inputs(self, result: Distances) -> Floats:
        rows = min(len(result), 1 + 2**18 // len(result))
        return result.values[:rows][~np.eye(rows, len(result), dtype=bool)]

    def shares_of(self, position: int, beside: Ints) -> pd.Series[float]:
        solved = self._solved(np.union1d(beside, position), None)
        placed = solved.placed(self._shared, np.array([position]))
        shares = pd.Series(placed.g[0], [self.table.items[i] for i in solved.kept])
        if placed.own[0]:
            shares[self.table.items[position]] = placed.own[0]
        return shares

    def _result(self, positions: Ints, progress: Progress | None) -> Distances:
        solved = self._solved(positions, progress)
        if solved.holds(positions):
            run = solved.run.among(solved.places(positions))
        else:
            placed, inside = solved.placed(self._shared, positions), np.isin(positions, solved.kept)
            g = np.diag(placed.own)
            g[:, inside] = placed.g[:, solved.places(positions[inside])]
            sizes = self._shared.basket_sizes[positions]
            run = solved.run.drawn(np.asarray, solved.between(placed, placed), g, sizes)
        return self._labelled(positions, run.values, run)

    def _fill_nearest(self, found: Nearest, positions: Ints, within: Ints, progress: Progress | None) -> None:
        kept, codes = self._solved(positions, progress).kept, within[positions, None]
        away = self.between(positions, kept)
        away[(codes != within[kept]) | (codes < 0) | (positions[:, None] == kept)] = np.inf
        keep_nearest_in_block(kept, away, self.table.name_ranks, *found)

    @property
    def notes(self) -> list[str]:
        """A large table is solved only when it is asked something, so it has none as a whole."""
        return super().notes if self.run else []

    def notes_for(self, positions: Ints) -> list[str]:
        return self._solved(positions, None).notes

    def _smooth_space(self) -> SmoothSpace:
        solved = self._solved(None, None)
        return PaperSpace(solved.run.g, solved.kept, solved.scale)

    def _solved(self, chosen: Ints | None, progress: Progress | None) -> Solved:
        kept, settings = frequent_with(self.table), self.settings
        # Only the items that it ran on have steps and ends.
        if chosen is not None and (len(chosen) > len(kept) or settings.keep_steps or settings.starts > 1):
            kept = frequent_with(self.table, chosen)
        solved = next((each for each in self._recent if np.array_equal(each.kept, kept)), None)
        solved = solved or self._solve(kept, progress)
        self._recent = [solved, *(each for each in self._recent if each is not solved)][:2]
        return solved

    def _solve(self, kept: Ints, progress: Progress | None) -> Solved:
        count, settings, whole = len(kept), self.settings, len(kept) == len(self.table.items)
        if count > MAX_ITEMS:
            raise InputError(
                f"ICD needs every pair, so it takes at most {MAX_ITEMS:,} items, and here are {count:,}. "
                "Choose some of them, or use Balanced ICD."
            )
        settings.require_room(count**2)
        table = self.table if whole else self.table.take_items(kept)
        # Single precision is twice as fast, and right to about 1e-6. Small tables have no need of it.
        dtype = np.float64 if count <= 64 or settings.tolerance < 1e-5 else np.float32
        blocks = pack_rows(table.matrix.indptr, table.matrix.indices, table.counts, at_the_start(progress))
        sharpness = self._sharpness(count)
        circle, values, run = iterate(
            lambda: PaperCircle(blocks, table.counts.astype(dtype), self.kernel, sharpness),
            lambda random: first_distances(settings.start, table.items, random, dtype),
            settings,
            progress,
        )
        run = run.drawn(
            np.asarray, values.astype(float), circle.g[:count, :count], Counts(table).basket_sizes
        )
        notes = [*([] if circle.scale else [_ALL_ALIKE]), *run.notes]
        if not whole:
            notes.append(
                f"The paper's method needs every pair, so it takes its context and its neighbours from "
                f"{count:,} of the {len(self.table.items):,} items: the most frequent."
            )
        return Solved(kept, run, circle.centroids, circle.scale, notes)
