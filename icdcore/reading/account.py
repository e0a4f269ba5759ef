"""What a read tells besides the table, whether it succeeds or not."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from icdcore.common.errors import InputError
from icdcore.reading.options import Options

if TYPE_CHECKING:
    from icdcore.table import Table


@dataclass(frozen=True)
class Alternative:
    """Another way to read the same source. `options` are complete: they replace those given before."""

    label: str
    options: Options


@dataclass(frozen=True)
class Reading:
    """A table and how it was read. `options` are as settled: given again, they make the same table."""

    table: Table
    layout: str
    sentence: str
    options: Options
    alternatives: list[Alternative] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)
    sheets: list[str] = field(default_factory=list)
    raw_lines: list[str] = field(default_factory=list)


class ReadingError(InputError):
    """A refusal that carries what was seen of the file, so that a page can offer the choices.

    `layout` is the one given or guessed, or None if the read failed before a guess.
    """

    def __init__(
        self,
        message: str,
        columns: Sequence[str] = (),
        sheets: Sequence[str] = (),
        raw_lines: Sequence[str] = (),
        layout: str | None = None,
    ) -> None:
        super().__init__(message)
        self.columns, self.sheets, self.raw_lines = list(columns), list(sheets), list(raw_lines)
        self.layout = layout
