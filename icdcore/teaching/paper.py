"""The example in section 3.1 of Das and Mannila: its nine rows, and the table printed there."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from icdcore import samples
from icdcore.analysis.evaluation.tuning import run_of
from icdcore.common.arrays import Floats
from icdcore.measures import distances
from icdcore.measures.matrix import Distances
from icdcore.table import Table

ITEMS = list("ABCDEFG")
MOST_ITERATIONS = 60
PRINTED = pd.DataFrame(
    [
        [0.000, 0.032, 0.338, 0.338, 0.338, 2.065, 2.065],
        [0.032, 0.000, 0.338, 0.338, 0.338, 2.065, 2.065],
        [0.338, 0.338, 0.000, 0.058, 0.058, 2.322, 2.322],
        [0.338, 0.338, 0.058, 0.000, 0.076, 2.320, 2.320],
        [0.338, 0.338, 0.058, 0.076, 0.000, 2.320, 0.320],
        [2.065, 2.065, 2.322, 2.320, 2.320, 0.000, 0.063],
        [2.065, 2.065, 2.322, 2.320, 2.320, 0.063, 0.000],
    ],
    index=ITEMS,
    columns=ITEMS,
)
# The paper's row E and row G disagree about this pair. A distance is symmetric, so one is a misprint.
MISPRINT = "E", "G"


@dataclass(frozen=True, eq=False)
class Match:
    """Each iterate from equal distances, and its largest gap to the published table. 0 is the start."""

    result: Distances
    gaps: Floats

    @property
    def best(self) -> int:
        return int(self.gaps.argmin())

    def iterate(self, number: int) -> pd.DataFrame:
        return square(run_of(self.result).steps[number])


@cache
def nine_rows() -> Table:
    table = samples.load("paper")
    return table.with_row_data(row_ids=[f"t{row + 1}" for row in range(table.row_count)])


def paper_icd(sharpness: float = 1, **settings: Any) -> Distances:
    """ICD on the nine rows, with the paper's kernel 1/(1+x)."""
    return distances(nine_rows(), "icd", kernel="inverse", sharpness=sharpness, **settings)


def square(values: Any) -> pd.DataFrame:
    return pd.DataFrame(values, index=ITEMS, columns=ITEMS)


@cache
def match() -> Match:
    published = PRINTED.to_numpy(copy=True)
    row, column = map(ITEMS.index, MISPRINT)
    published[row, column] = published[column, row]
    result = paper_icd(iterations=MOST_ITERATIONS, keep_steps=True)
    return Match(result, np.abs(np.array(run_of(result).steps) - published).max(axis=(1, 2)))
