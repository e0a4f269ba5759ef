"""The paper's ICD as a fitted model."""

from dataclasses import replace
from typing import Any

import numpy as np

from icdcore.common.arrays import Floats, Ints
from icdcore.common.errors import InputError
from icdcore.common.limits import MAX_ITEMS
from icdcore.common.progress import Progress
from icdcore.measures.icd.balanced import BalancedStep
from icdcore.measures.icd.classic import ClassicStep
from icdcore.measures.icd.iteration import iterate
from icdcore.measures.matrix import Distances
from icdcore.measures.model import Model, Profiles, frequent_with
from icdcore.measures.nearest import Nearest
from icdcore.measures.row_spaces import CosineSpace, PaperSpace, SmoothSpace
from icdcore.table import Table


class Icd(Model):
    step: Any = ClassicStep

    def __init__(self, table: Table, progress: Progress | None, **settings: Any) -> None:
        super().__init__(table)
        self._settings = settings
        self._kept = frequent_with(table)
        self._base = self._iterate(self._kept, progress)
        self.run, self.notes = self._base[0].run, self._base[0].notes

    def _iterate(self, kept: Ints, progress: Progress | None) -> Any:
        if len(kept) > MAX_ITEMS:
            raise InputError("ICD needs every pair, so choose at most 10,000 items.")
        whole = len(kept) == len(self.table.items)
        table = self.table if whole else self.table.take_items(kept)
        result, profiles = iterate(self.step, table, progress, **self._settings)
        if not whole:
            result.notes.append(f"It ran on {len(kept):,} items: the chosen ones, and the most frequent.")
        return result, profiles

    def _holding(self, chosen: Ints, progress: Progress | None) -> Any:
        kept = frequent_with(self.table, chosen)
        return kept, *(self._base if np.array_equal(kept, self._kept) else self._iterate(kept, progress))

    def between(self, first: Ints, second: Ints, progress: Progress | None = None) -> Floats:
        kept, result, _ = self._holding(np.union1d(first, second), progress)
        return np.asarray(result.values[np.ix_(np.searchsorted(kept, first), np.searchsorted(kept, second))])

    def _result(self, positions: Ints, progress: Progress | None) -> Distances:
        _, result, _ = self._holding(positions, progress)
        result = result.subset([self.table.items[i] for i in positions])
        return replace(
            result, measure=self.measure, parameters=self.parameters, fitted=self, places=positions
        )

    def _fill_nearest(self, found: Nearest, positions: Ints, within: Ints, progress: Progress | None) -> None:
        kept, result, _ = self._holding(positions, progress)
        away, own = result.values[np.searchsorted(kept, positions)], positions[:, None]
        away[(own == kept) | (within[own] != within[kept]) | (within[own] < 0)] = np.inf
        found.fill(
            slice(None), np.arange(len(own) + 1) * len(kept), kept, away.ravel(), self.table.name_ranks
        )

    def profiles(self, positions: Ints) -> Profiles:
        kept, _, p = self._holding(positions, None)
        return Profiles(
            p.vectors[np.searchsorted(kept, positions)], kept, p.unit, p.power, p.scale, p.squared
        )

    def _smooth_space(self) -> SmoothSpace:
        return PaperSpace(self._base[0].run.g, self._kept, self._base[1].scale)


class BalancedIcd(Icd):
    step = BalancedStep

    def _smooth_space(self) -> SmoothSpace:
        from scipy import sparse

        g = sparse.coo_array(self._base[0].run.g * (1 - np.eye(len(self._kept))))
        size = len(self.table.items)
        return CosineSpace(sparse.csr_array((g.data, (self._kept[g.row], self._kept[g.col])), (size, size)))
