"""Likely substitutes: items so alike that chance cannot explain it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from icdcore.analysis.pairs.meetings import INSTEAD, TOGETHER, meetings_of
from icdcore.analysis.pairs.rarity import with_context
from icdcore.common.arrays import Flags, Floats, Ints
from icdcore.common.display import Displayed
from icdcore.common.errors import pluralise, require_whole
from icdcore.common.names import is_missing, words_of
from icdcore.common.progress import Progress, subtask
from icdcore.compiled.meetings import FEWEST
from icdcore.measures import fit
from icdcore.measures.matrix import Distances
from icdcore.measures.model import Model, model_of
from icdcore.measures.nearest import FAIR, STRONG, Neighbours
from icdcore.table import Table

CANDIDATES, _FEW = 20, 3
_INSEPARABLE = 0.9  # An item with this share of its rows beside another does not stand in for it.
# Items. Fewer show no habit of the table's, and a longer range has flavours somewhere.
_SHORT_RANGE = range(32, 201)


@dataclass(frozen=True, eq=False, repr=False)
class Substitutes(Displayed):
    near: Neighbours  # The candidates.
    listed: Flags  # Which of them are substitutes.
    within: str | None  # The column of groups that they share.

    @property
    def pairs(self) -> tuple[Ints, Ints]:
        """The positions of every item and substitute, in the order of `to_frame`."""
        return np.repeat(self.near.items, self.listed.sum(axis=1)), self.near.positions[self.listed]

    def to_frame(self) -> pd.DataFrame:
        """A line for each item and substitute, nearest first, with ids and how the two meet."""
        frame = self.near.to_frame()[self.listed[self.near.positions >= 0]].reset_index(drop=True)
        frame["rank"] = self.listed.cumsum(axis=1)[self.listed]
        frame = frame.rename(columns={"neighbour": "substitute", "neighbour id": "substitute id"})
        return frame.join(meetings_of(self.near.table).describe(*self.pairs))

    @property
    def sentence(self) -> str:
        names, asked, found = self.near.table.items, self.near.items, self.pairs[1]
        others = "other item" if self.within is None else f"other item of its {self.within}"
        if len(asked) != 1:
            if not len(found):
                return "No item has a likely substitute: no two are more alike than chance could make them."
            matched = int(self.listed.any(axis=1).sum())
            return f"{matched:,} of {pluralise(len(asked), 'item')} have a likely substitute."
        name = names[asked[0]]
        if not len(found):
            return f"{name} has no likely substitute: no {others} is clearly more like it than by chance."
        if len(found) == 1:
            return f"The likely substitute for {name} is {names[found[0]]}."
        *firsts, last = (names[i] for i in found[:3])
        which = "likeliest" if len(found) > 3 else "likely"
        return f"The {which} substitutes for {name} are {', '.join(firsts)} and {last}."


def substitutes(
    model: Model | Distances,
    items: object = None,
    count: int = 5,
    within: str | None = None,
    progress: Progress | None = None,
) -> Substitutes:
    """Up to `count` for every item, or for these, from the whole table. An item may have none.

    Where both items have a value in the column `within`, it must be the same, or share a tag. By default
    that is the narrowest level of the table's groups, and "" turns it off.
    """
    require_whole("count", count, 1)
    model = model_of(model)
    table = model.table
    if within is None and table.levels:
        within = table.levels[-1]
    near = model.neighbours(items, CANDIDATES, progress=subtask(progress, 0, 2))
    avoids, joins = _meeting(table, near.items, near.positions)
    alike = (near.confidence == STRONG) | (avoids & (near.confidence == FAIR))
    allowed = _allowed(table, near.items[:, None], near.positions)

    # The other item has its say too, so that a pair is judged the same from both sides.
    rest = np.setdiff1d(near.positions[(alike | avoids) & allowed], near.items)
    theirs = model.nearest(rest, CANDIDATES, progress=subtask(progress, 1, 2))
    few = int(np.clip(len(table.items) // 20, 1, _FEW))
    reach, nearest = np.zeros(len(table.items)), np.full((len(table.items), few), -1)
    one_is_enough = _one_is_enough(table)
    for asked, found, (apart, together) in (
        (near.items, near, (avoids, joins)),
        (rest, theirs, _meeting(table, rest, theirs.positions)),
    ):
        reach[asked] = _reach(found.distances, apart | one_is_enough, together)
        nearest[asked] = found.positions[:, :few]
    # Chance does not put two items among each other's few nearest and keep them apart as well.
    mutual = (nearest[near.positions[:, :few]] == near.items[:, None, None]).any(axis=2)
    alike[:, :few] |= avoids[:, :few] & mutual
    # A pair's distance may differ in its last bits by direction.
    limit = np.minimum(reach[near.items, None], reach[near.positions]) * (1 - 1e-6)
    listed = alike & allowed & (near.distances < limit)
    own, other = np.repeat(near.items, listed.sum(axis=1)), near.positions[listed]
    rarer = np.minimum(table.counts[own], table.counts[other])
    met = meetings_of(table).evidence(own, other)
    kindred = _of_one_kind(table, own, other, within, met.says(TOGETHER))
    listed[listed.copy()] = kindred & (met.shared < _INSEPARABLE * rarer)
    return Substitutes(near, listed & (listed.cumsum(axis=1) <= count), within or None)


def _allowed(table: Table, own: Ints, other: Ints) -> Flags:
    """The pairs that could be substitutes at all."""
    known = table.counts >= FEWEST
    if table.customers is None:  # Then likeness comes from meetings alone.
        known &= with_context(table) & meetings_of(table).finds_anything
    allowed = (other >= 0) & known[own] & known[other]
    if "variable" in table.item_data:
        variables = table.codes("variable")
        allowed &= variables[own] == variables[other]
    return np.asarray(allowed)


def _of_one_kind(table: Table, own: Ints, other: Ints, within: str | None, together: Flags) -> Flags:
    """By their groups where both have some. Otherwise a pair that goes `together` must share a word.

    Two flavours go together, and so do flour and baking powder. The rows cannot tell which case it is.
    """
    groups: Any = [()] * len(table.items)
    if within:
        table.codes(within)  # It refuses a column that is not there.
        groups = table.item_data[within].array

    def tags(position: int) -> set[object]:
        value = groups[position]
        return set(value) if isinstance(value, tuple) else set() if is_missing(value) else {value}

    def agree(first: int, second: int, joined: bool) -> bool:
        sides: list[set[Any]] = [tags(first), tags(second)]
        if joined and not all(sides):
            sides = [words_of(table.items[first]), words_of(table.items[second])]
        return not all(sides) or bool(sides[0] & sides[1])

    return np.array(list(map(agree, own.tolist(), other.tolist(), together.tolist(), strict=True)), np.bool_)


def _meeting(table: Table, items: Ints, nearest: Ints) -> tuple[Flags, Flags]:
    """Which of their nearest the items avoid, and which they go with."""
    found = meetings_of(table).evidence(np.repeat(items, nearest.shape[1]), nearest.ravel())
    avoids, joins = (found.says(each).reshape(nearest.shape) & (nearest >= 0) for each in (INSTEAD, TOGETHER))
    return avoids, joins


def _one_is_enough(table: Table) -> bool:
    """Whether this is a short range without flavours: its most alike items mostly keep apart.

    That is a fact about the table, so PPMI judges it under every measure.
    """
    if len(table.items) not in _SHORT_RANGE:
        return False
    first = fit(table, "ppmi").nearest(count=1)
    closest = np.lexsort((table.name_ranks, first.distances[:, 0]))[: len(table.items) // 4]
    found = meetings_of(table).evidence(closest, first.positions[closest, 0])
    return bool(np.mean(found.shared < found.expected) >= 0.6)


def _reach(distances: Floats, avoids: Flags, joins: Flags) -> Floats:
    """The distance at which each item's complements begin.

    Flavours are bought together, so going together rules nothing out by itself. But Coke avoids Pepsi, its
    nearest, which shows that one such item is enough. What it then goes with, as Chips, meets another need.
    """
    complements = joins & (avoids.cumsum(axis=1) > 0)
    return np.asarray(distances.min(axis=1, where=complements, initial=np.inf))
