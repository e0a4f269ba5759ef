"""How a read ends: a table with an account of it, a question, or a refusal."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape
from typing import TYPE_CHECKING, Any

from icdcore.common.errors import InputError
from icdcore.reading.options import Options

if TYPE_CHECKING:
    from icdcore.table import Table


@dataclass(frozen=True)
class Alternative:
    """Another way to read the same source. `options` are complete: they replace those given before.

    The choices of a question have a `preview`: the first lines, read this way.
    """

    label: str
    options: Options
    preview: Reading | None = field(default=None, repr=False, compare=False)


@dataclass(eq=False, repr=False)
class Seen:
    """What has been seen of a source: its columns, its sheets, and its first lines whole and as cells."""

    columns: list[str] = field(default_factory=list)
    sheets: list[str] = field(default_factory=list)
    raw_lines: list[str] = field(default_factory=list)
    first_rows: list[list[str]] = field(default_factory=list)


@dataclass(kw_only=True, eq=False, repr=False)
class Reading(Seen):
    """A table and how it was read. `options` are as settled: given again, they make the same table."""

    table: Table
    layout: str
    sentence: str
    options: Options
    alternatives: list[Alternative] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"<Reading: {self.sentence}>"

    def _repr_html_(self) -> str:
        table: Any = self.table
        return f'<p class="tex2jax_ignore mathjax_ignore">{escape(self.sentence)}</p>{table._repr_html_()}'


class ReadingError(InputError, Seen):
    """A refusal, or with `choices` a question. It carries what was seen, so that a page can show it.

    `question` is the message without the choices. `layout` is the one given or guessed, or None.
    """

    def __init__(self, question: str, choices: Sequence[Alternative] = ()) -> None:
        lines = (
            f"- {choice.label}: " + ", ".join(f"{k}={v!r}" for k, v in choice.options.given().items())
            for choice in choices
        )
        ending = [*lines, "Give the options of the one that you mean."] if choices else []
        InputError.__init__(self, "\n".join([question, *ending]))
        Seen.__init__(self)
        self.question, self.choices = question, list(choices)
        self.layout: str | None = None
