"""An open file as the formats see it."""

from dataclasses import dataclass, field
from typing import Any

from icdcore.common.errors import quote_some
from icdcore.common.progress import Progress
from icdcore.reading.options import Options
from icdcore.reading.sources import Stream
from icdcore.reading.text import Text

RAW_LINES = 12


@dataclass
class Found:
    """What is known of the source so far. It is filled while reading, so that a refusal can carry it."""

    columns: list[str] = field(default_factory=list)
    sheets: list[str] = field(default_factory=list)
    raw_lines: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    settled: dict[str, Any] = field(default_factory=dict)

    def show(self, lines: list[str]) -> None:
        self.raw_lines = [line[:1000] for line in lines[:RAW_LINES]]


@dataclass
class File:
    """A binary format reads `stream`, and a text format `text`."""

    stream: Stream
    options: Options
    found: Found
    progress: Progress | None
    opened_text: Text | None = None

    @property
    def text(self) -> Text:
        if self.opened_text is None:
            self.opened_text = Text(self.stream, self.options.encoding, self.progress)
            self.found.show(self.opened_text.lines(RAW_LINES))
        return self.opened_text

    def note_sheet(self, name: str, names: list[str]) -> None:
        """Record which of a workbook's sheets, or of an archive's files, is read."""
        if not self.found.sheets:
            self.found.sheets, self.found.settled["sheet"] = names, name
        if len(names) > 1 and self.options.sheet is None:
            others = quote_some(other for other in names if other != name)
            self.found.notes.append(f"Read '{name}' and not {others}. Set sheet to choose another.")
