"""Whether rows with different labels, such as regions, hold different items."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from icdcore.analysis.rows.segments import Segment, SegmentDistances, compare_segments
from icdcore.analysis.rows.shares import FALSE_ALARM, least_score, share_scores
from icdcore.common.arrays import Ints
from icdcore.common.display import Displayed
from icdcore.common.errors import InputError, pluralise, require_choice, require_whole
from icdcore.common.progress import Progress, report, subtask
from icdcore.measures.matrix import Distances
from icdcore.measures.model import Model
from icdcore.table import Table

MOST_LABELS = 30
_TESTED_CELLS, _MOST_COLUMNS = 2**20, 1000


@dataclass(frozen=True, eq=False, repr=False)
class LabelComparison(Displayed):
    labels: list[str]  # The most frequent first.
    segments: SegmentDistances  # One for each of `labels`.
    p_value: float  # How often shuffled labels lie as far apart.
    shuffles: int
    tested: int  # The rows that were shuffled.
    left_out: int  # The labels past the most frequent.

    @property
    def distances(self) -> Distances:
        """Between the labels' centroids."""
        return Distances(self.segments.to_frame().to_numpy(), self.labels)

    @property
    def differ(self) -> bool:
        return self.p_value <= FALSE_ALARM

    @property
    def sentence(self) -> str:
        rows = f"{self.tested:,} rows"
        if self.tested < sum(self.segments.sizes):
            rows += " drawn at random" if self.segments.table.customers is None else ", one a customer"
        test = f"p = {self.p_value:.3f}, from {self.shuffles:,} shuffles of the labels of {rows}"
        which = f"The {len(self.labels)} labels"
        if self.left_out:
            which = f"The {len(self.labels)} most frequent of {len(self.labels) + self.left_out:,} labels"
        if not self.differ:
            count = self._typical["item"].nunique()
            but = f" Taken one by one, {pluralise(count, 'item')} still did." if count else ""
            return f"{which} differ no more than chance would make them ({test}).{but}"
        first, second = self.farthest()
        apart = f" {first} and {second} are the farthest apart." if len(self.labels) > 2 else ""
        return f"{which} differ by more than chance ({test}).{apart}"

    def farthest(self) -> tuple[str, str]:
        apart = self.distances.values - np.eye(len(self.labels))
        first, second = divmod(int(apart.argmax()), len(self.labels))
        return self.labels[first], self.labels[second]

    def typical_items(self) -> pd.DataFrame:
        """The items that a label's rows hold more often than the others do, surest first.

        Each passes a one-sided G-test by customer, at 5% for all labels and items together.
        """
        return self._typical.copy()

    def _preview(self) -> pd.DataFrame:
        return self._typical

    @cached_property
    def _typical(self) -> pd.DataFrame:
        table, rows, shares = self.segments.table, self.segments.rows, self.segments.shares
        scores = np.array(
            [share_scores(table, own, np.concatenate(rows[:n] + rows[n + 1 :])) for n, own in enumerate(rows)]
        )
        sizes = np.array(self.segments.sizes, float)[:, None]
        elsewhere = ((shares * sizes).sum(axis=0) - shares * sizes) / (sizes.sum() - sizes)
        sure = scores > least_score(scores.size)
        label, item = np.nonzero(sure)
        frame = pd.DataFrame(
            {
                "label": np.array(self.labels, object)[label],
                "item": np.array(table.items, object)[item],
                "share": shares[sure],
                "share elsewhere": elsewhere[sure],
            }
        )
        return frame.iloc[np.lexsort((-scores[sure], label))].reset_index(drop=True)


def labelled_by(table: Table, column: str) -> Table:
    """The table with a column of its `row_data`, such as the store, as the rows' labels."""
    require_choice("The rows' column", column, list(map(str, table.row_data)))
    return table.with_row_data(labels=table.row_data[column])


def compare_labels(
    table: Table,
    result: Model | Distances,
    *,
    shuffles: int = 999,
    seed: int = 0,
    progress: Progress | None = None,
) -> LabelComparison:
    """A segment for each of the 30 most frequent labels, and a test of whether they differ at all."""
    require_whole("shuffles", shuffles, 1)
    labels = table.label_names[:MOST_LABELS]
    if table.labels is None or len(labels) < 2:
        raise InputError("It takes rows with two different labels. Read the file with label=COLUMN.")
    segments = compare_segments(table, result, [Segment(label=n) for n in labels], subtask(progress, 0, 2))
    space, random = segments.space, np.random.default_rng(seed)

    rows, codes = np.concatenate(segments.rows), np.repeat(np.arange(len(labels)), segments.sizes)
    drawn = random.permutation(len(rows))
    if table.customers is not None:  # One customer's rows are alike whatever their label.
        drawn = drawn[np.sort(np.unique(table.customers[rows[drawn]], return_index=True)[1])]
    columns = np.argsort(-table.counts[space.columns], kind="stable")[:_MOST_COLUMNS]
    drawn = drawn[: _TESTED_CELLS // len(columns)]
    smooth = space.vectors(table.matrix[rows[drawn]])[:, columns].astype(float)
    vectors = np.ascontiguousarray(smooth) if isinstance(smooth, np.ndarray) else smooth.toarray()
    codes, centre = np.unique(codes[drawn], return_inverse=True)[1], vectors.mean(axis=0)
    sizes, places = np.bincount(codes), np.arange(len(drawn) + 1)

    def spread(numbers: Ints) -> float:
        """How far the rows' own centroids lie from that of all rows."""
        members = sparse.csc_array((1 / sizes[numbers], numbers, places))
        return float(sizes @ space.contributions(members @ vectors, centre).sum(axis=1))

    observed, as_far = spread(codes) * (1 - 1e-9) - 1e-12, 0
    for number in range(shuffles):
        as_far += spread(random.permutation(codes)) >= observed
        report(progress, 0.5 + number / shuffles / 2, "Shuffling the labels")
    p_value, left_out = (as_far + 1) / (shuffles + 1), len(table.label_names) - len(labels)
    return LabelComparison(labels, segments, p_value, shuffles, len(drawn), left_out)
