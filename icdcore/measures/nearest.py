"""Each item's nearest others: as bare positions, and as a result with names."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from icdcore.common.arrays import Floats, Ints
from icdcore.common.display import Displayed
from icdcore.common.errors import pluralise
from icdcore.compiled.selection import keep_nearest, keep_nearest_in_block
from icdcore.table import Table

STRONG, FAIR, WEAK = "strong", "fair", "weak"


class Nearest(NamedTuple):
    """A row an item, nearest first, with ties by name. Where there are too few, −1 and infinity fill it."""

    positions: Ints
    distances: Floats

    @classmethod
    def empty(cls, items: int, count: int) -> Nearest:
        return cls(np.full((items, count), -1), np.full((items, count), np.inf))

    def fill(self, rows: slice, starts: Ints, candidates: Ints, distances: Floats, ranks: Ints) -> None:
        """Take the nearest of each row's run of candidates."""
        keep_nearest(starts, candidates, distances, ranks, self.positions[rows], self.distances[rows])

    def fill_from_block(self, start: int, own: Ints, members: Ints, block: Floats, ranks: Ints) -> None:
        """The same from the distances of the items `own` to the sorted `members`, which hold them too."""
        block[np.arange(len(own)), np.searchsorted(members, own)] = np.inf
        rows = slice(start, start + len(own))
        keep_nearest_in_block(members, block, ranks, self.positions[rows], self.distances[rows])


@dataclass(frozen=True, eq=False, repr=False)
class Neighbours(Displayed):
    """The nearest of the items at the positions `items`. The other arrays have a row for each of them."""

    table: Table
    measure: str
    items: Ints
    positions: Ints
    distances: Floats
    confidence: Any  # "strong", "fair" or "weak"; None unless asked for.
    strength: Floats | None  # From 0, which is no nearer than chance, to 1.
    notes: list[str] = field(default_factory=list)
    evidence: Mapping[str, Any] = field(default_factory=dict)  # Columns with a value for each of `pairs`.

    @property
    def pairs(self) -> tuple[Ints, Ints]:
        """The positions of every item and neighbour, in the order of `to_frame`."""
        listed = self.positions >= 0
        return np.repeat(self.items, listed.sum(axis=1)), self.positions[listed]

    @property
    def unmatched(self) -> list[str]:
        """The items with no good match: all of their neighbours are weak."""
        if self.confidence is None:
            return []
        matched = ((self.confidence != WEAK) & (self.positions >= 0)).any(axis=1)
        return [self.table.items[i] for i in self.items[~matched]]

    def to_frame(self) -> pd.DataFrame:
        """A line for each item and neighbour. The ids keep their type, so that they merge with other data."""
        listed, (first, second) = self.positions >= 0, self.pairs
        names = self.table.name_array
        columns = {
            "item": names.take(first),
            "rank": np.nonzero(listed)[1] + 1,
            "neighbour": names.take(second),
            "distance": self.distances[listed],
        }
        if self.strength is not None:
            columns |= {"confidence": self.confidence[listed], "strength": self.strength[listed]}
        ids = {"item id": self.table.ids.take(first), "neighbour id": self.table.ids.take(second)}
        return pd.DataFrame(columns | ids | dict(self.evidence))

    @property
    def sentence(self) -> str:
        listed = f"The {self.measure} neighbours of {pluralise(len(self.items), 'item')}"
        if self.confidence is None:
            return f"{listed}."
        strong = int((self.confidence == STRONG).any(axis=1).sum())
        return f"{listed}: {strong:,} with a strong match, and {len(self.unmatched):,} with no good match."
