"""Going through many rows without holding all of their vectors."""

from collections.abc import Callable

from icdcore.common.arrays import Sparse
from icdcore.common.progress import Progress
from icdcore.compiled.threads import parallel_map
from icdcore.measures.row_spaces import RowSpace


def in_pieces[Part](
    matrix: Sparse,
    space: RowSpace,
    work: Callable[[Sparse, int], Part],
    progress: Progress | None,
    text: str,
    queries: int = 1,
) -> list[Part]:
    """`work(rows, first_row)` on runs of rows whose vectors, and distances to `queries`, stay in cache."""
    row_count = matrix.shape[0]
    height = min(max(2**19 // max(space.cells, queries), 64), 8192)
    return parallel_map(
        lambda start: work(matrix[start : start + height], start),
        range(0, row_count, height),
        8 * row_count * space.cells * queries,
        progress,
        text,
    )
