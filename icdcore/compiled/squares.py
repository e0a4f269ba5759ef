"""Loops over a square matrix of distances, for the analyses."""

import numpy as np

from icdcore.common.arrays import Floats, Ints
from icdcore.compiled.simd import LINE_BYTES, fill, load, root, total
from icdcore.compiled.threads import compiled

Span = tuple[int, int]


@compiled
def min_plus(left: Floats, right: Floats, out: Floats, rows: Span, via: Span, columns: Span) -> None:
    """out[i, j] = the least left[i, k] + right[k, j], for i, k and j in the three spans."""
    first, stop = np.uint64(columns[0]), np.uint64(columns[1])
    for top in range(rows[0], rows[1], 16):  # Sixteen rows share each row of `right` while it is in cache.
        for k in range(via[0], via[1]):
            onward = right[k]
            for i in range(top, min(top + 16, rows[1])):
                step, least = left[i, k], out[i]
                if k == via[0]:
                    for j in range(first, stop):
                        least[j] = np.inf
                for j in range(first, stop):
                    path = step + onward[j]
                    least[j] = path if path < least[j] else least[j]


@compiled
def shuffled_product(first: Floats, second: Floats, order: Ints) -> float:
    """Σ first[i, j] · second[order[i], order[j]] over the pairs i < j."""
    product = 0.0
    for i in range(len(order)):
        row, shuffled = first[i], second[order[i]]
        even = odd = 0.0  # Two sums, so that one addition need not wait for the last.
        for j in range(np.uint64(1), np.uint64(i), np.uint64(2)):
            even += row[j - np.uint64(1)] * shuffled[order[j - np.uint64(1)]]
            odd += row[j] * shuffled[order[j]]
        product += even + odd + (row[i - 1] * shuffled[order[i - 1]] if i % 2 else 0.0)
    return product


@compiled
def smacof_step(targets: Floats, points: Floats, rows: Span, out: Floats) -> float:
    """One SMACOF step for these rows, and their squared error before it.

    `targets` is `padded`. `points` has its width, and holds x, y and a mask that is 0 on the padding.
    """
    zero = fill(load(points, 0, 0, LINE_BYTES), 0)
    tiny = fill(zero, 1e-20)
    error = 0.0
    for i in range(rows[0], rows[1]):
        x, y = fill(zero, points[0, i]), fill(zero, points[1, i])
        pull_x = pull_y = squares = zero
        for j in range(0, targets.shape[1], LINE_BYTES // targets.itemsize):
            across, up = x - load(points, 0, j, LINE_BYTES), y - load(points, 1, j, LINE_BYTES)
            apart = root(across * across + up * up + tiny)
            target = load(targets, i, j, LINE_BYTES)
            ratio = target / apart
            pull_x, pull_y = pull_x + ratio * across, pull_y + ratio * up
            miss = (apart - target) * load(points, 2, j, LINE_BYTES)
            squares = squares + miss * miss
        out[0, i], out[1, i] = total(pull_x), total(pull_y)
        error += total(squares)
    return error
