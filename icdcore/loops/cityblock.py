"""L1 distances between all rows of a matrix."""

from icdcore.arrays import Floats
from icdcore.loops.threads import compiled, each
from icdcore.loops.vectors import LINE_BYTES, fill, gap, load, total
from icdcore.progress import Progress

# The rows of one panel stay in the L2 cache while all earlier rows stream past them.
_PANEL_BYTES = 2**18


def cityblock(vectors: Floats, out: Floats, progress: Progress | None = None) -> None:
    """out[i, j] = Σ |vectors[i] − vectors[j]|. `vectors` is `padded`; `out` is square, without padding."""
    count = len(out)
    height = min(max(_PANEL_BYTES // vectors[0].nbytes // 16 * 16, 16), 64)
    tops = range(0, count, height)[::-1]  # The longest panels first, so that the threads end together.
    cost = count * count * vectors.shape[1] / 2
    each(lambda top: _panel(vectors, top, min(top + height, count), out), tops, cost, progress)


@compiled
def _panel(vectors: Floats, top: int, bottom: int, out: Floats) -> None:
    """Rows `top` to `bottom` against every row up to them, in blocks of 4 × 2 that share their loads."""
    zero = fill(load(vectors, 0, 0, LINE_BYTES), 0)
    last = len(out) - 1
    for i in range(0, bottom, 4):
        for j in range(max(top, i), bottom, 2):
            s00 = s10 = s20 = s30 = s01 = s11 = s21 = s31 = zero
            for column in range(0, vectors.shape[1], LINE_BYTES // vectors.itemsize):
                first = load(vectors, j, column, LINE_BYTES)
                second = load(vectors, j + 1, column, LINE_BYTES)
                row = load(vectors, i, column, LINE_BYTES)
                s00, s01 = s00 + gap(row, first), s01 + gap(row, second)
                row = load(vectors, i + 1, column, LINE_BYTES)
                s10, s11 = s10 + gap(row, first), s11 + gap(row, second)
                row = load(vectors, i + 2, column, LINE_BYTES)
                s20, s21 = s20 + gap(row, first), s21 + gap(row, second)
                row = load(vectors, i + 3, column, LINE_BYTES)
                s30, s31 = s30 + gap(row, first), s31 + gap(row, second)
            sums = (
                total(s00),
                total(s10),
                total(s20),
                total(s30),
                total(s01),
                total(s11),
                total(s21),
                total(s31),
            )
            for cell in range(8):
                a, b = i + cell % 4, j + cell // 4
                if a <= last and b <= last:
                    out[a, b] = out[b, a] = sums[cell]
