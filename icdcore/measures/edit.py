"""Edit distance between the items' names."""

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from icdcore.common.progress import Progress
from icdcore.measures.matrix import Distances
from icdcore.table import Table


def edit(table: Table, progress: Progress | None) -> Distances:
    """The fewest insertions, deletions and substitutions that turn one name into the other."""
    values = cdist(table.items, table.items, scorer=Levenshtein.distance, dtype=np.float64, workers=-1)
    return Distances(values, table.items)
