"""From any source to cells. The format is told by the content, so a wrong file ending does no harm."""

from collections.abc import Callable
from typing import Any

from icdcore.reading.cells import Cells
from icdcore.reading.formats import frames, matrix_market, mining, printed, records, workbooks
from icdcore.reading.formats.file import File
from icdcore.reading.sources import is_frame

# Each returns None for a file that is not its own. Binary formats come first, as `file.text` refuses them.
FORMATS: list[Callable[[File], Cells | None]] = [
    frames.arrow_cells,
    workbooks.cells,
    matrix_market.cells,
    mining.arff,
    mining.spmf,
    mining.named_by_ending,
    records.cells,
    printed.ruled,
    printed.paragraphs,
    printed.plain,
]


def cells_of(source: Any, file: File) -> Cells:
    if is_frame(source):
        return frames.frame_cells(source)
    file.open(source)
    return next(filter(None, (form(file) for form in FORMATS)))
