"""Results as CSV and Excel files in which a name is never a formula."""

import re
from collections.abc import Iterable, Iterator, Mapping
from io import BytesIO
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from icdcore.common.errors import InputError
from icdcore.measures.matrix import Distances

Sheet = pd.DataFrame | Distances
Exportable = Sheet | Iterable[pd.DataFrame]
EXCEL_CELLS = 2_000_000
_EXCEL_ROWS = 1_048_575
# What a spreadsheet runs when it opens a CSV file. A signed number is harmless.
_FORMULA = re.compile(r"(?![+-]\d*\.?\d+$)\s*[=+\-@]|[\t\r]")


def write_csv(content: Exportable, out: IO[bytes]) -> None:
    """UTF-8. Text that a spreadsheet would run gets a leading apostrophe."""
    first = True
    for header, columns in _pieces(content):
        arrays = [pa.array(_defused(column), from_pandas=True) for column in columns]
        piece = pa.Table.from_arrays(arrays, [_defuse(name) for name in header])
        buffer = pa.BufferOutputStream()
        csv.write_csv(piece, buffer, csv.WriteOptions(include_header=first, batch_size=4096))
        out.write(buffer.getvalue())
        first = False


def to_csv(content: Exportable) -> bytes:
    """The bytes of a file, with the mark that makes Excel read it as UTF-8 where a name needs that."""
    out = BytesIO()
    write_csv(content, out)
    data = out.getvalue()
    return data if data.isascii() else b"\xef\xbb\xbf" + data


def to_excel(sheets: Sheet | Mapping[str, Sheet]) -> bytes:
    """A sheet for each entry. Names are stored as text, exactly as typed."""
    import xlsxwriter

    sheets = sheets if isinstance(sheets, Mapping) else {"Sheet1": sheets}
    for name, content in sheets.items():
        if not re.fullmatch(r"[^][:*?/\\']{1,31}", name):
            raise InputError(f"A sheet cannot be called '{name}'. Use up to 31 letters, digits and spaces.")
        if not fits_excel(*content.shape):
            raise InputError(f"'{name}' has over {EXCEL_CELLS:,} cells, too many for a workbook. Use CSV.")
    out = BytesIO()
    with xlsxwriter.Workbook(out, {"constant_memory": True}) as book:
        bold = book.add_format({"bold": True})
        for name, content in sheets.items():
            sheet, row = book.add_worksheet(name), 0
            sheet.freeze_panes(1, 1)
            for header, columns in _pieces(content):
                if row == 0:
                    for position, title in enumerate(header):
                        sheet.write_string(0, position, title, bold)
                        sheet.set_column(position, position, 12 if _is_number(columns[position]) else 26)
                for values in zip(*(column.tolist() for column in columns), strict=True):
                    row += 1
                    for position, value in enumerate(values):
                        if isinstance(value, str):
                            sheet.write_string(row, position, value)
                        elif pd.notna(value):
                            sheet.write_number(row, position, value)
    return out.getvalue()


def fits_excel(rows: int, columns: int) -> bool:
    return rows <= _EXCEL_ROWS and rows * columns <= EXCEL_CELLS


def _pieces(content: Exportable) -> Iterator[tuple[list[str], list[Any]]]:
    """The header and the columns of each run of rows."""
    if isinstance(content, Distances):
        for top in range(0, len(content), 1024):
            # The matrix is symmetric, so a band's columns lie ready as parts of its rows.
            names = np.array(content.items[top : top + 1024], object)
            yield ["", *content.items], [names, *content.values[:, top : top + 1024]]
        return
    for frame in [content] if isinstance(content, pd.DataFrame) else content:
        yield [str(name) for name in frame.columns], [column for _, column in frame.items()]


def _is_number(column: Any) -> bool:
    return bool(column.dtype.kind in "biuf")


def _defuse(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def _defused(column: Any) -> Any:
    if _is_number(column):
        return column
    codes, names = pd.factorize(column)
    return pa.array([_defuse(str(name)) for name in names], pa.string()).take(pa.array(codes, mask=codes < 0))
