"""The paper's step: section 2.3 of Das and Mannila, with K applied to sharpness × distance."""

import numpy as np

from icdcore.common.arrays import Floats
from icdcore.common.progress import Progress, subtask
from icdcore.compiled.cityblock import cityblock
from icdcore.compiled.smoothing import smoothed_sums
from icdcore.compiled.threads import parallel_bands
from icdcore.measures.icd.kernels import Kernel, half_weight_sharpness, paper_shares
from icdcore.measures.icd.run import Profiles
from icdcore.measures.icd.step import Step

_ALL_ALIKE = "All items have the same centroid, so every distance is 0."


class ClassicStep(Step):
    default_kernel = "inverse"

    @staticmethod
    def auto_sharpness(kernel: Kernel, item_count: int) -> float:
        return half_weight_sharpness(kernel, item_count)

    @staticmethod
    def kernel_input(distances: Floats) -> Floats:
        return distances

    def spread(self, distances: Floats, uninformed: bool) -> None:
        def fill(band: slice) -> None:
            shares = paper_shares(distances[band], self.kernel, self.sharpness)
            # A fast-falling kernel leaves denormal numbers, which would slow the pass a hundredfold.
            np.maximum(shares, 1e-30, out=self.g[band, : self.count], casting="unsafe")

        parallel_bands(fill, self.count)

    def compare(self, out: Floats, progress: Progress | None) -> Profiles:
        smoothed_sums(self.blocks, self.g, self.sums, subtask(progress, 0, 2))
        counts = self.table.counts.astype(self.dtype)
        parallel_bands(
            lambda band: np.divide(self.sums[band], counts[band, None], self.sums[band]), self.count
        )
        centroids = self.sums[: self.count, : self.count]
        cityblock(self.sums, out, subtask(progress, 1, 2))

        # The paper's "average pairwise distance" counts all m² cells, the diagonal too.
        mean = sum(parallel_bands(lambda band: out[band].sum(axis=1).sum(dtype=float), self.count)) / out.size
        only_rounding = mean < 8 * np.finfo(self.dtype).eps * centroids[0].sum()
        self.notes = [_ALL_ALIKE] if only_rounding else []
        scale = 0.0 if only_rounding else float(1 / mean)
        parallel_bands(lambda band: np.multiply(out[band], scale, out[band]), self.count)
        return Profiles(centroids, "mean of the item's smoothed rows", scale=scale)
