"""Excel and OpenDocument workbooks."""

import re
import zipfile
from contextlib import suppress
from functools import cache
from typing import IO, Any

from icdcore.common.errors import InputError
from icdcore.reading.cells import Cells
from icdcore.reading.formats.file import File
from icdcore.reading.formats.frames import cell_text
from icdcore.reading.formats.lines import Lines
from icdcore.reading.sources import choose_sheet, require_unpacked_size, unpacking

_COVER_ROWS = 10
_CELL_BYTES = 32


def cells(file: File) -> Cells | None:
    if not file.stream.is_workbook:
        return None
    from python_calamine import CalamineWorkbook, PasswordError, SheetVisibleEnum

    wanted = None if file.stream.members else file.options.sheet
    with unpacking("workbook", "too large"):
        areas = _areas(file.stream.file)
        try:
            book = CalamineWorkbook.from_filelike(file.stream.file)
        except PasswordError as error:
            raise InputError("The workbook is locked by a password. Save it without one.") from error
        has_merges = bool(areas) or not file.stream.starts_with(b"PK")  # OpenDocument does not tell them.
        stray = dict(zip(book.sheet_names, areas, strict=False))

        @cache
        def load(name: str) -> Any:
            require_unpacked_size(_CELL_BYTES * stray.get(name, 0))
            return book.get_sheet_by_name(name, load_merged_cells=has_merges)

        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        # A sheet takes memory for its whole area, which one stray cell can make vast.
        heights = {name: 1 if stray.get(name) else load(name).height for name in names}
        filled = [name for name in names if heights[name]]
        if not filled:
            raise InputError("The workbook is empty.")
        # A short first sheet before a far longer one is a cover or a legend.
        enough = min(_COVER_ROWS, max(heights.values()) / 2)
        name = next(name for name in filled if heights[name] >= enough)
        name = name if wanted is None else choose_sheet(wanted, book.sheet_names)
        sheet = load(name)
        if not sheet.height:
            raise InputError(f"The sheet '{name}' is empty. Set sheet to '{filled[0]}'.")
        require_unpacked_size(_CELL_BYTES * sheet.height * sheet.width)
        top, left = sheet.start
        rows = [[cell if type(cell) is str else cell_text(cell) for cell in row] for row in sheet.to_python()]
        for (first, place), (last, _) in sheet.merged_cell_ranges if has_merges else ():
            for row in rows[first - top + 1 : last - top + 1] if first >= top and place >= left else ():
                row[place - left] = rows[first - top][place - left]
    file.note_sheet(name, filled)
    return Lines([[""]] * top + rows, file.options.skip)


def _areas(file: IO[bytes]) -> list[int]:
    """For each sheet of an .xlsx file, the cells that it spans if those are far more than it holds, or 0."""
    areas = []
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(file) as book:
        parts = [part for part in book.infolist() if re.fullmatch(r"xl/worksheets/\w+\.xml", part.filename)]
        for part in sorted(parts, key=lambda part: (len(part.filename), part.filename)):
            corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', book.open(part).read(4096))
            width = (
                sum((ord(c) - 64) * 26**n for n, c in enumerate(corner[1].decode()[::-1])) if corner else 0
            )
            area = width * int(corner[2]) if corner else 0
            areas.append(area if area > max(10**6, part.file_size) else 0)
    file.seek(0)
    return areas
