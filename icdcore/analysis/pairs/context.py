"""The context that two items share: the others that both go with, beyond chance."""

import numpy as np

from icdcore.analysis.pairs.meetings import TOGETHER, meetings_of
from icdcore.common.arrays import Floats, Ints
from icdcore.table import Table


def companions(table: Table, position: int) -> tuple[Ints, Floats]:
    """All that an item goes with, surest first, and at least how many times more often than by chance."""
    found = meetings_of(table).evidence(np.array([position]), np.arange(len(table.items)))
    others = np.flatnonzero(found.says(TOGETHER))
    others = others[np.lexsort((table.name_ranks[others], -found.least_ratio[others]))]
    return others, found.least_ratio[others]


def shared_with(table: Table, position: int, candidates: Ints, ratios: Floats) -> Ints:
    """Of one item's `companions`, those that another goes with too, by the weaker of the two ties."""
    found = meetings_of(table).evidence(np.array([position]), candidates)
    both = np.flatnonzero(found.says(TOGETHER) & (candidates != position))
    weaker = np.minimum(ratios, found.least_ratio)[both]
    return np.asarray(candidates[both[np.lexsort((table.name_ranks[candidates[both]], -weaker))]])


def name_some(names: list[str], letters: int = 70, most: int = 3) -> str:
    """The first few as "a, b and c": as many as a sentence can carry, and always one."""
    fitting = np.searchsorted(np.cumsum([len(name) for name in names[:most]]), letters, "right")
    *firsts, last = names[: max(fitting, 1)]
    return f"{', '.join(firsts)} and {last}" if firsts else last
