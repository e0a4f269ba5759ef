"""From any source to cells. The format is told by the content, so a wrong file ending does no harm."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Protocol

from icdcore.common.progress import Progress
from icdcore.reading.cell_lists import JOINER
from icdcore.reading.cells import Cells, no_rows
from icdcore.reading.formats import (
    arff,
    frames,
    matrix_market,
    orange_basket,
    paragraphs,
    parquet,
    plain,
    ruled,
    spmf,
    workbooks,
)
from icdcore.reading.formats.file import RAW_LINES, File, Found
from icdcore.reading.options import Options
from icdcore.reading.separators import WHOLE_LINE
from icdcore.reading.sources import is_frame, open_stream


class Format(Protocol):
    """The two functions of a format's module."""

    def recognises(self, file: File) -> bool: ...

    def cells(self, file: File) -> Cells: ...


# The first that recognises a file reads it. Binary formats come first, since `file.text` refuses them.
FORMATS: list[Format] = [
    parquet,
    workbooks,
    arff,
    matrix_market,
    spmf,
    orange_basket,
    ruled,
    paragraphs,
    plain,
]


@contextmanager
def open_cells(source: Any, options: Options, found: Found, progress: Progress | None) -> Iterator[Cells]:
    if is_frame(source):
        yield _seen(frames.frame_cells(source), found)
        return
    with open_stream(source, options.sheet) as stream:
        file = File(stream, options, found, progress)
        if stream.members:
            file.note_sheet(stream.name, stream.members)
        cells = next(form for form in FORMATS if form.recognises(file)).cells(file)
        yield _seen(cells, found)
    if file.opened_text:
        encoding = file.text.decoder.encoding
        found.settled["encoding"] = encoding
        if cells.separator != WHOLE_LINE:
            found.settled.setdefault("separator", cells.separator)
        if options.encoding is None and encoding == "cp1252":
            found.notes.append("Read the text as Windows-1252. If letters look wrong, set encoding.")


def _seen(cells: Cells, found: Found) -> Cells:
    found.columns = cells.head.names
    if not found.raw_lines:
        rows = [cells.head.names, *cells.head.rows[:RAW_LINES]]
        found.show([",".join(cell.lstrip(JOINER).replace(JOINER, "|") for cell in row) for row in rows])
    if not cells.head.rows:
        raise no_rows()
    return cells
