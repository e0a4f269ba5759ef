"""Where the iteration ends on the nine rows: from any start, and at any sharpness."""

from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd

from icdcore.analysis.clustering.clusters import cut
from icdcore.analysis.clustering.trees import tree
from icdcore.analysis.evaluation.tuning import paths_of, run_of
from icdcore.common.arrays import Floats
from icdcore.measures.matrix import Distances
from icdcore.teaching.paper import ITEMS, MOST_ITERATIONS, paper_icd

PAIRS = {f"{a} – {b}": (a, b) for a, b in combinations(ITEMS, 2)}
# One pair from each of the paper's three groups.
WITHIN_GROUPS = [("A", "B"), ("C", "D"), ("F", "G")]
SHARPNESS_RANGE = 0.5, 3.0
# Distances that would print as 0.000.
_SAME = 5e-4


@dataclass(frozen=True, eq=False)
class Race:
    """Several random starts. Entry k of a path or of `spreads` is iteration k, and 0 is the start."""

    paths: Floats  # One pair's distance, a row a start.
    spreads: Floats  # The most that two starts differ, on any pair.

    @property
    def met_at(self) -> int | None:
        """The iteration from which the starts agree to three decimals."""
        last_apart = int(np.flatnonzero(self.spreads >= _SAME).max(initial=-1))
        return last_apart + 1 if last_apart + 1 < len(self.spreads) else None


def race(pair: tuple[str, str], starts: int, sharpness: float, seed: int = 0) -> Race:
    settings = {"start": "random", "iterations": MOST_ITERATIONS, "keep_steps": True}
    results = [paper_icd(sharpness, seed=seed * starts + number, **settings) for number in range(starts)]
    paths = [path for result in results for path in paths_of(result, [pair]).values()]
    steps = np.array([run_of(result).steps for result in results])
    return Race(np.array(paths), np.ptp(steps, axis=0).max(axis=(1, 2)))


def limit(sharpness: float) -> Distances:
    """Near the sharpness at which a group splits the iteration crawls, so it is given very long."""
    return paper_icd(sharpness, tolerance=1e-7, max_iterations=5000)


def merged(result: Distances) -> list[list[str]]:
    """The groups of items that the result no longer tells apart."""
    groups = cut(result, tree(result), height=_SAME).members
    return sorted(sorted(group) for group in groups if len(group) > 1)


@cache
def limits_by_sharpness() -> pd.DataFrame:
    """The distance in the limit: a row a sharpness, a column for each pair of `WITHIN_GROUPS`."""
    grid = np.linspace(*SHARPNESS_RANGE, 51).round(2)
    ends = [limit(float(sharpness)) for sharpness in grid]
    named = {name: pair for name, pair in PAIRS.items() if pair in WITHIN_GROUPS}
    return pd.DataFrame({name: [end.between(*pair) for end in ends] for name, pair in named.items()}, grid)
