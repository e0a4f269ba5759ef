"""A measure as a step of a scikit-learn pipeline."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from icdcore.common.arrays import Floats, Sparse
from icdcore.measures import RECOMMENDED, fit
from icdcore.table import Table


class RowSmoother(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Spreads each row's items over the items like them, so that a model sees Coke in a row with Pepsi.

    `X` is a matrix or a frame of rows by items, where any value over 0 means present, or a `Table`. Each
    column out stands for the same item as the column in. `parameters` are those of the measure.
    """

    def __init__(self, measure: str = RECOMMENDED, parameters: Mapping[str, Any] | None = None) -> None:
        self.measure = measure
        self.parameters = parameters

    def fit(self, X: Any, y: object = None) -> Self:
        if isinstance(X, Table):
            table, self.columns_ = X, np.arange(len(X.items))
            self.n_features_in_, self.feature_names_in_ = len(X.items), np.array(X.items, object)
        else:
            ones = self._ones(X, reset=True)
            # A table leaves out the items that no row holds.
            self.columns_ = np.flatnonzero(ones.sum(axis=0))
            names = getattr(self, "feature_names_in_", np.arange(self.n_features_in_))
            table = Table.from_matrix(ones[:, self.columns_], names[self.columns_])
        self.model_ = fit(table, self.measure, **(self.parameters or {}))
        self.model_.smooth_space()
        return self

    def transform(self, X: Any) -> Any:
        """Sparse for a sparse matrix or a `Table`. An item with no known context keeps its 0 or 1."""
        check_is_fitted(self)
        ones = self._aligned(X) if isinstance(X, Table) else self._ones(X, reset=False)
        space = self.model_.smooth_space()
        smoothed, width = self.columns_[space.columns], self.n_features_in_
        others = np.setdiff1d(np.arange(width), smoothed)
        rows: Any = sparse.csr_array(space.vectors(ones[:, self.columns_]), dtype=np.float64)
        rows = rows @ _moving(np.arange(len(smoothed)), smoothed, (len(smoothed), width))
        rows += ones @ _moving(others, others, (width, width))
        if not (isinstance(X, Table) or sparse.issparse(X)):
            return rows.toarray()
        # Many estimators refuse wider indices.
        rows.indices, rows.indptr = sparse.safely_cast_index_arrays(rows)
        return rows

    def item_vectors(self, dimensions: int = 32) -> Floats:
        """A line for each column of `X`, with like items close. An item that no row held gets zeros."""
        check_is_fitted(self)
        known = self.model_.vectors(dimensions)
        vectors = np.zeros((self.n_features_in_, known.shape[1]))
        vectors[self.columns_] = known
        return vectors

    def _ones(self, X: Any, reset: bool) -> Sparse:
        values = validate_data(
            self, X, reset=reset, accept_sparse="csr", ensure_min_features=2 if reset else 1
        )
        check_non_negative(values, type(self).__name__)
        return sparse.csr_array(values > 0, dtype=np.int32)

    def _aligned(self, table: Table) -> Sparse:
        """Another table has its own order of items, and new ones, which are passed over."""
        known = self.model_.table
        found = pd.Series([known.find(key) for key in table.ids], dtype="Int64").dropna()
        moves = _moving(
            found.index, self.columns_[found.to_numpy(int)], (len(table.items), self.n_features_in_)
        )
        return (table.matrix @ moves).sign()

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        return tags


def _moving(origin: Any, to: Any, shape: tuple[int, int]) -> Sparse:
    """The matrix that moves the columns `origin` to the columns `to`."""
    return sparse.csr_array((np.ones(len(to), np.int32), (origin, to)), shape)
