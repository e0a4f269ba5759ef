"""item2vec, the learned rival: gensim's skip-gram with each shuffled basket as a sentence."""

from typing import Any

import numpy as np
from gensim.models import Word2Vec  # type: ignore[import-untyped]

from icdcore.common.arrays import Floats
from icdcore.table import Table

UNTUNED = {"vector_size": 32, "window": 20, "negative": 10, "epochs": 10}


def item_vectors(table: Table, workers: int = 1, **settings: Any) -> Floats:
    """The learned vectors, at length 1. `settings` are Word2Vec's, and override `UNTUNED`.

    The result repeats only with one worker.
    """
    random = np.random.default_rng(0)
    rows = np.split(table.matrix.indices, table.matrix.indptr[1:-1])
    sentences = [[table.items[item] for item in random.permutation(row)] for row in rows if len(row)]
    model = Word2Vec(sentences, sg=1, min_count=1, seed=0, workers=workers, **(UNTUNED | settings))
    vectors = model.wv[table.items].astype(float)
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


def item2vec(table: Table, workers: int = 1, **settings: Any) -> Floats:
    """Cosine distances between them."""
    vectors = item_vectors(table, workers, **settings)
    values: Floats = np.maximum(1 - vectors @ vectors.T, 0)
    np.fill_diagonal(values, 0)
    return values
