"""The choices that turn a table as read into the table that is measured."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from icdcore.common.errors import InputError
from icdcore.table import Table

_MOST_TRANSPOSED_ROWS = 10**6


@dataclass(frozen=True)
class Filters:
    """Unlike a `View`, these change the distances. An item is given by its name or its id."""

    merges: Sequence[tuple[str, str]] = ()  # Each item, and the item that it is folded into.
    where: Mapping[str, Sequence[str]] = field(default_factory=dict)  # The values kept in each row column.
    start: str | None = None
    end: str | None = None
    min_size: int = 0
    max_size: int | None = None
    transpose: bool = False
    top: int | None = None
    min_count: int | None = None
    always: Sequence[str] = ()  # Kept, and in the view of the most frequent, however rare.
    without: Sequence[str] = ()

    @property
    def row_words(self) -> str:
        """Such as "store Centre or North, from 2025-01", or nothing."""
        words = [f"{column} {_any_of(values)}" for column, values in self.where.items()]
        period = " ".join(f"{side} {time}" for side, time in (("from", self.start), ("to", self.end)) if time)
        return ", ".join(filter(None, [*words, period]))

    def shape(self, table: Table) -> Table:
        """The table before items are chosen from it."""
        table = table.merge(dict(self.merges))
        for column, values in self.where.items():
            table = table.where(column, values)
        if self.start is not None or self.end is not None:
            table = table.during(self.start, self.end)
        table = table.keep_rows(self.min_size, self.max_size)
        if self.transpose and table.row_count > _MOST_TRANSPOSED_ROWS:
            raise InputError(f"Transposing needs a table of at most {_MOST_TRANSPOSED_ROWS:,} rows.")
        return table.transpose() if self.transpose else table

    def choose_items(self, shaped: Table, original: Table) -> Table:
        always, without = (still_in(shaped, original, items) for items in (self.always, self.without))
        return shaped.keep(self.top, self.min_count, always=always, without=without)


def _any_of(values: Sequence[str]) -> str:
    return " or ".join([*map(str, values[:3]), *([f"{len(values) - 3:,} more"] if values[3:] else [])])


def still_in(table: Table, original: Table, items: Iterable[object]) -> list[str]:
    """The names of those `items` that the filters have left. One that never was in the data is refused."""
    names = []
    for item in items:
        if (position := table.find(item)) is not None:
            names.append(table.items[position])
        elif original.find(item) is None:
            table.position(item)
    return list(dict.fromkeys(names))
