"""The paper's ICD for items that it did not run on: each is placed by its own rows, and moves no other."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from icdcore.common.arrays import Floats, Ints
from icdcore.compiled.cityblock import cityblock
from icdcore.compiled.packing import pack_rows
from icdcore.compiled.smoothing import padded, smoothed_sums
from icdcore.measures.counts import Counts
from icdcore.measures.icd.kernels import paper_shares
from icdcore.measures.icd.run import Run


class Placed(NamedTuple):
    """A line an item, and a column for each item that ICD ran on."""

    positions: Ints
    centroids: Floats  # `padded`.
    g: Floats
    own: Floats  # The weight that an outsider keeps, in a column of its own. It is 0 for the others.


@dataclass(frozen=True, eq=False)
class Solved:
    kept: Ints  # The items that it ran on.
    run: Run
    centroids: Floats  # `padded`.
    scale: float
    notes: list[str]

    @property
    def all(self) -> Placed:
        return Placed(self.kept, self.centroids, self.run.g, np.zeros(len(self.kept)))

    def places(self, positions: Ints) -> Ints:
        return np.searchsorted(self.kept, positions)

    def holds(self, positions: Ints) -> bool:
        return bool(np.isin(positions, self.kept).all())

    def placed(self, shared: Counts, positions: Ints) -> Placed:
        count, inside = len(self.kept), np.isin(positions, self.kept)
        found = self._blank(positions)
        found.centroids[np.flatnonzero(inside)] = self.centroids[self.places(positions[inside])]
        found.g[inside] = self.run.g[self.places(positions[inside])]
        if not inside.all():
            outsiders, lines = np.unique(positions[~inside], return_inverse=True)
            others = self._outsiders(shared, outsiders)
            found.centroids[np.flatnonzero(~inside), :count] = others.centroids[lines, :count]
            found.g[~inside], found.own[~inside] = others.g[lines], others.own[lines]
        return found

    def between(self, first: Placed, second: Placed) -> Floats:
        away = np.empty((len(first.own), len(second.own)), self.centroids.dtype)
        cityblock(first.centroids, away, others=None if second is first else second.centroids)
        apart = first.positions[:, None] != second.positions
        return np.asarray(self.scale * (away + (first.own[:, None] + second.own)) * apart)

    def _blank(self, positions: Ints) -> Placed:
        shape = len(positions), len(self.kept)
        return Placed(positions, padded(*shape, self.centroids.dtype), np.zeros(shape), np.zeros(shape[0]))

    def _outsiders(self, shared: Counts, positions: Ints) -> Placed:
        """Two turns of the circle for these alone, from equal distances."""
        found, company = self._blank(positions), self._smoothed_company(shared, positions)
        away: Floats = np.ones(found.g.shape)
        for turn in range(2):
            away = self.between(found, self.all) if turn else away
            shares = paper_shares(np.pad(away, ((0, 0), (1, 0))), self.run.kernel, self.run.sharpness)
            found.own[:], found.g[:] = shares[:, 0], shares[:, 1:]
            found.centroids[: len(positions), : len(self.kept)] = company + (1 - company) * found.g
        return found

    def _smoothed_company(self, shared: Counts, positions: Ints) -> Floats:
        """The mean of each one's smoothed rows, without its own share in them."""
        table, count, columns = shared.table, len(self.kept), np.append(self.kept, positions)
        rows = table.matrix[np.unique(shared.holders[positions].indices)][:, columns]
        g, sums = (padded(len(columns), count, self.centroids.dtype) for _ in range(2))
        g[:count, :count] = self.run.g
        smoothed_sums(pack_rows(rows.indptr, rows.indices, table.counts[columns]), g, sums)
        return np.asarray(sums[count : len(columns), :count] / table.counts[positions, None])
