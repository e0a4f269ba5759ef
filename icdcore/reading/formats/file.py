"""An open file as the formats see it."""

from contextlib import ExitStack
from functools import cached_property
from typing import Any

from icdcore.common.errors import InputError, quote_some
from icdcore.common.progress import Progress
from icdcore.reading.formats.text import Text
from icdcore.reading.options import Options
from icdcore.reading.outcome import Seen
from icdcore.reading.sources import open_stream

SHOWN_LINES = 12
_OTHER_FORMATS = {
    b"SQLite format 3": "an SQLite database",
    b"$FL": "an SPSS file",
    b"<stata_dta>": "a Stata file",
    b"HEADER RECORD*": "a SAS file",
    bytes(12) + b"\xc2\xea\x81\x60": "a SAS file",
    **dict.fromkeys([b"RDX2\n", b"RDX3\n", b"X\n\0\0\0"], "an R data file"),
    **dict.fromkeys([b"\x80\x04\x95", b"\x80\x05\x95"], "a Python pickle"),
    b"\x89HDF": "an HDF5 file",
    b"\x93NUMPY": "a NumPy file",
    b"MATLAB 5": "a MATLAB file",
    b"\0\1\0\0Standard": "an Access database",
    b"7z\xbc\xaf": "a 7-Zip archive",
    b"Rar!\x1a": "a RAR archive",
    b"%PDF": "a PDF document",
    b"{\\rtf": "an RTF document",
    **dict.fromkeys([b"<?xml", b"<!DOCTYPE", b"<!doctype", b"<html", b"<HTML"], "an HTML or XML document"),
}


class File(ExitStack):
    """A binary format reads `stream`, and a text format `text`. Both last until the `with` block ends."""

    def __init__(self, options: Options, progress: Progress | None = None) -> None:
        super().__init__()
        self.options, self.progress = options, progress
        self.seen = Seen()
        self.notes: list[str] = []
        self.settled: dict[str, Any] = {}

    def open(self, source: Any) -> None:
        self.stream = self.enter_context(open_stream(source, self.options.sheet))
        if self.stream.members:
            self.note_sheet(self.stream.name, self.stream.members)
        for mark, kind in _OTHER_FORMATS.items():
            if self.stream.starts_with(mark):
                raise InputError(f"This is {kind}, which cannot be read. Export its table as CSV.")

    @cached_property
    def text(self) -> Text:
        text = Text(self.stream, self.options.encoding, self.progress)
        self.seen.raw_lines = [line[:1000] for line in text.lines(SHOWN_LINES)]
        self.callback(self._note_encoding, text)
        return text

    def _note_encoding(self, text: Text) -> None:
        self.settled["encoding"] = encoding = text.encoding or "utf_8"
        if self.options.encoding is None and not encoding.startswith("utf"):
            self.notes.append(f"Read the text as '{encoding}'. If letters look wrong, set encoding.")

    def note_sheet(self, name: str, names: list[str]) -> None:
        """Record which of a workbook's sheets, or of an archive's files, is read."""
        if not self.seen.sheets:
            self.seen.sheets, self.settled["sheet"] = names, name
        if len(names) > 1 and self.options.sheet is None:
            others = quote_some(other for other in names if other != name)
            self.notes.append(f"Read '{name}' and not {others}. Set sheet to choose another.")
