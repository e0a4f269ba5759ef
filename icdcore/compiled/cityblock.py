"""L1 distances between the rows of matrices."""

from typing import Any

from icdcore.common.arrays import Floats
from icdcore.common.progress import Progress
from icdcore.compiled.simd import LINE_BYTES, fill, gap, load, total
from icdcore.compiled.threads import compiled, inlined, parallel_map

# A stretch of four rows stays in the L1 cache, and the same stretch of a panel's rows in the L2.
_STRETCH_BYTES = 2**12
_PANEL_ROWS = 64


def cityblock(
    vectors: Floats, out: Floats, progress: Progress | None = None, others: Floats | None = None
) -> None:
    """out[i, j] = Σ |vectors[i] − others[j]|, where `others` defaults to `vectors`.

    Both are `padded`; `out` is not.
    """
    right = vectors if others is None else others
    count = out.shape[1]

    def panel(top: int) -> None:
        _panel(vectors, right, top, min(top + _PANEL_ROWS, count), others is None, 1.0, out)

    tops = range(0, count, _PANEL_ROWS)[::-1]  # The longest panels first, so that the threads end together.
    parallel_map(panel, tops, out.size * vectors.shape[1] / 2, progress)


@compiled
def _panel(
    left: Floats, right: Floats, top: int, bottom: int, symmetric: bool, unit: float, out: Floats
) -> None:
    """Rows `top` to `bottom` of `right` against `left`."""
    # Multiplying by a 1 that the compiler cannot see moves the additions to the idle multiply-add units.
    one = fill(load(left, 0, 0, LINE_BYTES), unit)
    width, stretch = left.shape[1], _STRETCH_BYTES // left.itemsize
    for start in range(0, width, stretch):
        stop = min(start + stretch, width)
        for i in range(0, bottom if symmetric else len(out), 4):
            for j in range(max(top, i) if symmetric else top, bottom, 2):
                sums = _four_by_two(left, i, right, j, start, stop, one)
                for cell in range(8):
                    a, b = i + cell % 4, j + cell // 4
                    if a < len(out) and b < bottom and (a <= b or not symmetric):
                        out[a, b] = out[a, b] + sums[cell] if start else sums[cell]
                        if symmetric and stop == width:
                            out[b, a] = out[a, b]


@inlined
def _four_by_two(left: Floats, i: int, right: Floats, j: int, start: int, stop: int, one: Any) -> Any:
    """Eight distances at once, which share their loads."""
    s0 = s1 = s2 = s3 = t0 = t1 = t2 = t3 = fill(one, 0)
    for column in range(start, stop, LINE_BYTES // left.itemsize):
        first = load(right, j, column, LINE_BYTES)
        second = load(right, j + 1, column, LINE_BYTES)
        row = load(left, i, column, LINE_BYTES)
        s0, t0 = s0 + gap(row, first) * one, t0 + gap(row, second) * one
        row = load(left, i + 1, column, LINE_BYTES)
        s1, t1 = s1 + gap(row, first) * one, t1 + gap(row, second) * one
        row = load(left, i + 2, column, LINE_BYTES)
        s2, t2 = s2 + gap(row, first) * one, t2 + gap(row, second) * one
        row = load(left, i + 3, column, LINE_BYTES)
        s3, t3 = s3 + gap(row, first) * one, t3 + gap(row, second) * one
    return total(s0), total(s1), total(s2), total(s3), total(t0), total(t1), total(t2), total(t3)
