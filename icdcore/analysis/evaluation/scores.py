"""A measure's score, and whether it or a lead over another is more than chance."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from icdcore.common.arrays import Floats

# In standard errors. An item's score depends on its neighbours', so the usual 2 would be too few.
_ABOVE_CHANCE, _AHEAD = 4, 3


@dataclass(frozen=True)
class Score:
    """From 0 to 1, higher is better. `chance` is what distances drawn at random would score on average.

    `spread` is the standard deviation of `per_seed`. A score that needs no seeds has one value there.
    """

    mean: float
    spread: float
    chance: float
    per_seed: tuple[float, ...]
    per_item: Floats = field(compare=False, repr=False)
    # What each item scores against another item's right answer. Favouring frequent items earns this too.
    decoys: Floats = field(compare=False, repr=False)

    @classmethod
    def of(cls, runs: Sequence[Floats], chance: float) -> Score:
        """Each run has two lines: the items' scores, and their decoys'."""
        means = [float(run[0].mean()) for run in runs]
        spread = float(np.std(means, ddof=1)) if len(means) > 1 else 0.0
        own, decoys = np.hstack(runs)
        return cls(float(np.mean(means)), spread, chance, tuple(means), own, decoys)

    @property
    def stands_out(self) -> bool:
        """Whether the measure found something in the data."""
        return self.mean > self.chance and _surely_positive(self.per_item - self.decoys, _ABOVE_CHANCE)

    def beats(self, other: Score) -> bool:
        """Whether it is ahead, beyond noise, of a score on the same items and seeds."""
        return _surely_positive(self.per_item - other.per_item, _AHEAD)


def _surely_positive(gains: Floats, errors: float) -> bool:
    return len(gains) > 1 and bool(gains.mean() > errors * gains.std(ddof=1) / np.sqrt(len(gains)) + 1e-9)
