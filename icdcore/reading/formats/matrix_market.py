"""Matrix Market: a row is a basket, and a column an item, named by its number from 1."""

import io

import numpy as np
import pyarrow as pa

from icdcore.errors import InputError
from icdcore.reading.cells import Cells, Column, Grid, no_rows
from icdcore.reading.formats.file import File
from icdcore.reading.sources import require_unpacked_size
from icdcore.table import Table


def recognises(file: File) -> bool:
    return file.text.first.lstrip().startswith(b"%%MatrixMarket")


def cells(file: File) -> Cells:
    from scipy.io import mminfo, mmread

    data = file.text.take_all().lstrip()
    try:
        rows, width, entries, *_ = mminfo(io.BytesIO(data))
        # The header alone decides how much memory is taken, and a column costs far more than a row.
        require_unpacked_size(64 * (rows + entries) + 4096 * width)
        table = Table.from_matrix(mmread(io.BytesIO(data)), range(1, width + 1))
    except InputError:
        raise
    except (ValueError, OverflowError) as error:
        raise InputError(f"This Matrix Market file is damaged or cut short ({error}).") from error
    if not table.items:
        raise no_rows()
    by_item, words = table.matrix.tocsc(), pa.array(["0", "1"])

    def column(position: int, _: int | None) -> Column:
        holders = by_item.indices[by_item.indptr[position] : by_item.indptr[position + 1]]
        return Column(words, np.ones(len(holders), np.uint8), rows, holders)

    grid = Grid(table.items, rows, column)
    grid.notes += table.notes
    return grid
