"""Any other text: CSV and its relatives, and what people paste."""

from icdcore.reading.cells import Cells
from icdcore.reading.formats import pasted
from icdcore.reading.formats.delimited import Delimited
from icdcore.reading.formats.file import File


def recognises(file: File) -> bool:
    return True


def cells(file: File) -> Cells:
    text = file.text
    file.found.notes += pasted.unwrap(text)
    quote = "'" if pasted.has_single_quotes(text) else '"'
    if quote == "'":
        file.found.notes.append("Took the single quotes around names as no part of them.")
    table = Delimited(text, file.options, quote=quote)
    file.found.settled |= {"header": table.head.typed is not None, "skip": table.skip}
    return table
