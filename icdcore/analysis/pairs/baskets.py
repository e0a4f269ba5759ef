"""What goes with a basket."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from icdcore.analysis.pairs.meetings import INSTEAD, TOGETHER, meetings_of
from icdcore.common.errors import InputError, require_whole
from icdcore.measures.matrix import Distances
from icdcore.measures.model import Model, model_of

_RIVALS = 5


def goes_with(model: Model | Distances, basket: Iterable[object], count: int = 10) -> pd.DataFrame:
    """The items that go together with some of the basket, and are bought instead of none of it.

    `extra share` orders them: the share of a basket item's rows that hold the item, less what chance gives,
    summed over the basket. The other columns are about the basket item that adds most, `because of`.
    """
    require_whole("count", count, 1)
    model = model_of(model)
    table = model.table
    held = np.unique(table.positions(basket))
    if not len(held):
        raise InputError("The basket is empty. Give it at least one item.")
    meetings, everything = meetings_of(table), np.arange(len(table.items))
    total, largest, reasons = np.zeros(len(everything)), np.zeros(len(everything)), np.zeros_like(everything)
    ruled_out = np.isin(everything, held)
    for item, nearest in zip(held, model.nearest(held, _RIVALS).positions, strict=True):
        found = meetings.evidence(np.array([item]), everything)
        extra = found.says(TOGETHER) * (found.shared - found.expected) / table.counts[item]
        reasons[extra > largest] = item
        total, largest = total + extra, np.maximum(largest, extra)
        ruled_out |= (found.says(INSTEAD) & np.isin(everything, nearest)) | found.says("")
    chosen = np.flatnonzero((total > 0) & ~ruled_out)
    chosen = chosen[np.lexsort((table.name_ranks[chosen], -total[chosen]))][:count]
    frame = pd.DataFrame(
        {
            "item": meetings.names.take(chosen),
            "item id": table.ids.take(chosen),
            "extra share": total[chosen],
            "because of": meetings.names.take(reasons[chosen]),
        }
    )
    return frame.join(meetings.describe(reasons[chosen], chosen).drop(columns="verdict"))
