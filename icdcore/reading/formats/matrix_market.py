"""Matrix Market: a row is a basket, and a column an item, named by its number from 1."""

import io
import re
from typing import Any

import numpy as np
import pyarrow as pa
from scipy import sparse

from icdcore.common.errors import InputError
from icdcore.reading.cells import Cells, Column, Grid, no_rows
from icdcore.reading.formats.file import File
from icdcore.reading.sources import require_unpacked_size, unpacking
from icdcore.table import Table

_TOP = re.compile(
    rb"\s*%%MatrixMarket +matrix +(coordinate +\w+ +(general|(?P<symmetric>symmetric))"
    rb"|(?P<array>array) +\w+ +general)"
    rb"(\s|%.*)++(?P<rows>\d+)[ \t]+(?P<width>\d+)[ \t]*(?P<entries>\d*)(\s|%.*)++(?=[-+.\d])",
    re.IGNORECASE,
)


def cells(file: File) -> Cells | None:
    if not file.text.first[:100].lstrip().startswith(b"%%MatrixMarket"):
        return None
    with unpacking("Matrix Market file"):
        matrix = _matrix(file.text.take_all().encode())
    rows, width = matrix.shape
    table = Table.from_matrix(matrix, range(1, width + 1))
    if not table.items:
        raise no_rows()
    by_item, words = table.matrix.tocsc(), pa.array(["0", "1"])

    def column(position: int, _: int | None) -> Column:
        holders = by_item.indices[by_item.indptr[position] : by_item.indptr[position + 1]]
        return Column(words, np.ones(len(holders), np.uint8), rows, holders)

    grid = Grid(table.items, rows, column)
    grid.notes, grid.layouts = table.notes, ("binary",)
    return grid


def _matrix(data: bytes) -> Any:
    """Not by `scipy.io.mmread`, which ends the whole process on some damaged files."""
    top = _TOP.match(data)
    if not top:
        raise InputError(
            "Of Matrix Market files, only whole ones of the kinds 'coordinate general', "
            "'coordinate symmetric' and 'array general' can be read."
        )
    rows, width = int(top["rows"]), int(top["width"])
    # The header alone decides how much memory is taken, and a column costs far more than a row.
    require_unpacked_size(64 * rows + 4096 * width)
    numbers = np.loadtxt(io.BytesIO(data[top.end() :]), comments="%", ndmin=2)
    if top["array"]:
        return numbers.reshape(width, rows).T
    if len(numbers) != float(top["entries"] or 0):
        raise ValueError(f"it holds {len(numbers):,} entries, and its header says otherwise")
    places = numbers[:, :2].clip(0, 2**31)
    if (places != places.round()).any():
        raise ValueError("a row or column number is not whole")
    values = numbers[:, 2] if numbers.shape[1] > 2 else np.ones(len(numbers))
    matrix = sparse.coo_array((values, tuple(places.T.astype(int) - 1)), shape=(rows, width))
    return matrix + sparse.tril(matrix, -1).T if top["symmetric"] else matrix
