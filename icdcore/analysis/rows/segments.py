"""The paper's distance between subrelations: sets of rows, compared by their smoothed rows' centroids."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from icdcore.analysis.rows.pieces import in_pieces
from icdcore.analysis.rows.shares import least_score, share_scores
from icdcore.common.arrays import Floats, Ints
from icdcore.common.display import Displayed
from icdcore.common.errors import InputError, pluralise, quote_some
from icdcore.common.progress import Progress, subtask
from icdcore.measures.matrix import Distances
from icdcore.measures.model import Model, model_of
from icdcore.measures.row_spaces import SmoothSpace
from icdcore.table import Table

_ROWS_AT_ONCE = 2**16  # Each piece of them gives a sum as long as the catalogue.


@dataclass(frozen=True)
class Segment:
    """The rows that hold all of `holds` and none of `lacks`, and meet each other condition that is given.

    `where` is a column of `row_data` and a value. `start` and `end` are as in `Table.during`.
    """

    holds: Sequence[str] = ()
    lacks: Sequence[str] = ()
    label: str | None = None
    where: tuple[str, object] | None = None
    start: Any = None
    end: Any = None

    def __post_init__(self) -> None:
        for side in ("holds", "lacks"):
            items = getattr(self, side)
            object.__setattr__(self, side, tuple(items) if pd.api.types.is_list_like(items) else (items,))

    @property
    def name(self) -> str:
        parts = [] if self.label is None else [f"labelled {self.label}"]
        parts += [f"{self.where[0]} {self.where[1]}"] if self.where else []
        period = [f"{word} {t}" for word, t in (("from", self.start), ("to", self.end)) if t is not None]
        parts += [" ".join(period).removeprefix("from " * (len(period) == 2))] if period else []
        for verb, items in (("holds", self.holds), ("lacks", self.lacks)):
            parts += [f"{verb} {' + '.join(map(str, items))}"] if items else []
        return ", ".join(parts) or "all rows"

    def rows(self, table: Table) -> Ints:
        inside = np.ones(table.row_count, np.bool_)
        for items, held in ((self.holds, True), (self.lacks, False)):
            if items:
                columns = np.unique(table.positions(items))
                inside &= np.diff(table.matrix[:, columns].indptr) == len(columns) * held
        if self.label is not None:
            labels = [] if table.labels is None else [str(label) for label in table.labels.categories]
            if table.labels is None or str(self.label) not in labels:
                known = f"The labels are {quote_some(labels)}." if labels else "The rows have no labels."
                raise InputError(f"No row has the label '{self.label}'. {known}")
            inside &= table.labels.codes == labels.index(str(self.label))
        rows = np.flatnonzero(inside)
        if self.where is None and self.start is None and self.end is None:
            return rows
        # The table's own filters, on a table whose one cell a row is the row's number.
        numbered = Table(sparse.csr_array(rows[:, None] + 1), ["row"], row_data=table.row_data.iloc[rows])
        if self.where is not None:
            numbered = numbered.where(*self.where)
        if self.start is not None or self.end is not None:
            numbered = numbered.during(self.start, self.end)
        return np.asarray(numbered.matrix.data - 1)

    def required_rows(self, table: Table) -> Ints:
        if not len(rows := self.rows(table)):
            raise InputError(f"The segment '{self.name}' has no rows. Loosen it.")
        return rows


@dataclass(frozen=True, eq=False, repr=False)
class SegmentDistances(Displayed):
    table: Table
    segments: Sequence[Segment]
    rows: list[Ints]
    centroids: Floats  # A line a segment: the mean of f(t), for each of `space.columns`.
    shares: Floats  # The share of the segment's rows that hold each of the table's items.
    space: SmoothSpace

    @property
    def names(self) -> list[str]:
        return [segment.name for segment in self.segments]

    @property
    def sizes(self) -> list[int]:
        return [len(rows) for rows in self.rows]

    def to_frame(self) -> pd.DataFrame:
        values = [[self.space.contributions(a, b).sum() for b in self.centroids] for a in self.centroids]
        return pd.DataFrame(values, self.names, self.names)

    def separating(self, first: int = 0, second: int = 1) -> pd.DataFrame:
        """Each item's share in the two segments, and its part of their distance, largest first."""
        columns = self.space.columns
        frame = pd.DataFrame(
            {
                "context": [self.table.items[i] for i in columns],
                "first": self.shares[first, columns],
                "second": self.shares[second, columns],
                "contribution": self.space.contributions(self.centroids[first], self.centroids[second]),
            }
        )
        return frame.sort_values("contribution", ascending=False, kind="stable", ignore_index=True)

    def differing(self, first: int = 0, second: int = 1) -> pd.DataFrame:
        """The items whose shares differ beyond chance, surest first, but for those that define the two.

        Rows in both segments are left out of the test, and only rows of the same size are compared.
        """
        table, (one, other) = self.table, (self.rows[side] for side in (first, second))
        named = [item for n in (first, second) for item in (*self.segments[n].holds, *self.segments[n].lacks)]
        free = ~np.isin(np.arange(len(table.items)), table.positions(named))
        shared = np.intersect1d(one, other)
        # A segment that lies wholly within the other is compared with the rest of it.
        sides = [rest if len(rest := np.setdiff1d(rows, shared)) else rows for rows in (one, other)]
        scores = np.abs(share_scores(table, sides[0], sides[1], table.matrix @ free.astype(np.int32))) * free
        sure = np.flatnonzero(scores > least_score(2 * int(free.sum())))
        sure = sure[np.argsort(-scores[sure], kind="stable")]
        columns = {"first": self.shares[first, sure], "second": self.shares[second, sure]}
        return pd.DataFrame({"item": [table.items[i] for i in sure]} | columns)

    def sentence(self, first: int = 0, second: int = 1) -> str:
        found, two = self.differing(first, second), f"“{self.names[first]}” and “{self.names[second]}”"
        by_items = any(self.segments[n].holds or self.segments[n].lacks for n in (first, second))
        item = "other item" if by_items else "item"
        if found.empty:
            return f"Between {two}, no {item} differs by more than chance."
        name, here, there = found.iloc[0]
        return (
            f"Between {two}, {pluralise(len(found), item)} differ{'s' * (len(found) == 1)} by more than "
            f"chance. The surest is {name}, in {share_words(here, there)} of the rows."
        )

    def _headline(self) -> str:
        return pluralise(len(self.segments), "segment")


