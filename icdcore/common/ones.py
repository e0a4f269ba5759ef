"""Sparse 0/1 matrices, from the forms that callers have."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy import sparse

from icdcore.common.arrays import Ints, Sparse
from icdcore.common.errors import InputError, pluralise
from icdcore.common.names import is_missing


def ones_matrix(indptr: Ints, indices: Ints, item_count: int) -> Sparse:
    """A 0/1 CSR matrix from each row's item numbers, in any order. Repeats in a row count once.

    The index arrays are taken over, and may be sorted in place.
    """
    index_type = np.int32 if len(indices) < 2**31 else np.int64
    parts = np.ones(len(indices), np.bool_), np.asarray(indices, index_type), np.asarray(indptr, index_type)
    matrix: Sparse = sparse.csr_array(parts, shape=(len(indptr) - 1, item_count))
    matrix.sum_duplicates()
    # A narrower type would overflow in a user's `matrix.T @ matrix`.
    matrix.data = matrix.data.astype(np.int32)
    return matrix


def ones_of_baskets(baskets: Iterable[Iterable[object]]) -> tuple[Sparse, list[object], list[str]]:
    """The matrix, each item as it was first given, and notes. Items that print alike are one."""
    positions: dict[str, int] = {}
    ids: list[object] = []
    indices: list[int] = []
    indptr = [0]
    blanks = 0
    for basket in baskets:
        if isinstance(basket, str | bytes) or not isinstance(basket, Iterable):
            raise InputError(f"Basket {len(indptr):,} is {basket!r}. Give a list of items for each.")
        for item in sorted(basket, key=str) if isinstance(basket, set | frozenset) else basket:
            if is_missing(item) or not (name := str(item)).strip():
                blanks += 1
                continue
            indices.append(positions.setdefault(name, len(ids)))
            if len(positions) > len(ids):
                ids.append(item)
        indptr.append(len(indices))
    notes = [f"Left out {pluralise(blanks, 'blank or missing name')}."] if blanks else []
    return ones_matrix(np.array(indptr), np.array(indices, np.int64), len(ids)), ids, notes


def ones_of_numbers(matrix: Any) -> tuple[Sparse, list[str]]:
    """From a sparse or dense matrix of 0/1, booleans or counts, with notes."""
    try:
        if not sparse.issparse(matrix):
            matrix = np.asarray(matrix)
            matrix = matrix if matrix.dtype.kind in "biu" else matrix.astype(float, copy=False)
        values = sparse.csr_array(matrix, copy=True)
    except (TypeError, ValueError) as error:
        raise InputError("The matrix must be rows by items and hold only numbers.") from error
    if values.ndim != 2:
        raise InputError("The matrix must have two dimensions: rows by items.")
    values.sum_duplicates()
    values.eliminate_zeros()
    bad = np.flatnonzero(~(values.data > 0))
    if len(bad):
        row = np.searchsorted(values.indptr, bad[0], side="right") - 1
        raise InputError(
            f"matrix[{row}, {values.indices[bad[0]]}] is {values.data[bad[0]]}. "
            "Use 0 for absent, and 1 or a count for present."
        )
    other = int(np.count_nonzero(values.data != 1))
    notes = [f"Counted {pluralise(other, 'positive value')} other than 1 as present."] if other else []
    return ones_matrix(values.indptr, values.indices, values.shape[1]), notes


def pool_rows(matrix: Sparse, owners: Ints) -> Sparse:
    """A row for each owner, numbered from 0, that holds every item of that owner's rows."""
    order = np.argsort(owners, kind="stable")
    ordered = matrix[order]
    starts = np.searchsorted(owners[order], np.arange(owners.max(initial=-1) + 2))
    return ones_matrix(ordered.indptr[starts], ordered.indices, matrix.shape[1])
