"""What the user already knows about the items: a hierarchy, or sets of tags."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from icdcore.common.display import Displayed
from icdcore.common.errors import InputError, pluralise
from icdcore.common.names import is_missing


@dataclass(frozen=True, repr=False)
class Groups(Displayed):
    """Each item's labels.

    With `nested`, the labels are the levels of a hierarchy, broadest first: `("drinks", "cola")`.
    Without, they are a set of tags, such as a film's genres. Items may be missing.
    """

    labels: Mapping[str, tuple[str, ...]]
    nested: bool = True
    titles: tuple[str, ...] = field(default=(), compare=False)  # Of the levels, where they have any.

    @classmethod
    def of(cls, groups: GroupsLike) -> Groups:
        """From a mapping of each item to its group, or to its levels."""
        if isinstance(groups, Groups):
            return groups
        if not hasattr(groups, "items"):
            raise InputError("groups must map each item to its group, as in {'coke': 'drinks'}.")
        labels = {
            str(item): _labels(given if isinstance(given, list | tuple) else [given])
            for item, given in groups.items()
        }
        return cls({item: label for item, label in labels.items() if label})

    @classmethod
    def from_columns(cls, items: Sequence[str], columns: pd.DataFrame) -> Groups:
        """From a column a level, or from one column of tuples, which are tags."""
        lines = list(zip(*(column.tolist() for _, column in columns.items()), strict=True))
        nested = not any(isinstance(line[0], tuple) for line in lines)
        labels = (_labels(line[0] if isinstance(line[0], tuple) else line) for line in lines)
        known = {item: label for item, label in zip(items, labels, strict=True) if label}
        return cls(known, nested, tuple(columns.columns))

    def to_columns(self, keys: Sequence[str]) -> pd.DataFrame:
        """The form that `from_columns` takes, a line for each of `keys`."""
        lines = [self.labels.get(key, ()) for key in keys]
        if not self.nested:
            return pd.DataFrame({(*self.titles, "tags")[0]: pd.Series(lines, dtype=object)})
        depth = max([1, *map(len, self.labels.values())])
        plain = ("group", "subgroup", *(f"level {level}" for level in range(3, depth + 1)))
        titles = self.titles if len(self.titles) >= depth else plain
        padded = [line + (None,) * (depth - len(line)) for line in lines]
        return pd.DataFrame(padded, columns=list(titles[:depth]), dtype="str")

    def main(self, items: Sequence[str]) -> list[str | None]:
        """One label an item, for colours: the broadest level or the first tag."""
        return [self.labels[item][0] if item in self.labels else None for item in items]

    def members(self, items: Sequence[str]) -> dict[str, list[str]]:
        """Those of `items` under each label, at any level."""
        members: dict[str, list[str]] = {}
        for item in items:
            for label in dict.fromkeys(self.labels.get(item, ())):
                members.setdefault(label, []).append(item)
        return dict(sorted(members.items()))

    def _headline(self) -> str:
        return f"{'a hierarchy' if self.nested else 'tags'} for {pluralise(len(self.labels), 'item')}"

    def _preview(self) -> pd.DataFrame:
        first = list(self.labels)[:10]
        return self.to_columns(first).set_axis(first)


GroupsLike = Groups | Mapping[str, str | Sequence[str]]


def _labels(values: Sequence[object]) -> tuple[str, ...]:
    return tuple(str(value) for value in values if not is_missing(value) and value != "")
