"""One item: what is like it, and what goes with it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from icdcore.analysis.pairs.context import companions, name_some, shared_with
from icdcore.analysis.pairs.meetings import meetings_of
from icdcore.analysis.pairs.substitutes import CANDIDATES, substitutes
from icdcore.common.arrays import Ints
from icdcore.common.display import Displayed
from icdcore.common.names import is_missing
from icdcore.common.progress import Progress, subtask
from icdcore.measures import MEASURES
from icdcore.measures.matrix import Distances
from icdcore.measures.model import Model, model_of
from icdcore.measures.nearest import WEAK
from icdcore.table import Table

_CONTEXT_TRIED, _CONTEXT_NAMED = 60, 3


@dataclass(frozen=True, eq=False, repr=False)
class Portrait(Displayed):
    item: str
    alike: pd.DataFrame  # Its neighbours with their evidence, `substitute` and `shared context`.
    substitutes: list[str]
    together: pd.DataFrame  # The first of those that it goes with, other than its substitutes.
    together_count: int
    within: str | None

    @property
    def matches(self) -> list[str]:
        """The neighbours that are nearer than chance would put them."""
        return list(self.alike.loc[self.alike["confidence"] != WEAK, "neighbour"])

    @property
    def likeness(self) -> str:
        if self.substitutes:
            names = name_some(self.substitutes)
            if names != self.substitutes[0]:
                return f"The likeliest substitutes for {self.item} are {names}."
            return f"The likeliest substitute for {self.item} is {names}."
        if self.matches:
            return f"{self.item} is most like {name_some(self.matches)}."
        among = f" in its {self.within}" if self.within else ""
        return f"{self.item} has no good match{among}: nothing is more like it than chance could make it."

    @property
    def sentence(self) -> str:
        if not self.together_count:
            other = " else" if self.substitutes else ""
            return f"{self.likeness} Nothing{other} goes with it more often than by chance."
        return f"{self.likeness} It goes with {name_some(list(self.together['neighbour']))}."

    def to_frame(self) -> pd.DataFrame:
        """Both lists, told apart by the column `list`."""
        alike = self.alike.assign(**{"shared context": self.alike["shared context"].map("; ".join)})
        both = pd.concat({"alike": alike, "together": self.together}, names=["list"])
        return both.reset_index("list").reset_index(drop=True)


def portrait(
    model: Model | Distances,
    item: object,
    count: int = 8,
    within: str | None = None,
    progress: Progress | None = None,
) -> Portrait:
    """Both lists come from the whole table. What is alike must share the group at level `within`."""
    model = model_of(model)
    table = model.table
    position = table.position(item)
    name = table.items[position]
    near = model.neighbours([name], count, within, progress=subtask(progress, 0, 2))
    meetings = meetings_of(table, subtask(progress, 1, 2))
    standing_in = near.items[:0]
    if MEASURES[model.measure].family == "context":  # To the other measures, Chips would do for Coke.
        standing_in = substitutes(model, [name], CANDIDATES, within).pairs[1]
    partners, ties = companions(table, position)

    def context_with(other: int) -> list[str]:
        shared = shared_with(table, other, partners[:_CONTEXT_TRIED], ties[:_CONTEXT_TRIED])
        return [table.items[i] for i in shared[:_CONTEXT_NAMED]]

    alike = near.to_frame().join(meetings.describe(*near.pairs))
    alike["substitute"] = np.isin(near.pairs[1], standing_in)
    alike["shared context"] = pd.Series([context_with(other) for other in near.pairs[1]], dtype=object)
    partners = partners[~np.isin(partners, standing_in)]
    shown = _other_kinds_first(table, position, partners)[:count]
    own = np.full(len(shown), position)
    together = pd.DataFrame(
        {
            "item": name,
            "rank": np.arange(1, len(shown) + 1),
            "neighbour": meetings.names.take(shown),
            "group": pd.array([groups_of(table, i, 2) for i in shown], "str"),
            "item id": table.ids.take(own),
            "neighbour id": table.ids.take(shown),
        }
    ).join(meetings.describe(own, shown))
    return Portrait(name, alike, [table.items[i] for i in standing_in], together, len(partners), within)


def groups_of(table: Table, position: int, most: int = 6) -> str:
    """An item's narrowest few groups as a path, or its tags as a list."""
    values = [table.item_data[level].iat[position] for level in table.levels]
    flat = [each for value in values for each in (value if isinstance(value, tuple) else [value])]
    between = " › " if len(values) > 1 else ", "
    return between.join([str(each) for each in flat if not is_missing(each)][-most:])


def _other_kinds_first(table: Table, position: int, partners: Ints) -> Ints:
    """A yogurt goes with forty other yogurts, and they would hide the granola."""
    if not table.levels:
        return partners
    kinds = table.item_data[table.levels[-1]].iloc[np.append(position, partners)].factorize()[0]
    return np.asarray(partners[np.argsort((kinds[1:] == kinds[0]) & (kinds[0] >= 0), kind="stable")])
