"""Other forms of a square matrix of distances: its distinct pairs, and its inner products."""

from typing import Any

import numpy as np

from icdcore.common.arrays import Floats, Ints


def upper_triangle(square: Any) -> Any:
    """The cells above the diagonal, row by row."""
    return np.concatenate([square[row, row + 1 :] for row in range(len(square))])


def pair_positions(pairs: Ints, item_count: int) -> tuple[Ints, Ints]:
    """The two items of each position in the condensed form."""
    rows = np.arange(item_count)
    starts = rows * (2 * item_count - rows - 1) // 2
    first = np.searchsorted(starts, pairs, side="right") - 1
    return first, pairs - starts[first] + first + 1


def centred_gram(values: Floats) -> Floats:
    """The inner products of points at these distances, about their centre."""
    gram: Floats = values**2 / -2
    gram -= gram.mean(axis=0)
    gram -= gram.mean(axis=1, keepdims=True)
    return gram
