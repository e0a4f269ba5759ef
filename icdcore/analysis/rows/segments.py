"""The paper's distance between subrelations: sets of rows, compared by their smoothed rows' centroids."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from icdcore.analysis.rows.search import in_pieces
from icdcore.common.arrays import Floats, Ints
from icdcore.common.arrays import Sparse as Rows
from icdcore.common.errors import InputError, quote_some
from icdcore.common.progress import Progress, subtask
from icdcore.measures.matrix import Distances
from icdcore.measures.row_spaces import SmoothSpace
from icdcore.table import Table


@dataclass(frozen=True)
class Segment:
    """The rows that hold all of `holds`, none of `lacks`, and have `label` if one is given."""

    holds: Sequence[str] = ()
    lacks: Sequence[str] = ()
    label: str | None = None

    def __post_init__(self) -> None:
        for side in ("holds", "lacks"):
            items = getattr(self, side)
            object.__setattr__(self, side, (items,) if isinstance(items, str) else tuple(items))

    @property
    def name(self) -> str:
        parts = [] if self.label is None else [f"labelled {self.label}"]
        parts += [
            f"{verb} {' + '.join(s)}" for verb, s in (("holds", self.holds), ("lacks", self.lacks)) if s
        ]
        return ", ".join(parts) or "all rows"

    def rows(self, table: Table) -> Ints:
        inside = np.ones(table.row_count, np.bool_)
        for items, wanted in ((self.holds, len(set(self.holds))), (self.lacks, 0)):
            if items:
                inside &= np.diff(table.matrix[:, np.unique(table.positions(items))].indptr) == wanted
        if self.label is not None:
            labels = [] if table.labels is None else [str(label) for label in table.labels.categories]
            if table.labels is None or str(self.label) not in labels:
                known = f"The labels are {quote_some(labels)}." if labels else "The rows have no labels."
                raise InputError(f"No row has the label '{self.label}'. {known}")
            inside &= table.labels.codes == labels.index(str(self.label))
        return np.flatnonzero(inside)


@dataclass(frozen=True, eq=False)
class SegmentDistances:
    names: list[str]
    sizes: list[int]
    items: list[str]
    centroids: Floats  # A row a segment: the mean of f(t).
    shares: Floats  # The share of the segment's rows that hold each item.
    space: SmoothSpace

    def to_frame(self) -> pd.DataFrame:
        values = [[self.space.contributions(a, b).sum() for b in self.centroids] for a in self.centroids]
        return pd.DataFrame(values, self.names, self.names)

    def separating(self, first: int = 0, second: int = 1) -> pd.DataFrame:
        """Each item's share in the two segments, and its part of their distance, largest first."""
        frame = pd.DataFrame(
            {
                "context": self.items,
                "first": self.shares[first],
                "second": self.shares[second],
                "contribution": self.space.contributions(self.centroids[first], self.centroids[second]),
            }
        )
        return frame.sort_values("contribution", ascending=False, kind="stable", ignore_index=True)


def compare_segments(
    table: Table, result: Distances, segments: Sequence[Segment], progress: Progress | None = None
) -> SegmentDistances:
    """Under `icd`, "holds A" and "holds B" are exactly as far apart as the items A and B."""
    result.require_from(table.items)
    space, count = result.model.smooth_space(), len(result)

    def add_up(rows: Rows, _: int) -> Floats:
        smooth = space.vectors(rows).sum(axis=0, dtype=float)
        return np.array([smooth, np.bincount(rows.indices, minlength=count)])

    sizes, means = [], np.zeros((2, len(segments), count))
    for number, segment in enumerate(segments):
        rows = segment.rows(table)
        if not len(rows):
            raise InputError(f"The segment '{segment.name}' has no rows. Loosen it.")
        part = subtask(progress, number, len(segments))
        means[:, number] = sum(in_pieces(table.matrix[rows], add_up, part, "Averaging rows")) / len(rows)
        sizes.append(len(rows))
    return SegmentDistances([s.name for s in segments], sizes, table.items, means[0], means[1], space)
