"""L1 distances between the rows of matrices."""

from icdcore.arrays import Floats
from icdcore.loops.threads import compiled, each
from icdcore.loops.vectors import LINE_BYTES, fill, gap, load, total
from icdcore.progress import Progress

# The rows of one panel stay in the L2 cache while the other rows stream past them.
_PANEL_BYTES = 2**18


def cityblock(
    vectors: Floats, out: Floats, progress: Progress | None = None, others: Floats | None = None
) -> None:
    """out[i, j] = Σ |vectors[i] − others[j]|, where `others` defaults to `vectors`.

    Both are `padded`; `out` is not.
    """
    right = vectors if others is None else others
    count = out.shape[1]
    height = min(max(_PANEL_BYTES // vectors[0].nbytes // 16 * 16, 16), 64)

    def panel(top: int) -> None:
        _panel(vectors, right, top, min(top + height, count), others is None, out)

    tops = range(0, count, height)[::-1]  # The longest panels first, so that the threads end together.
    each(panel, tops, out.size * vectors.shape[1] / 2, progress)


@compiled
def _panel(left: Floats, right: Floats, top: int, bottom: int, symmetric: bool, out: Floats) -> None:
    """Rows `top` to `bottom` of `right` against `left`, in blocks of 4 × 2 that share their loads."""
    zero = fill(load(left, 0, 0, LINE_BYTES), 0)
    for i in range(0, bottom if symmetric else len(out), 4):
        for j in range(max(top, i) if symmetric else top, bottom, 2):
            s0 = s1 = s2 = s3 = t0 = t1 = t2 = t3 = zero
            for column in range(0, left.shape[1], LINE_BYTES // left.itemsize):
                first = load(right, j, column, LINE_BYTES)
                second = load(right, j + 1, column, LINE_BYTES)
                row = load(left, i, column, LINE_BYTES)
                s0, t0 = s0 + gap(row, first), t0 + gap(row, second)
                row = load(left, i + 1, column, LINE_BYTES)
                s1, t1 = s1 + gap(row, first), t1 + gap(row, second)
                row = load(left, i + 2, column, LINE_BYTES)
                s2, t2 = s2 + gap(row, first), t2 + gap(row, second)
                row = load(left, i + 3, column, LINE_BYTES)
                s3, t3 = s3 + gap(row, first), t3 + gap(row, second)
            sums = total(s0), total(s1), total(s2), total(s3), total(t0), total(t1), total(t2), total(t3)
            for cell in range(8):
                a, b = i + cell % 4, j + cell // 4
                if a < len(out) and b < bottom:
                    out[a, b] = sums[cell]
                    if symmetric:
                        out[b, a] = sums[cell]
