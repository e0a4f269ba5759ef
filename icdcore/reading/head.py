"""The column names and the first rows: all that a guess may look at."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import islice, zip_longest

from icdcore.common.errors import InputError, quote_some
from icdcore.reading.cell_lists import list_length, list_separator
from icdcore.reading.roles import is_key, roles
from icdcore.reading.values import Profile


@dataclass
class Head:
    """`typed` is the header as typed, or None without one. `complete` says that there are no more rows.

    `label` and `ignored` are columns that the format itself marks as the class, or as no data.
    `codes` are a survey's short names, by which columns can be chosen too.
    """

    typed: list[str] | None
    rows: list[list[str]]
    complete: bool
    label: int | None = None
    ignored: frozenset[int] = frozenset()
    codes: tuple[str, ...] = ()

    @cached_property
    def width(self) -> int:
        return max(map(len, self.rows), default=0) if self.typed is None else len(self.typed)

    @cached_property
    def names(self) -> list[str]:
        """A distinct name for each column."""
        names: dict[str, None] = {}
        for position, typed in enumerate(self.typed or [""] * self.width):
            name = typed or f"column {position + 1}"
            while name in names:
                name = f"{name} (column {position + 1})"
            names[name] = None
        return list(names)

    @cached_property
    def columns(self) -> list[tuple[str, ...]]:
        columns = list(islice(zip_longest(*self.rows, fillvalue=""), self.width))
        return columns + [("",) * len(self.rows)] * (self.width - len(columns))

    @cached_property
    def profiles(self) -> list[Profile]:
        return [Profile(Counter(column)) for column in self.columns]

    @cached_property
    def is_ragged(self) -> bool:
        """Whether the rows differ in length by more than a few slips would explain."""
        if self.typed is None:
            usual = max(Counter(map(len, self.rows)).values(), default=0)
            return usual < 0.95 * len(self.rows)
        return sum(any(row[self.width :]) for row in self.rows) > 0.2 * len(self.rows)

    @property
    def has_columns(self) -> bool:
        return self.width > 1 and not self.is_ragged

    @cached_property
    def slots(self) -> list[int]:
        """Columns whose names differ only in a number, such as Item1 to Item7."""
        stems = [re.fullmatch(r"(\D*)\d+\W?", name) for name in self.typed or []]
        common = Counter(stem[1] for stem in stems if stem).most_common(1)
        if not common or common[0][1] < 2:
            return []
        return [position for position, stem in enumerate(stems) if stem and stem[1] == common[0][0]]

    @cached_property
    def list_columns(self) -> list[int]:
        """The columns that hold lists: first those named like items, and of those the longest lists."""
        others = range(self.width > 1 and self.starts_with_key, self.width)
        lengths = {}
        for position in others:
            named = bool(roles(self.names[position]) & {"item", "order"})
            if length := list_length(self.profiles[position], named or len(others) == 1):
                lengths[position] = (named, length)
        return sorted(lengths, key=lambda position: lengths[position], reverse=True)

    @property
    def starts_with_key(self) -> bool:
        return self.profiles[0].is_unique and not list_separator(self.profiles[0])

    def distinct(self, *positions: int) -> int:
        """How many different rows these columns make together."""
        return len(set(zip(*(self.columns[position] for position in positions), strict=True)))

    def is_unnamed(self, position: int) -> bool:
        return self.typed is None or not self.typed[position]

    def with_role(self, role: str) -> list[int]:
        return [position for position, name in enumerate(self.typed or []) if role in roles(name)]

    def is_id(self, position: int) -> bool:
        """Whether a column seems to name the rows: by its name, or as the first and with no repeats."""
        profile, name = self.profiles[position], self.names[position]
        if self.typed is not None and position == 0 and self.is_unnamed(0):
            return profile.filled > 0
        if profile.is_flag and (profile.rows > 2 or not is_key(name)):
            return False
        if self.typed is not None and is_key(name):
            return profile.distinct > 0.5 * profile.rows
        if position > 0 or not profile.is_unique:
            return False
        if profile.is_numeric:
            numbers = [float(word) for word in profile.values if word.isdecimal()]
            return len(numbers) == profile.rows > 3 and (numbers == sorted(numbers) or min(numbers) > 999)
        return profile.rows > 5 or (profile.rows > 1 and profile.is_code)

    def position(self, option: str, column: str) -> int:
        """A column by its name, in any letter case, or by its number from 1."""
        if column in self._positions:
            return self._positions[column]
        for position, name in self._all_names():
            if column.strip().casefold() in (name.casefold(), f"column {position + 1}"):
                return position
        if column.isdecimal() and 1 <= float(column) <= self.width:
            return int(column) - 1
        raise InputError(f"{option} is '{column}', but the columns are {quote_some(self.names, 20)}.")

    def optional(self, option: str, column: str | None, guess: int | None = None) -> int | None:
        """The column given, the guess if none is given, and None for ""."""
        if column is None:
            return guess
        return self.position(option, column) if column else None

    def positions(self, option: str, columns: Iterable[str]) -> list[int]:
        """Columns by name, number, range of numbers or pattern."""
        found: list[int] = []
        for column in columns:
            matches = []
            if column not in self._positions and (span := re.fullmatch(r"(\d{1,9})-(\d{1,9})", column)):
                matches = list(range(int(span[1]) - 1, int(span[2]))) if int(span[2]) <= self.width else []
                matches = matches if int(span[1]) else []
            elif column not in self._positions and "*" in column:
                pattern = column.casefold().replace("[", "[[]").replace("?", "[?]")
                matches = [p for p, name in self._all_names() if fnmatchcase(name.casefold(), pattern)]
            found += matches or [self.position(option, column)]
        return list(dict.fromkeys(found))

    def name(self, position: int | None) -> str:
        return "" if position is None else self.names[position]

    def named(self, positions: Iterable[int]) -> tuple[str, ...]:
        return tuple(self.names[position] for position in positions)

    def _all_names(self) -> list[tuple[int, str]]:
        return [*enumerate(self.names), *((p, code) for p, code in enumerate(self.codes) if code)]

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name: position for position, name in enumerate(self.names)}
