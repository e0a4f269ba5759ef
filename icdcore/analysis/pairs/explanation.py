"""Why two items are as close as they are."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from icdcore.analysis.pairs.association import Lift, lift
from icdcore.common.errors import InputError
from icdcore.measures.matrix import Distances
from icdcore.measures.model import Profiles
from icdcore.table import Table

_OWN_PART = "(the two items' own part)"


@dataclass(frozen=True, eq=False)
class Explanation:
    first: str
    second: str
    distance: float
    counts: tuple[int, int, int, int]  # Rows with both, the first alone, the second alone, and neither.
    lift: Lift
    # For a context measure: `context`, the profiles `first` and `second`, and `contribution`, largest first.
    contributions: pd.DataFrame | None
    squared: bool  # Whether the contributions add up to the square of the distance.
    unit: str

    @property
    def whole(self) -> float:
        """What the contributions add up to."""
        return self.distance**2 if self.squared else self.distance

    @property
    def by_context(self) -> pd.DataFrame | None:
        """`contributions` without the one line, if there is one, that stands for no context item."""
        return None if self.contributions is None else self.contributions.dropna(ignore_index=True)


def explain(table: Table, result: Distances, first: str, second: str) -> Explanation:
    result.require_from(table.items)
    model = result.model
    a, b = table.position(first), table.position(second)
    if a == b:
        raise InputError(f"Both items are '{first}'. Choose two different ones.")
    both = int(np.count_nonzero(np.diff(table.matrix[:, [a, b]].indptr) == 2))
    with_a, with_b = int(table.counts[a]), int(table.counts[b])
    profiles = model.profiles(np.array([a, b]))
    return Explanation(
        first,
        second,
        float(model.between(np.array([a]), np.array([b]))[0, 0]),
        (both, with_a - both, with_b - both, table.row_count - with_a - with_b + both),
        lift(np.array(both), np.array(with_a), np.array(with_b), table.row_count),
        _contributions(profiles, table, a, b),
        profiles is not None and profiles.squared,
        "" if profiles is None else profiles.unit,
    )


def _contributions(profiles: Profiles | None, table: Table, a: int, b: int) -> pd.DataFrame | None:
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
    if profiles.power == 2:
        # A measure may shorten the profile of a rare item or a hub, and count the shortfall as distance.
        unshared = profiles.scale * (2 - first @ first - second @ second)
        if unshared > 1e-5:
            frame = pd.concat([frame, pd.DataFrame({"context": [_OWN_PART], "contribution": [unshared]})])
    return frame.sort_values("contribution", ascending=False, kind="stable", ignore_index=True)
