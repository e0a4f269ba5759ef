"""The balanced step: the paper's circle, without the pull of basket size, rarity and the item itself."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from icdcore.arrays import Floats
from icdcore.loops.packing import RowBlock
from icdcore.loops.smoothing import smoothed_sums
from icdcore.matrix import Profiles
from icdcore.measures.icd.kernels import Kernel, where_it_falls_to
from icdcore.measures.icd.step import Step
from icdcore.progress import Progress
from icdcore.table import Table

_OWN_SHARE = 0.7


class BalancedStep(Step):
    default_kernel = "exponential"

    def __init__(
        self, table: Table, blocks: Sequence[RowBlock], kernel: Kernel, sharpness: float, dtype: Any
    ) -> None:
        blocks = [
            b._replace(weights=b.weights / np.sqrt(np.maximum(np.diff(b.starts) - 1, 1))) for b in blocks
        ]
        super().__init__(table, blocks, kernel, sharpness, dtype)
        self.weights = sum(
            np.bincount(b.items, np.repeat(b.weights, np.diff(b.starts)), self.count) for b in blocks
        )

    @staticmethod
    def auto_sharpness(kernel: Kernel, item_count: int) -> float:
        return where_it_falls_to(kernel, float(np.exp(-2)))

    @staticmethod
    def kernel_input(distances: Floats, first_item: int) -> Floats:
        sixth = min(6, distances.shape[1] - 1)
        ranked = np.partition(distances, (1, sixth), axis=1)
        return np.maximum(distances - ranked[:, 1:2], 0) / np.maximum(
            ranked[:, [sixth]] - ranked[:, 1:2], 1e-6
        )

    def spread(self, distances: Floats, uninformed: bool) -> None:
        g = self.g[: self.count, : self.count]
        g[:] = 0 if uninformed else self.kernel(self.kernel_input(distances, 0) * self.sharpness)
        np.fill_diagonal(g, 0)
        g *= (1 - _OWN_SHARE) / np.maximum(g.sum(axis=1, keepdims=True), 1e-30)
        np.fill_diagonal(g, _OWN_SHARE)

    def compare(self, out: Floats, progress: Progress | None) -> Profiles:
        smoothed_sums(self.blocks, self.g, self.sums, progress)
        g = self.g[: self.count, : self.count]
        seen = np.maximum(self.sums[: self.count, : self.count] - np.c_[self.weights] * g, 0) / (1 - g)
        expected = np.outer(seen.sum(axis=1), seen.sum(axis=0)) / max(seen.sum(), 1e-30)
        z = (seen - expected) / np.sqrt(np.maximum(expected, 1e-30))
        np.fill_diagonal(z, 0)
        z /= np.maximum(np.linalg.norm(z, axis=1, keepdims=True), 1e-30)
        out[:] = np.sqrt(np.maximum(2 - 2 * z @ z.T, 0))
        np.fill_diagonal(out, 0)
        return Profiles(z, "surprise, scaled to length 1", power=2, squared=True)
