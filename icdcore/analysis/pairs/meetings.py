"""Whether two items share rows more or less often than chance would have them."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from scipy import special

from icdcore.analysis.pairs.expectation import chance_of
from icdcore.common.arrays import Flags, Floats, Ints
from icdcore.common.errors import pluralise, require_choice
from icdcore.common.progress import Progress
from icdcore.compiled.meetings import FEWEST, MARGIN, SCORE_BINS, SCORE_STEP, judge_pairs, tally_scores
from icdcore.compiled.threads import CORES, parallel_map
from icdcore.table import Table

INSTEAD, TOGETHER, NEITHER, UNSURE = "instead", "together", "neither", "too little data"
VERDICTS = ("", UNSURE, NEITHER, INSTEAD, TOGETHER)  # The first is for a pair that had no way to meet.
FALSE_DISCOVERIES = 0.05
_CAUTION = 4  # Standard deviations, in the order of the surest.


class Evidence(NamedTuple):
    """An entry a pair."""

    shared: Ints
    customers: Ints
    expected: Floats
    verdicts: Ints  # Positions in `VERDICTS`.
    least_ratio: Floats  # A cautious lower bound of shared / expected.

    def says(self, verdict: str) -> Flags:
        return np.asarray(self.verdicts == VERDICTS.index(verdict))


class Meetings:
    """Verdicts on the pairs of a table. All pairs are tested once, so no verdict depends on what is asked."""

    def __init__(self, table: Table, progress: Progress | None = None) -> None:
        # The table itself is not kept, so that `meetings_of` does not keep it alive.
        self.names, self._counts = table.name_array, table.counts
        self._has_customers = table.customers is not None
        order = np.argsort(-table.counts, kind="stable")
        self._numbers = np.argsort(order).astype(np.int32)
        self._chance = chance_of(table, order)
        matrix = table.matrix.astype(np.bool_)
        customers: Ints = np.arange(table.row_count)
        if table.customers is not None:
            rows = np.argsort(table.customers, kind="stable")
            matrix, customers = matrix[rows], table.customers[rows]
        self._customers = customers.astype(np.int32)
        self._columns = matrix.tocsc()[:, order]
        del matrix
        self._bars = self._least_scores(table.sizes, progress)

    def describe(self, first: Ints, second: Ints) -> pd.DataFrame:
        """For each pair of positions: `shared rows`, `expected`, `lift`, `verdict`, `shared customers`."""
        found = self.evidence(first, second)
        frame = pd.DataFrame(
            {
                "shared rows": found.shared,
                "expected": found.expected,
                "lift": found.shared / self._counts[first] / self._counts[second] * len(self._customers),
                "verdict": pd.array(VERDICTS, dtype="str").take(found.verdicts),
            }
        )
        if self._has_customers:
            frame["shared customers"] = found.customers
        return frame

    def partners(self, position: int, verdict: str = TOGETHER) -> pd.DataFrame:
        """What goes with an item, surest first, or with "instead" what it avoids. Indexed by position."""
        require_choice("verdict", verdict, (TOGETHER, INSTEAD))
        found = self.evidence(np.array([position]), np.arange(len(self.names)))
        others = np.flatnonzero(found.says(verdict))
        doubt = -found.least_ratio if verdict == TOGETHER else (found.shared + 1) / (found.expected + 1)
        others = others[np.lexsort((self.names.take(others).to_numpy(), doubt[others]))]
        frame = self.describe(np.array([position]), others).set_axis(pd.Index(others))
        frame.insert(0, "item", pd.Index(self.names.take(others)))
        return frame

    def sentence(self, first: int, second: int, row: str = "row") -> str:
        """The verdict on one pair, with its evidence. `row` is the word for one, such as basket."""
        pair = self.describe(np.array([first]), np.array([second])).iloc[0]
        if not pair["verdict"]:
            one, other = self._chance.variables[self._numbers[[first, second]]]
            if one == other >= 0:
                return "They are values of one column, so they cannot meet."
            return "They were not on sale at the same time, so they could not meet."
        ending = {
            TOGETHER: "they go together",
            INSTEAD: "they avoid each other",
            NEITHER: "they meet as often as chance has it",
            UNSURE: "the difference could be chance",
        }[pair["verdict"]]
        shared, expected = pair["shared rows"], pair["expected"]
        rows = pluralise(shared, row)
        return f"They share {rows}, where chance would give {expected:,.{int(expected < 10)}f}: {ending}."

    def evidence(self, first: Ints, second: Ints) -> Evidence:
        """`describe` as bare arrays. One side may be a single position."""
        a, b = self._numbers[first], self._numbers[second]
        frequent, rare = np.minimum(a, b), np.maximum(a, b)
        order = np.argsort(frequent)
        cost = 16 * int(self._chance.counts[rare].sum())
        columns = self._columns.indptr, self._columns.indices, self._customers
        pieces = np.array_split(order, min(1 + cost // (64 * len(self._customers) + 2**22), 4 * CORES))
        figures = np.empty((6, len(order)))

        def judge(piece: Ints) -> None:
            figures[:, piece] = judge_pairs(self._chance, frequent[piece], rare[piece], *columns)

        parallel_map(judge, pieces, cost)
        shared, customers, expected, repeats, scores, families = figures
        sure = np.abs(scores) >= self._bars[families.astype(np.int8)]
        as_chance = np.abs(shared - expected) + 2 * np.sqrt(expected * repeats) < MARGIN * expected
        cases = [np.isnan(scores), sure & (scores > 0), sure, as_chance]
        verdicts = np.select(cases, [VERDICTS.index(v) for v in ("", TOGETHER, INSTEAD, NEITHER)], 1)
        least = repeats * (np.sqrt(shared / repeats + _CAUTION**2 / 4) - _CAUTION / 2) ** 2
        ratio = least / np.maximum(expected, 1e-12)
        return Evidence(shared.astype(np.int64), customers.astype(np.int64), expected, verdicts, ratio)

    @property
    def finds_anything(self) -> bool:
        """Whether any pair of the table meets more or less often than chance."""
        return bool(np.isfinite(self._bars).any())

    def _least_scores(self, sizes: Ints, progress: Progress | None) -> Floats:
        """The score that a verdict takes in each family. Each has a third of the false discoveries."""
        tested = int(np.count_nonzero(self._chance.counts >= FEWEST))
        rows = self._columns.tocsr()
        arrays = self._columns.indptr, self._columns.indices, rows.indptr, rows.indices, self._customers
        cost = 4 * float(np.square(sizes, dtype=float).sum())
        step = 2 * CORES + int(cost // 2**28)
        tallies = parallel_map(
            lambda start: tally_scores(self._chance, np.arange(start, tested, step), *arrays),
            range(step),
            cost,
            progress,
            "Testing every pair against chance",
        )
        histograms, common = np.sum([each for each, _ in tallies], axis=0), sum(n for _, n in tallies)
        tests = common, common, tested * (tested - 1) // 2 - common
        return np.array([_least_score(*family) for family in zip(histograms, tests, strict=True)])


_MADE: WeakKeyDictionary[Table, Meetings] = WeakKeyDictionary()


def meetings_of(table: Table, progress: Progress | None = None) -> Meetings:
    """Made once for each table."""
    if table not in _MADE:
        _MADE[table] = Meetings(table, progress)
    return _MADE[table]


def _least_score(histogram: Ints, tests: int) -> float:
    """Benjamini and Hochberg's rule: the lowest score past which chance explains few enough of the pairs."""
    scores = np.arange(SCORE_BINS) * SCORE_STEP
    reached = histogram[::-1].cumsum()[::-1]
    passing = (reached > 0) & (tests * special.ndtr(-scores) <= FALSE_DISCOVERIES / 3 * reached)
    return float(scores[passing].min(initial=np.inf, where=scores[passing] > 0))
