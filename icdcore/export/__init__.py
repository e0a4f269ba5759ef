"""Results as CSV and Excel files in which a name is never a formula."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Mapping
from io import BytesIO
from tempfile import TemporaryDirectory
from traceback import clear_frames
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from icdcore.common.errors import InputError
from icdcore.common.names import is_missing
from icdcore.measures.matrix import Distances

Sheet = pd.DataFrame | Distances
Exportable = Sheet | Iterable[pd.DataFrame]
EXCEL_CELLS = 2_000_000
_EXCEL_ROWS, _EXCEL_COLUMNS, _EXCEL_LETTERS, _EXCEL_EXACT = 1_048_575, 16_384, 32_767, 10**15
# What a spreadsheet runs when it opens a CSV file. A signed number is harmless.
_FORMULA = re.compile(r"(?![+-]\d*\.?\d+$)\s*[=+\-@]|[\t\r]")


def write_csv(content: Exportable, out: IO[bytes], mark: bool = False) -> None:
    """UTF-8. Text that a spreadsheet would run gets a leading apostrophe.

    `mark` starts the file with the mark that Excel needs, if the first piece has letters beyond ASCII.
    """
    for number, (header, columns) in enumerate(_pieces(content)):
        arrays = [pa.array(_defused(column), from_pandas=True) for column in columns]
        piece = pa.Table.from_arrays(arrays, [_defuse(name) for name in header])
        buffer = BytesIO()
        csv.write_csv(piece, buffer, csv.WriteOptions(include_header=number == 0, batch_size=4096))
        out.write(_marked(buffer.getvalue()) if mark and number == 0 else buffer.getvalue())


def to_csv(content: Exportable) -> bytes:
    """The bytes of a file, with the mark that makes Excel read it as UTF-8 where a name needs that."""
    out = BytesIO()
    write_csv(content, out)
    return _marked(out.getvalue())


def to_excel(sheets: Sheet | Mapping[str, Sheet]) -> bytes:
    """A sheet for each entry. Names are stored as text, exactly as typed."""
    import xlsxwriter

    sheets = sheets if isinstance(sheets, Mapping) else {"Sheet1": sheets}
    for name, content in sheets.items():
        if not re.fullmatch(r"[^][:*?/\\']{1,31}", name):
            raise InputError(f"A sheet cannot be called '{name}'. Use up to 31 letters, digits and spaces.")
        if not fits_excel(*content.shape):
            raise InputError(
                f"'{name}' is too large for a workbook, which takes {_EXCEL_ROWS:,} rows, "
                f"{_EXCEL_COLUMNS:,} columns and {EXCEL_CELLS:,} cells. Use CSV."
            )
    out = BytesIO()
    with TemporaryDirectory() as scratch:
        book = xlsxwriter.Workbook(out, {"constant_memory": True, "tmpdir": scratch})
        bold = book.add_format({"bold": True})
        for name, content in sheets.items():
            _fill(book.add_worksheet(name), content, bold)
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            clear_frames(error.args[0].__traceback__)  # Or the unfinished zip complains at exit.
            raise error.args[0] from None
    return out.getvalue()


def fits_excel(rows: int, columns: int) -> bool:
    return rows <= _EXCEL_ROWS and columns <= _EXCEL_COLUMNS and rows * columns <= EXCEL_CELLS


def _fill(sheet: Any, content: Sheet, bold: Any) -> None:
    sheet.freeze_panes(1, 1)
    row = 0
    for header, columns in _pieces(content):
        if row == 0:
            for position, title in enumerate(header):
                sheet.write_string(0, position, _cell_text(title), bold)
                sheet.set_column(position, position, 12 if _is_number(columns[position]) else 26)
        for values in zip(*(column.tolist() for column in columns), strict=True):
            row += 1
            for position, value in enumerate(values):
                if isinstance(value, int | float) and abs(value) < _EXCEL_EXACT:
                    sheet.write_number(row, position, value)
                elif not is_missing(value):  # Text, and what Excel would round, such as a long id.
                    sheet.write_string(row, position, _cell_text(value))


def _cell_text(value: object) -> str:
    if len(text := str(value)) > _EXCEL_LETTERS:
        raise InputError(f"'{text[:30]}…' has more letters than a workbook's cell takes. Use CSV.")
    return text


def _marked(data: bytes) -> bytes:
    return data if data.isascii() else BOM_UTF8 + data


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
