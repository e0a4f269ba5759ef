"""Which items a heatmap or a tree draws. Changing the view never changes a distance."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from icdcore.common.arrays import Ints
from icdcore.common.errors import InputError, quote_some
from icdcore.common.names import is_missing
from icdcore.table import Table

_USUAL_SIZE, _NEIGHBOURHOOD_SIZE = 300, 40


@dataclass(frozen=True)
class View:
    """The most frequent items, unless one of `group`, `around` and `selection` is given."""

    top: int | None = None  # The most items drawn. The most frequent stay, or the nearest.
    group: tuple[str, str] | None = None  # A column of `item_data`, and a value in it.
    around: str | None = None
    selection: Sequence[str] = ()

    def __post_init__(self) -> None:
        if sum(map(bool, (self.group, self.around is not None, len(self.selection)))) > 1:
            raise InputError("A view is one of a group, an item's neighbourhood and a selection.")

    @property
    def kind(self) -> Literal["top", "group", "around", "selection"]:
        if self.around is not None:
            return "around"
        return "group" if self.group else "selection" if len(self.selection) else "top"

    @property
    def size(self) -> int:
        return self.top or (_NEIGHBOURHOOD_SIZE if self.kind == "around" else _USUAL_SIZE)


def groups_at(table: Table, level: str) -> dict[str, Ints]:
    """Each value, or tag, in a column of `item_data`, in order, with the positions of its items."""
    if level not in table.item_data:
        raise InputError(f"The items have no column '{level}'. They have {quote_some(table.item_data, 20)}.")
    values = table.item_data[level].explode().dropna().astype(str)
    positions = values.index.to_numpy(int)
    return {
        str(group): np.unique(positions[at])
        for group, at in sorted(values.groupby(values.to_numpy()).indices.items())
    }


def members(table: Table, level: str, group: str) -> Ints:
    return groups_at(table, level).get(group, np.zeros(0, int))


def telling_groups(table: Table, positions: Ints) -> list[str | None] | None:
    """For each of these items, its group at the broadest level that tells some of them apart."""
    groups: list[str | None] = []
    for level in table.levels:
        values = table.item_data[level].iloc[positions].explode().groupby(level=0, sort=False).first()
        if len(set(groups) - {None}) < 2 and values.notna().any():
            groups = [None if is_missing(value) else str(value) for value in values.tolist()]
    return groups or None
