"""Co-occurrence counts, which most measures start from."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from icdcore.common.arrays import Flags, Floats, Ints, Sparse
from icdcore.common.errors import InputError, pluralise, quote_some
from icdcore.common.progress import Progress, subtask
from icdcore.compiled.packing import item_totals
from icdcore.compiled.pairs import count_pairs
from icdcore.compiled.products import dense_product
from icdcore.table import Table

_MOST_PAIRS = 2**28
_BLOCK_CELLS = 2**22


def shared_rows(table: Table, progress: Progress | None = None) -> Ints:
    """f(AB) for every pair, with f(A) on the diagonal."""
    return count_pairs(table.matrix.indptr, table.matrix.indices, len(table.items), progress)


class Counts:
    """f(AB) in the form that suits the question."""

    def __init__(self, table: Table) -> None:
        self.table = table

    @cached_property
    def holders(self) -> Sparse:
        """The rows that hold each item."""
        return self.table.matrix.T.tocsr()

    def among(self, positions: Ints, progress: Progress | None = None) -> Ints:
        if self.is_everyone(positions):
            return shared_rows(self.table, progress)
        chosen = self.table.matrix[:, positions]
        chosen.sort_indices()
        return count_pairs(chosen.indptr, chosen.indices, len(positions), progress)

    def with_all(self, positions: Ints, progress: Progress | None = None) -> Floats | Ints:
        """A line for each of these items and a column for every item, with 0 at the item itself."""
        shared: Floats | Ints
        if self.is_everyone(positions):
            shared = shared_rows(self.table, progress)
        else:
            shared = dense_product(self.holders[positions], self.table.matrix, progress)
        shared[np.arange(len(positions)), positions] = 0
        return shared

    def in_blocks(self, positions: Ints, progress: Progress | None) -> Iterator[tuple[slice, Floats | Ints]]:
        """`with_all`, a run of columns at a time, so that a wide catalogue takes little memory."""
        size = len(self.table.items)
        width = max(_BLOCK_CELLS // len(positions), len(positions))
        if width >= size:
            yield slice(0, size), self.with_all(positions, progress)
            return
        holders = self.holders[positions]
        for start in range(0, size, width):
            columns = slice(start, min(start + width, size))
            part = subtask(progress, start / width, size / width)
            shared = dense_product(holders, self.table.matrix[:, columns], part)
            inside = np.flatnonzero((positions >= start) & (positions < columns.stop))
            shared[inside, positions[inside] - start] = 0
            yield columns, shared

    def met(self, positions: Ints | None = None) -> Sparse:
        """`with_all` as a sparse matrix, for these items or for all."""
        size = len(self.table.items)
        positions = np.arange(size) if positions is None else positions
        if np.minimum(self.company[positions], size).sum() > _MOST_PAIRS:
            raise InputError(
                f"Over {_MOST_PAIRS:,} pairs of items may meet, which is too many for this measure. "
                "Use Balanced ICD, or keep fewer items."
            )
        shared = self.holders[positions] @ self.table.matrix
        shared[np.arange(len(positions)), positions] = 0
        shared.eliminate_zeros()
        return shared

    @cached_property
    def company(self) -> Floats:
        """How many other items each item meets, with repeats."""
        return self.sums_over_rows(self.table.sizes - 1)

    @property
    def basket_sizes(self) -> Floats:
        """The mean size of the rows that hold each item."""
        return self.company / self.table.counts + 1

    def sums_over_rows(self, per_row: Floats | Ints) -> Floats:
        """For each item, the sum of `per_row` over the rows that hold it."""
        matrix = self.table.matrix
        return item_totals(matrix.indptr, matrix.indices, per_row.astype(float), matrix.shape[1])

    def is_everyone(self, positions: Ints) -> bool:
        return np.array_equal(positions, np.arange(len(self.table.items)))


def name_items(table: Table, chosen: Flags, remark: str) -> list[str]:
    """A note such as `2 items in every row ('a', 'b'): ...`, or none. `remark` has `{}` for the names."""
    names = [table.items[i] for i in np.flatnonzero(chosen)]
    return [f"{pluralise(len(names), 'item')} {remark.format(f'({quote_some(names)})')}"] if names else []
