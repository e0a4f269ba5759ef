"""One pair of items, worked out: by what they share, and by the company they keep."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from icdcore.analysis.pairs.explanation import explain
from icdcore.common.errors import InputError, pluralise
from icdcore.measures import distances
from icdcore.measures.counts import shared_rows
from icdcore.measures.matrix import Distances
from icdcore.table import Table

# The registry's formulas, in LaTeX, with room for the counts.
_WITH_COUNTS = {
    "jaccard": r"1 - \frac{%(ab)d}{%(a)d + %(b)d - %(ab)d}",
    "cosine": r"1 - \frac{%(ab)d}{\sqrt{%(a)d \cdot %(b)d}}",
    "correlation": r"1 - \frac{%(n)d \cdot %(ab)d - %(a)d \cdot %(b)d}"
    r"{\sqrt{%(a)d \cdot %(not a)d \cdot %(b)d \cdot %(not b)d}}",
}


@dataclass(frozen=True)
class Standing:
    """How many of the other pairs are closer than this one, level with it, and farther apart."""

    closer: int
    level: int
    farther: int

    @property
    def words(self) -> str:
        total = self.closer + self.level + self.farther + 1
        if not self.closer and not self.farther:
            return "level with every other pair"
        ahead, end = min((self.closer, "closest"), (self.farther, "farthest"))
        place = f"the {_ordinal(ahead + 1) + ' ' if ahead else ''}{end} of {total} pairs"
        return place + (f", tied with {pluralise(self.level, 'other')}" if self.level else "")


@dataclass(frozen=True)
class Worked:
    measure: str
    arithmetic: str  # LaTeX. It holds counts only, never a name.
    distance: float
    standing: Standing


@dataclass(frozen=True)
class Overlap:
    rows: int
    first: int
    second: int
    both: int
    measures: list[Worked]
    notes: list[str]


@dataclass(frozen=True, eq=False)
class Company:
    """`probes` has a line a probe: the baskets it shares with each item, those as shares, and the gap."""

    result: Distances
    probes: pd.DataFrame
    totals: tuple[int, int]
    distance: float
    standing: Standing


def _ordinal(number: int) -> str:
    ending = {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{'th' if 10 < number % 100 < 14 else ending}"


def standing(result: Distances, first: str, second: str) -> Standing:
    signs = np.sign((result.condensed() - result.between(first, second)).round(9))
    return Standing(int((signs < 0).sum()), int((signs == 0).sum()) - 1, int((signs > 0).sum()))


def overlap(table: Table, first: str, second: str) -> Overlap:
    results = {measure: distances(table, measure) for measure in _WITH_COUNTS}
    both, only_first, only_second, _ = explain(table, results["jaccard"], first, second).counts
    n, a, b = table.row_count, both + only_first, both + only_second
    counts = {"n": n, "a": a, "b": b, "ab": both, "not a": n - a, "not b": n - b}
    # An item in every basket would make correlation's fraction 0/0, which the measure takes as 0.
    templates = _WITH_COUNTS | ({"correlation": "1 - 0"} if n in (a, b) else {})
    worked = [
        Worked(name, templates[name] % counts, result.between(first, second), standing(result, first, second))
        for name, result in results.items()
    ]
    return Overlap(n, a, b, both, worked, results["correlation"].notes)


def company(table: Table, first: str, second: str, probes: Sequence[str] = ()) -> Company:
    """With no `probes`, every other item is one."""
    result = distances(table, "probe", probes=probes or None)
    parts = explain(table, result, first, second).contributions
    if parts is None or parts.empty:
        raise InputError("An item cannot be a probe for its own pair. Choose another one.")
    parts = parts.set_index("context").rename(columns={"contribution": "gap"})
    parts = parts.loc[[item for item in table.items if item in parts.index]]
    pair = table.positions([first, second])
    with_first, with_second = shared_rows(table)[pair][:, table.positions(parts.index)]
    return Company(
        result,
        parts.assign(with_first=with_first, with_second=with_second),
        (int(table.counts[pair[0]]), int(table.counts[pair[1]])),
        result.between(first, second),
        standing(result, first, second),
    )
