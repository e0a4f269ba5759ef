"""What a distance between rows means under each measure. No n × n or dense n × m array is ever held."""

from abc import ABC, abstractmethod
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse

from icdcore.common.arrays import Floats
from icdcore.common.errors import InputError
from icdcore.compiled.cityblock import cityblock
from icdcore.compiled.smoothing import padded, smoothed_rows
from icdcore.measures import MEASURES
from icdcore.measures.icd.classic import ClassicStep, paper_shares
from icdcore.measures.icd.kernels import KERNELS
from icdcore.measures.matrix import Distances
from icdcore.measures.overlap import Overlap

Rows: TypeAlias = "sparse.csr_array[Any, Any]"
# Rows need more smoothing than the iteration does, or two baskets meet only through the items they share.
# Under a half, a stand-in could outweigh the item itself, and labels are predicted worse.
_BALANCED_OWN_SHARE = 0.5


class RowSpace(ABC):
    def __init__(self, item_count: int) -> None:
        self.item_count = item_count

    @abstractmethod
    def vectors(self, rows: Rows) -> Floats:
        """A dense vector for each of a few rows. It may be padded with zeros on both sides."""

    @abstractmethod
    def between(self, queries: Floats, count: int, rows: Rows) -> Floats:
        """From each of the first `count` of `queries`, made by `vectors`, to each of `rows`."""


class OverlapSpace(RowSpace):
    """The item measure's own formula, on the two sets of items."""

    def __init__(self, result: Distances, measure: Overlap) -> None:
        super().__init__(len(result))
        self._formula, self._parameters = measure.formula, result.parameters

    def vectors(self, rows: Rows) -> Floats:
        return np.asarray(rows.astype(np.float32).toarray())

    def between(self, queries: Floats, count: int, rows: Rows) -> Floats:
        both = (rows.astype(np.float32) @ queries.T).T.astype(float)
        sizes = queries.sum(axis=1, keepdims=True, dtype=float), np.diff(rows.indptr).astype(float)
        with np.errstate(invalid="ignore"):  # An empty row has no cosine, and searches pass over it.
            return self._formula(both, *sizes, self.item_count, **self._parameters)


class SmoothSpace(RowSpace):
    """The paper's: L1 between smoothed rows f(t). `scale` puts centroids on the item distances' scale."""

    def __init__(self, g: Floats, scale: float = 1.0) -> None:
        super().__init__(len(g))
        self._g = padded(len(g), len(g), g.dtype)
        self._g[: len(g), : len(g)] = g
        self.scale = scale

    def vectors(self, rows: Rows) -> Floats:
        smooth = padded(rows.shape[0], self.item_count, self._g.dtype)
        smoothed_rows(rows.indptr, rows.indices, self._g, smooth)
        return smooth

    def between(self, queries: Floats, count: int, rows: Rows) -> Floats:
        return self.apart(queries, self.vectors(rows), (count, rows.shape[0]))

    def apart(self, first: Floats, second: Floats, shape: tuple[int, int]) -> Floats:
        out = np.empty(shape, first.dtype)
        cityblock(first, out, others=second)
        return out

    def contributions(self, first: Floats, second: Floats) -> Floats:
        """Each item's part of the distance between two vectors."""
        return np.asarray(self.scale * np.abs(first - second))


class CosineSpace(SmoothSpace):
    """For Balanced ICD: cosine distance between smoothed rows, which ignores how large a basket is."""

    def apart(self, first: Floats, second: Floats, shape: tuple[int, int]) -> Floats:
        return np.asarray(np.maximum(1 - _unit(first[: shape[0]]) @ _unit(second[: shape[1]]).T, 0))

    def contributions(self, first: Floats, second: Floats) -> Floats:
        return np.asarray((_unit(first) - _unit(second)) ** 2 / 2)


def row_space(result: Distances) -> RowSpace:
    measure = MEASURES[result.measure].load() if result.measure in MEASURES else None
    return OverlapSpace(result, measure) if isinstance(measure, Overlap) else smooth_space(result)


def smooth_space(result: Distances) -> SmoothSpace:
    entry = MEASURES.get(result.measure)
    if entry is not None and entry.family != "context":
        raise InputError(f"{entry.title} does not smooth rows. Use a context measure, such as ICD.")
    if result.run is None or result.profiles is None:
        # Section 2.1 of the paper turns any item distances into row distances.
        values = result.values / (result.values.mean() or 1)
        kernel = KERNELS[ClassicStep.default_kernel]
        sharpness = ClassicStep.auto_sharpness(kernel, len(result))
        return SmoothSpace(paper_shares(values, kernel, sharpness).astype(np.float32))
    if result.run.step is ClassicStep:
        return SmoothSpace(result.run.g, result.profiles.scale)
    g = result.run.g.copy()
    np.fill_diagonal(g, 0)
    g *= (1 - _BALANCED_OWN_SHARE) / np.maximum(g.sum(axis=1, keepdims=True), 1e-30)
    np.fill_diagonal(g, 1 - g.sum(axis=1))
    return CosineSpace(g)


def _unit(vectors: Any) -> Any:
    return vectors / np.maximum(np.sqrt(np.einsum("...i,...i", vectors, vectors)), 1e-30)[..., None]
