"""Co-occurrence counts, which most measures start from."""

import numpy as np

from icdcore.common.arrays import Flags, Ints
from icdcore.common.errors import pluralise, quote_some
from icdcore.common.progress import Progress
from icdcore.compiled.pairs import count_pairs
from icdcore.table import Table


def shared_rows(table: Table, progress: Progress | None = None) -> Ints:
    """f(AB) for every pair, with f(A) on the diagonal."""
    return count_pairs(table.matrix.indptr, table.matrix.indices, len(table.items), progress)


def without_context(shared: Ints) -> Flags:
    """The items that never share a row with another."""
    return np.asarray(np.count_nonzero(shared, axis=1) == 1)


def name_items(table: Table, chosen: Flags, remark: str) -> list[str]:
    """A note such as `2 items in every row ('a', 'b'): ...`, or none. `remark` has `{}` for the names."""
    names = [table.items[i] for i in np.flatnonzero(chosen)]
    return [f"{pluralise(len(names), 'item')} {remark.format(f'({quote_some(names)})')}"] if names else []
