"""From any source to cells. The format is told by the content, so a wrong file ending does no harm."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from icdcore.errors import some
from icdcore.progress import Progress
from icdcore.reading.cells import Cells
from icdcore.reading.formats import arff, frames, orange, pasted, spmf, workbooks
from icdcore.reading.formats.delimited import Delimited
from icdcore.reading.options import Options
from icdcore.reading.separators import JOINER, WHOLE_LINE
from icdcore.reading.sources import Stream, Upload, open_stream
from icdcore.reading.text import Text

RAW_LINES = 12
_RAW_LINE_LENGTH = 1000


@dataclass
class Found:
    """What is known of the source so far. It is filled while reading, so that a refusal can carry it."""

    columns: list[str] = field(default_factory=list)
    sheets: list[str] = field(default_factory=list)
    raw_lines: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    settled: dict[str, Any] = field(default_factory=dict)


def is_file(source: object) -> bool:
    if is_frame(source):
        return False
    return isinstance(source, str | os.PathLike | bytes | bytearray | Upload) or hasattr(source, "read")


def is_frame(source: object) -> bool:
    return "pandas" in sys.modules and isinstance(source, sys.modules["pandas"].DataFrame)


@contextmanager
def open_cells(source: Any, options: Options, found: Found, progress: Progress | None) -> Iterator[Cells]:
    if is_frame(source):
        yield _frame_cells(source, found)
        return
    with open_stream(source, options.sheet) as stream:
        if stream.members:
            _note_choice(found, stream.name, stream.members, options)
        if stream.starts_with(b"PAR1"):
            yield _frame_cells(frames.parquet_frame(stream), found)
        elif stream.is_workbook:
            name, sheets, data = workbooks.sheet_as_csv(stream, None if stream.members else options.sheet)
            _note_choice(found, name, sheets, options)
            with open_stream(data, None) as sheet:
                text = Text(sheet, "utf_8", progress)
                yield _text_cells(text, sheet, replace(options, separator=","), found)
        else:
            text = Text(stream, options.encoding, progress)
            cells = _text_cells(text, stream, options, found)
            yield cells
            if cells.separator != WHOLE_LINE:
                found.settled["separator"] = cells.separator
            found.settled["encoding"] = text.decoder.encoding
            if options.encoding is None and text.decoder.encoding == "cp1252":
                found.notes.append("Read the text as Windows-1252. If letters look wrong, set encoding.")


def _note_choice(found: Found, name: str, names: list[str], options: Options) -> None:
    if not found.sheets:
        found.sheets, found.settled["sheet"] = names, name
    if len(names) > 1 and options.sheet is None:
        others = some(other for other in names if other != name)
        found.notes.append(f"Read '{name}' and not {others}. Set sheet to choose another.")


def _frame_cells(frame: Any, found: Found) -> Cells:
    cells = frames.frame_cells(frame)
    found.columns = cells.head.names
    rows = [cells.head.names, *cells.head.rows[: RAW_LINES - 1]]
    lines = (",".join(cell.lstrip(JOINER).replace(JOINER, "|") for cell in row) for row in rows)
    found.raw_lines = [line[:_RAW_LINE_LENGTH] for line in lines]
    return cells


def _text_cells(text: Text, stream: Stream, options: Options, found: Found) -> Cells:
    found.raw_lines = [line[:_RAW_LINE_LENGTH] for line in text.lines(RAW_LINES)]
    cells: Cells
    if arff.is_arff(text):
        cells = arff.cells(text, options)
    elif spmf.is_spmf(text):
        cells = spmf.cells(text, options)
    elif stream.name.lower().endswith(".basket"):
        cells = Delimited(text, replace(options, header=False, separator=options.separator or ","))
        cells.rename = orange.basket_item
        if any(orange.basket_item(cell) != cell for row in cells.head.rows for cell in row):
            cells.notes.append("Read 'item=amount' as the item, which is present if the amount is above 0.")
    else:
        found.notes += pasted.unwrap(text)
        cells = Delimited(text, options, quote=pasted.quote_mark(text))
        found.settled |= {"header": cells.head.typed is not None, "skip": cells.skip}
    found.columns = cells.head.names
    return cells
