"""Excel and OpenDocument workbooks. A sheet is handed on as CSV, so that it is read by the same rules."""

import csv
import io
from dataclasses import replace

from icdcore.common.errors import InputError
from icdcore.reading.cells import Cells
from icdcore.reading.formats import plain
from icdcore.reading.formats.file import File
from icdcore.reading.formats.frames import cell_text
from icdcore.reading.sources import Stream, choose_sheet, require_unpacked_size, unpacking

_NOTES_ROWS = 10


def recognises(file: File) -> bool:
    return file.stream.is_workbook


def cells(file: File) -> Cells:
    name, sheets, data = _sheet_as_csv(file.stream, None if file.stream.members else file.options.sheet)
    file.note_sheet(name, sheets)
    sheet = Stream.of("", io.BytesIO(data), "utf_8")
    return plain.cells(replace(file, stream=sheet, options=replace(file.options, separator=",")))


def _sheet_as_csv(stream: Stream, wanted: str | None) -> tuple[str, list[str], bytes]:
    """The sheet's name, the names of all sheets with content, and its cells."""
    from python_calamine import CalamineWorkbook, PasswordError

    with unpacking("workbook", "too large"):
        try:
            book = CalamineWorkbook.from_filelike(stream.file)
        except PasswordError as error:
            raise InputError("The workbook is locked by a password. Save it without one.") from error
        sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names}
    filled = [name for name, sheet in sheets.items() if sheet.height]
    if not filled:
        raise InputError("The workbook is empty.")
    # A short first sheet before a far longer one is a cover or a legend.
    longest = max(sheets[name].height for name in filled)
    tables = (name for name in filled if sheets[name].height >= min(_NOTES_ROWS, longest / 2))
    name = next(tables) if wanted is None else choose_sheet(wanted, list(sheets))
    if name not in filled:
        raise InputError(f"The sheet '{name}' is empty. Set sheet to '{filled[0]}'.")
    require_unpacked_size(32 * sheets[name].height * sheets[name].width)
    text = io.StringIO()
    with unpacking("workbook"):
        rows = sheets[name].to_python()
    csv.writer(text).writerows(
        [cell if type(cell) is str else cell_text(cell) for cell in row] for row in rows
    )
    return name, filled, text.getvalue().encode()
