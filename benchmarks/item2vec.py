"""item2vec, the learned rival: gensim's skip-gram with each shuffled basket as a sentence."""

import json
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
from uv import find_uv_bin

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
    job = {
        "sentences": sentences,
        "words": table.items,
        "settings": UNTUNED | settings | {"workers": workers},
    }
    command = find_uv_bin(), "run", "--quiet", "--script", Path(__file__).with_name("skipgram.py")
    vectors = np.array(json.loads(subprocess.check_output(command, input=json.dumps(job).encode())))
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


def item2vec(table: Table, workers: int = 1, **settings: Any) -> Floats:
    """Cosine distances between them."""
    vectors = item_vectors(table, workers, **settings)
    values: Floats = np.maximum(1 - vectors @ vectors.T, 0)
    np.fill_diagonal(values, 0)
    return values
