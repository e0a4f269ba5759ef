"""The library `implicit`'s ways to each item's nearest others, from a matrix of rows by items."""

import warnings
from typing import Any

import numpy as np
from implicit import als, nearest_neighbours
from scipy import sparse
from threadpoolctl import threadpool_limits

warnings.filterwarnings("ignore", "Method expects CSR")  # About a matrix that the library made itself.


def als_nearest(matrix: Any, count: int = 10) -> Any:
    with threadpool_limits(1, "blas"):
        model = als.AlternatingLeastSquares(128, regularization=5, alpha=15, iterations=12, random_state=0)
        return _nearest(model, matrix, count)


def bm25_nearest(matrix: Any, count: int = 10) -> Any:
    return _nearest(nearest_neighbours.BM25Recommender(K=count + 1), matrix, count)


def cosine_nearest(matrix: Any, count: int = 10) -> Any:
    return _nearest(nearest_neighbours.CosineRecommender(K=count + 1), matrix, count)


def fit_cosine(matrix: Any, count: int = 10) -> Any:
    """The fit alone, which already holds the answer. Reading it out takes the library longer."""
    nearest_neighbours.CosineRecommender(K=count + 1).fit(sparse.csr_matrix(matrix, dtype=float), False)


def without_itself(nearest: Any, count: int) -> Any:
    own = nearest == np.arange(len(nearest))[:, None]
    return np.take_along_axis(nearest, np.argsort(own, axis=1, kind="stable"), axis=1)[:, :count]


def _nearest(model: Any, matrix: Any, count: int) -> Any:
    model.fit(sparse.csr_matrix(matrix, dtype=np.float32), show_progress=False)
    return without_itself(model.similar_items(np.arange(matrix.shape[1]), N=count + 1)[0], count)
