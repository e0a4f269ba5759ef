"""The few best of many."""

import numpy as np

from icdcore.common.arrays import Floats, Ints
from icdcore.compiled.threads import compiled

# Distances that are equal in theory may differ in their last bits.
_TIE = 1e-12


@compiled
def keep_nearest(
    starts: Ints, candidates: Ints, distances: Floats, ranks: Ints, positions: Ints, nearest: Floats
) -> None:
    """Fill each row of `positions` and `nearest` from its run of candidates. Ties go to the lower rank.

    Where `candidates` is shorter than `distances`, every run has the same ones.
    """
    last = positions.shape[1] - 1
    for row in range(len(positions)):
        offset = starts[row] if len(candidates) < len(distances) else 0
        for entry in range(starts[row], starts[row + 1]):
            away = distances[entry]
            if away > nearest[row, last] + _TIE or away == np.inf:
                continue
            item, place = candidates[entry - offset], last + 1
            while place and (
                away < nearest[row, place - 1] - _TIE
                or (away <= nearest[row, place - 1] + _TIE and ranks[item] < ranks[positions[row, place - 1]])
            ):
                place -= 1
                if place < last:
                    positions[row, place + 1], nearest[row, place + 1] = (
                        positions[row, place],
                        nearest[row, place],
                    )
            if place <= last:
                positions[row, place], nearest[row, place] = item, away
