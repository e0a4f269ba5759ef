"""Edit distance between the items' names."""

from typing import Any

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from icdcore.common.arrays import Floats, Ints
from icdcore.common.progress import Progress
from icdcore.measures.model import Model
from icdcore.measures.nearest import WEAK, Nearest


class Edit(Model):
    """The fewest insertions, deletions and substitutions that turn one name into the other."""

    def between(self, first: Ints, second: Ints, progress: Progress | None = None) -> Floats:
        names = [[self.table.items[i] for i in side] for side in (first, second)]
        return cdist(*names, scorer=Levenshtein.distance, dtype=np.float64, workers=-1)

    def grade(
        self, positions: Ints, found: Nearest, progress: Progress | None = None, around: Floats | None = None
    ) -> tuple[Any, Floats]:
        """The rows have no say in a spelling, so they support none."""
        return np.full(found.positions.shape, WEAK), np.zeros(found.positions.shape)