def two_halves(table: Table) -> tuple[Segment, Segment]:
    """The earlier and the later half of the time that the rows cover, in whole months or days if possible."""
    if table.times is None or (times := table.times.dropna().drop_duplicates().sort_values()).size < 2:
        raise InputError("The rows have no two times. Name their column when reading, as in time='date'.")
    steps = times.astype(str)
    if times.dtype.kind == "M":
        days = times.dt.normalize().drop_duplicates().dt.strftime("%Y-%m-%d")
        steps = next((each for each in (days.str[:7], days) if each.nunique() >= 4), steps)
    ends = steps.unique()
    middle = len(ends) // 2
    return Segment(start=ends[0], end=ends[middle - 1]), Segment(start=ends[middle], end=ends[-1])


def share_words(here: float, there: float) -> str:
    """`31% against 12%`, with the decimals that small shares need."""
    decimals = int(np.clip(np.ceil(-np.log10(max(abs(here - there), 1e-9))) - 1, 0, 3))
    return f"{here:.{decimals}%} against {there:.{decimals}%}"


def model_for(table: Table, result: Model | Distances) -> Model:
    """The model behind `result`, which must have been fitted on `table`'s items."""
    model = model_of(result)
    if model.table.items != table.items:
        raise InputError(f"The {model.measure} result holds other items. Compute it from the same table.")
    return model


def compare_segments(
    table: Table, result: Model | Distances, segments: Sequence[Segment], progress: Progress | None = None
) -> SegmentDistances:
    """Under `icd`, "holds A" and "holds B" are exactly as far apart as the items A and B."""
    space = model_for(table, result).smooth_space()
    chosen = [segment.required_rows(table) for segment in segments]
    centroids, shares = np.zeros((len(chosen), len(space.columns))), np.zeros((len(chosen), len(table.items)))
    for number, rows in enumerate(chosen):
        part = subtask(progress, number, len(chosen))
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            matrix = table.matrix[rows[start : start + _ROWS_AT_ONCE]]
            shares[number] += np.bincount(matrix.indices, minlength=len(table.items)) / len(rows)
            sums = in_pieces(
                matrix,
                space,
                lambda piece, _: space.vectors(piece).sum(axis=0, dtype=float),
                subtask(part, start // _ROWS_AT_ONCE, -(-len(rows) // _ROWS_AT_ONCE)),
                "Averaging rows",
            )
            centroids[number] += sum(sums) / len(rows)
    return SegmentDistances(table, segments, chosen, centroids, shares, space)
