"""The context that two items share: the others that both go with, beyond chance."""

import numpy as np

from icdcore.analysis.pairs.meetings import TOGETHER, Evidence, meetings_of
from icdcore.common.arrays import Floats, Ints
from icdcore.table import Table


def companions(table: Table, position: int) -> tuple[Ints, Floats]:
    """All that an item goes with, strongest tie first, and the strength of each tie."""
    found = meetings_of(table).evidence(np.array([position]), np.arange(len(table.items)))
    others, ties = _ties(found)
    order = np.lexsort((table.name_ranks[others], -ties))
    return others[order], ties[order]


def shared_with(table: Table, position: int, candidates: Ints, ties: Floats) -> Ints:
    """Of one item's `companions`, those that another goes with too, by the weaker of the two ties."""
    ties, candidates = ties[candidates != position], candidates[candidates != position]
    both, own_ties = _ties(meetings_of(table).evidence(np.array([position]), candidates))
    order = np.lexsort((table.name_ranks[candidates[both]], -np.minimum(ties[both], own_ties)))
    return np.asarray(candidates[both[order]])


def name_some(names: list[str], letters: int = 70, most: int = 3) -> str:
    """The first few as "a, b and c": as many as a sentence can carry, and always one."""
    fitting = np.searchsorted(np.cumsum([len(name) for name in names[:most]]), letters, "right")
    *firsts, last = names[: max(int(fitting), 1)]
    return f"{', '.join(firsts)} and {last}" if firsts else last


def _ties(found: Evidence) -> tuple[Ints, Floats]:
    """Which pairs go together, and the log-likelihood ratio of each.

    By shared / expected alone, an oddity that came with the item six times would lead a staple of hundreds.
    """
    together = np.flatnonzero(found.says(TOGETHER))
    shared, expected = found.shared[together], np.maximum(found.expected[together], 1e-12)
    return together, shared * np.log(shared / expected) - shared + expected
