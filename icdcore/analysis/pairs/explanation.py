"""Why two items are as close as they are."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from icdcore.analysis.pairs.context import companions, name_some, shared_with
from icdcore.analysis.pairs.meetings import meetings_of
from icdcore.common.arrays import Ints
from icdcore.common.display import Displayed
from icdcore.common.errors import InputError, pluralise
from icdcore.measures.matrix import Distances
from icdcore.measures.model import Model, Profiles, model_of
from icdcore.measures.nearest import Nearest
from icdcore.table import Table

_REST = "(the rest)"


@dataclass(frozen=True, eq=False, repr=False)
class Explanation(Displayed):
    """What needs the tests against chance is worked out when it is first asked for."""

    model: Model
    first: str
    second: str
    distance: float
    counts: tuple[int, int, int, int]  # Rows with both, the first alone, the second alone, and neither.
    # For a context measure: `context`, the profiles `first` and `second`, and `contribution`, largest first.
    contributions: pd.DataFrame | None
    squared: bool  # Whether the contributions add up to the square of the distance.
    unit: str

    @cached_property
    def meeting(self) -> pd.Series[Any]:
        """`shared rows`, `expected`, `lift`, `verdict`, and `shared customers` where they are known."""
        return meetings_of(self.model.table).describe(*self._pair[:, None]).iloc[0]

    @cached_property
    def common(self) -> pd.DataFrame:
        """Each `context` item that both go with beyond chance, strongest first.

        `first`, `second` and `overall` are the shares that hold it: of each item's rows, and of all rows.
        """
        table, (a, b) = self.model.table, self._pair
        meetings, shared = meetings_of(table), shared_with(table, b, *companions(table, a))
        first, second = (meetings.evidence(np.array([i]), shared).shared / table.counts[i] for i in (a, b))
        columns = {"first": first, "second": second, "overall": table.counts[shared] / table.row_count}
        return pd.DataFrame({"context": meetings.names.take(shared)} | columns)

    @cached_property
    def confidence(self) -> str:
        """How sure it is that the second is near the first: "strong", "fair" or "weak"."""
        found = Nearest(self._pair[None, 1:], np.array([[self.distance]]))
        return str(self.model.grade(self._pair[:1], found)[0][0, 0])

    @property
    def likeness(self) -> str:
        """What the two share."""
        pair, names = f"{self.first} and {self.second}", list(self.common["context"])
        if not names:
            return f"No other item goes with both {pair} more often than by chance."
        if (some := name_some(names)) == name_some(names, 10**6, len(names)):
            return f"{pair} both go with {some}."
        return f"{pair} both go with {pluralise(len(names), 'item')}, led by {some}."

    @property
    def sentence(self) -> str:
        return f"{self.likeness} {meetings_of(self.model.table).sentence(*self._pair)}"

    @property
    def whole(self) -> float:
        """What the contributions add up to."""
        return self.distance**2 if self.squared else self.distance

    @property
    def by_context(self) -> pd.DataFrame | None:
        """`contributions` without the one line, if there is one, that stands for no context item."""
        return None if self.contributions is None else self.contributions.dropna(ignore_index=True)

    @property
    def _pair(self) -> Ints:
        return self.model.table.positions([self.first, self.second])

    def _preview(self) -> pd.DataFrame:
        return self.common


def explain(table: Table, result: Distances | Model, first: object, second: object) -> Explanation:
    """For any two items of the table, by name or id."""
    model = model_of(result)
    if model.table.items != table.items:
        raise InputError(f"The {model.measure} result holds other items. Compute it from the same table.")
    a, b = table.position(first), table.position(second)
    if a == b:
        raise InputError(f"Both items are '{first}'. Choose two different ones.")
    both = int(np.count_nonzero(np.diff(table.matrix[:, [a, b]].indptr) == 2))
    with_a, with_b = int(table.counts[a]), int(table.counts[b])
    profiles = model.profiles(np.array([a, b]))
    distance = float(model.between(np.array([a]), np.array([b]))[0, 0])
    return Explanation(
        model,
        table.items[a],
        table.items[b],
        distance,
        (both, with_a - both, with_b - both, table.row_count - with_a - with_b + both),
        _contributions(profiles, table, a, b, distance),
        profiles is not None and profiles.squared,
        "" if profiles is None else profiles.unit,
    )


def _contributions(
    profiles: Profiles | None, table: Table, a: int, b: int, distance: float
) -> pd.DataFrame | None:
    if profiles is None:
        return None
    columns = profiles.columns
    used = ~np.isin(columns, (a, b)) if profiles.skips_pair else np.ones(len(columns), np.bool_)
    first, second = (profiles.vectors[row].astype(float)[used] for row in (0, 1))
    frame = pd.DataFrame(
        {
            "context": [table.items[i] for i in columns[used]],
            "first": first,
            "second": second,
            "contribution": profiles.scale * np.abs(first - second) ** profiles.power,
        }
    )
    # Not all of a distance is down to single items: Balanced ICD has broad themes, and PPMI empty profiles.
    rest = distance ** (1 + profiles.squared) - frame["contribution"].sum()
    if profiles.power == 2 and rest > 1e-5:
        frame = pd.concat([frame, pd.DataFrame({"context": [_REST], "contribution": [rest]})])
    return frame.sort_values("contribution", ascending=False, kind="stable", ignore_index=True)
