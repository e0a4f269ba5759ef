"""What a distance between rows means under each measure. No n × n or dense n × m array is ever held."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from icdcore.common.arrays import Floats, Ints, Sparse
from icdcore.compiled.cityblock import cityblock
from icdcore.compiled.products import dense_product
from icdcore.compiled.smoothing import padded, smoothed_rows
from icdcore.measures.icd.kernels import half_weight_sharpness, inverse, paper_shares

# Rows need more smoothing than items do, or two baskets meet only through the items that they share.
# Under a half, a stand-in could outweigh the item itself, and labels are predicted worse.
_OWN_SHARE = 0.5


class RowSpace(ABC):
    columns: Ints  # The item that each column of a vector stands for.
    cells: int  # About how many cells one row's vector takes.

    @abstractmethod
    def vectors(self, rows: Sparse) -> Any:
        """A vector for each of a few rows, as a dense or a sparse matrix."""

    @abstractmethod
    def distances_from(self, queries: Sparse) -> Callable[[Sparse], Floats]:
        """A function that gives the distance from each of `queries` to each of a few rows."""


class SmoothSpace(RowSpace):
    """Its vectors are smoothed rows f(t), and a set of rows is their centroid."""

    @abstractmethod
    def contributions(self, first: Floats, second: Floats) -> Floats:
        """Each column's part of the distance between two dense vectors."""


class OverlapSpace(RowSpace):
    """The item measure's own formula, on the two sets of items."""

    def __init__(self, formula: Callable[..., Floats], item_count: int) -> None:
        self._formula, self.columns, self.cells = formula, np.arange(item_count), min(item_count, 64)

    def vectors(self, rows: Sparse) -> Sparse:
        return rows.astype(float)

    def distances_from(self, queries: Sparse) -> Callable[[Sparse], Floats]:
        by_item, sizes = self.vectors(queries).T.tocsr(), np.diff(queries.indptr)[:, None].astype(float)

        def to(rows: Sparse) -> Floats:
            both = dense_product(rows, by_item).T
            with np.errstate(invalid="ignore"):  # An empty row has no cosine, and searches pass over it.
                return self._formula(both, sizes, np.diff(rows.indptr).astype(float), len(self.columns))

        return to


class PaperSpace(SmoothSpace):
    """L1 between smoothed rows. `scale` puts centroids on the scale of the item distances."""

    def __init__(self, g: Floats, columns: Ints, scale: float = 1.0) -> None:
        self._g = padded(len(g), len(g), g.dtype)
        self._g[: len(g), : len(g)] = g
        self.columns, self.cells, self.scale = columns, len(columns), scale

    def vectors(self, rows: Sparse) -> Floats:
        return self._padded(rows)[: rows.shape[0], : self.cells]

    def distances_from(self, queries: Sparse) -> Callable[[Sparse], Floats]:
        smooth = self._padded(queries)

        def to(rows: Sparse) -> Floats:
            out = np.empty((queries.shape[0], rows.shape[0]), smooth.dtype)
            cityblock(smooth, out, others=self._padded(rows))
            return out

        return to

    def contributions(self, first: Floats, second: Floats) -> Floats:
        return np.asarray(self.scale * np.abs(first - second))

    def _padded(self, rows: Sparse) -> Floats:
        rows = rows if rows.shape[1] == self.cells else rows[:, self.columns]
        smooth = padded(rows.shape[0], self.cells, self._g.dtype)
        smoothed_rows(rows.indptr, rows.indices, self._g, smooth)
        return smooth


class CosineSpace(SmoothSpace):
    """Cosine distance between smoothed rows, which ignores how large a basket is.

    Each item gives half of its weight to others, in proportion to its row of `links`.
    """

    def __init__(self, links: Sparse) -> None:
        totals = links.sum(axis=1)
        given = sparse.diags_array((1 - _OWN_SHARE) / np.maximum(totals, 1e-30)) @ links
        g = sparse.csr_array(given + sparse.diags_array(np.where(totals > 0, _OWN_SHARE, 1 - 1e-12)))
        self._log_absence = (-g).log1p()
        self.columns, self.cells = np.arange(len(totals)), min(len(totals), 512)

    def vectors(self, rows: Sparse) -> Sparse:
        return sparse.csr_array(-(rows @ self._log_absence).expm1())

    def distances_from(self, queries: Sparse) -> Callable[[Sparse], Floats]:
        by_item = self._directions(queries).T.tocsr()
        return lambda rows: np.maximum(1 - dense_product(self._directions(rows), by_item).T, 0)

    def contributions(self, first: Floats, second: Floats) -> Floats:
        one, other = (
            v / np.maximum(np.linalg.norm(v, axis=-1, keepdims=True), 1e-30) for v in (first, second)
        )
        return np.asarray((one - other) ** 2 / 2)

    def _directions(self, rows: Sparse) -> Sparse:
        smooth = self.vectors(rows)
        owners = np.repeat(np.arange(smooth.shape[0]), np.diff(smooth.indptr))
        smooth.data /= np.sqrt(np.bincount(owners, smooth.data**2))[owners]
        return smooth


def paper_space(distances: Floats, columns: Ints) -> PaperSpace:
    """With g made from any item distances by ICD's automatic kernel."""
    sharpness = half_weight_sharpness(inverse, len(distances))
    g = paper_shares(distances / (distances.mean() or 1), inverse, sharpness)
    return PaperSpace(g.astype(np.float32), columns)
