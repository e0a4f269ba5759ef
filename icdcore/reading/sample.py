"""A table's column names and first rows, and what can be measured on them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import chain, repeat, zip_longest

from icdcore.common.errors import InputError, quote_some
from icdcore.reading.options import Options
from icdcore.reading.values import Profile

SAMPLE_ROWS = 1000
Rows = list[list[str]]


@dataclass
class Sample:
    """`header` is as typed, or None. `complete` says that there are no more rows.

    `codes` are a survey's short names for the columns. A format may declare the other three.
    """

    header: list[str] | None
    rows: Rows
    complete: bool = False
    codes: Sequence[str] = ()
    ignored: Sequence[str] = ()
    nominal: Sequence[str] = ()
    label: str | None = None

    @cached_property
    def width(self) -> int:
        return max(map(len, self.rows), default=0) if self.header is None else len(self.header)

    @cached_property
    def places(self) -> dict[str, int]:
        """A distinct name for each column, with its position."""
        places: dict[str, int] = {}
        for place, typed in enumerate(self.header or [""] * self.width):
            name = typed or f"column {place + 1}"
            while name in places:
                name = f"{name} (column {place + 1})"
            places[name] = place
        return places

    @cached_property
    def names(self) -> list[str]:
        return list(self.places)

    @cached_property
    def columns(self) -> dict[str, tuple[str, ...]]:
        cells = chain(zip_longest(*self.rows, fillvalue=""), repeat(("",) * len(self.rows)))
        return dict(zip(self.names, cells, strict=False))

    @cached_property
    def profiles(self) -> dict[str, Profile]:
        return {name: Profile(Counter(cells)) for name, cells in self.columns.items()}

    @cached_property
    def is_ragged(self) -> bool:
        """Whether the rows differ in length by more than a few slips would explain."""
        if self.header is None:
            return max(Counter(map(len, self.rows)).values(), default=0) < 0.95 * len(self.rows)
        return sum(any(row[self.width :]) for row in self.rows) > 0.2 * len(self.rows)

    @property
    def has_columns(self) -> bool:
        return self.width > 1 and not self.is_ragged

    def typed(self, name: str) -> str:
        """The column's name in the file, which may be blank or repeat."""
        return self.header[self.places[name]] if self.header else ""

    def find(self, option: str, wanted: Iterable[str]) -> tuple[str, ...]:
        """Columns by name in any letter case, number from 1, range of numbers, or pattern."""
        found = ([column] if column in self.places else self._matches(option, column) for column in wanted)
        return tuple(dict.fromkeys(chain.from_iterable(found)))

    def _matches(self, option: str, column: str) -> list[str]:
        text = column.strip().casefold()
        pattern = text.replace("[", "[[]").replace("?", "[?]")
        # A field of JSON's nested records answers to its last part too.
        endings = [name.rpartition(".")[2] for name in self.names]
        for spellings in (self.names, self.codes, endings):
            pairs = zip(self.names, spellings, strict=False)
            if found := [name for name, spelling in pairs if fnmatchcase(spelling.casefold(), pattern)]:
                return found if "*" in text else found[:1]
        if span := re.fullmatch(r"(?:column )?(\d{1,9})(-(\d{0,9}))?", text):
            first, last = int(span[1]), int(span[3] or (self.width if span[2] else span[1]))
            if 1 <= first <= last <= self.width:
                return self.names[first - 1 : last]
        raise InputError(f"{option} is '{column}', but the columns are {quote_some(self.names, 20)}.")

    def resolved(self, options: Options) -> Options:
        """With every column under its own name."""
        named: dict[str, object] = {}
        for option in fields(options):
            if (value := getattr(options, option.name)) and option.metadata["kind"].startswith("column"):
                found = self.find(option.name, [value] if isinstance(value, str) else value)
                named[option.name] = found[0] if isinstance(value, str) else found
        return replace(options, **named)  # type: ignore[arg-type]
