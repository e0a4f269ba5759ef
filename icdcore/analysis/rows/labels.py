"""Whether rows with different labels, such as regions, hold different items."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse, special

from icdcore.analysis.rows.segments import Segment, SegmentDistances, compare_segments
from icdcore.common.arrays import Floats, Ints
from icdcore.common.errors import InputError, require_whole
from icdcore.common.progress import Progress, report, subtask
from icdcore.measures.matrix import Distances
from icdcore.table import Table

MOST_LABELS = 30
_TESTED_CELLS, _FEWEST_TESTED = 2**20, 500
_FALSE_ALARM = 0.05


@dataclass(frozen=True, eq=False)
class LabelComparison:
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
    def sentence(self) -> str:
        rows = f"{self.tested:,} rows" + (
            " drawn at random" if self.tested < sum(self.segments.sizes) else ""
        )
        test = f"p = {self.p_value:.3f}, from {self.shuffles:,} shuffles of the labels of {rows}"
        which = f"The {len(self.labels)} labels"
        if self.left_out:
            which = f"The {len(self.labels)} most frequent of {len(self.labels) + self.left_out:,} labels"
        if self.p_value > _FALSE_ALARM:
            return f"{which} differ no more than chance would make them ({test})."
        first, second = self.farthest()
        apart = f" {first} and {second} are the farthest apart." if len(self.labels) > 2 else ""
        return f"{which} differ by more than chance ({test}).{apart}"

    def farthest(self) -> tuple[str, str]:
        apart = self.distances.values - np.eye(len(self.labels))
        first, second = divmod(int(apart.argmax()), len(self.labels))
        return self.labels[first], self.labels[second]

    def typical_items(self) -> pd.DataFrame:
        """The items that a label's rows hold more often than the others do, surest first.

        Each passes a one-sided G-test, at 5% for all labels and items together.
        """
        sizes = np.array(self.segments.sizes, float)[:, None]
        inside = np.rint(self.segments.shares * sizes)
        outside, rest = inside.sum(axis=0) - inside, sizes.sum() - sizes
        g = 2 * (_fit(inside, sizes) + _fit(outside, rest) - _fit(inside + outside, sizes + rest))
        sure = (inside / sizes > outside / rest) & (g > special.ndtri(_FALSE_ALARM / g.size) ** 2)
        label, item = np.nonzero(sure)
        frame = pd.DataFrame(
            {
                "label": np.array(self.labels, object)[label],
                "item": np.array(self.segments.items, object)[item],
                "share": (inside / sizes)[sure],
                "share elsewhere": (outside / rest)[sure],
            }
        )
        return frame.iloc[np.lexsort((-g[sure], label))].reset_index(drop=True)


def compare_labels(
    table: Table, result: Distances, *, shuffles: int = 999, seed: int = 0, progress: Progress | None = None
) -> LabelComparison:
    """A segment for each of the 30 most frequent labels, and a test of whether they differ at all."""
    require_whole("shuffles", shuffles, 1)
    labels = table.label_names[:MOST_LABELS]
    if table.labels is None or len(labels) < 2:
        raise InputError("It takes rows with two different labels. Read the file with label=COLUMN.")
    segments = compare_segments(
        table, result, [Segment(label=name) for name in labels], subtask(progress, 0, 2)
    )

    random = np.random.default_rng(seed)
    codes = pd.Index(labels).get_indexer(table.labels.categories.map(str))[table.labels.codes]
    rows = np.flatnonzero((codes >= 0) & (table.labels.codes >= 0))
    most = max(_TESTED_CELLS // len(result), _FEWEST_TESTED)
    rows = random.choice(rows, min(most, len(rows)), replace=False)
    vectors = segments.space.vectors(table.matrix[rows]).astype(float)
    vectors = vectors.toarray() if sparse.issparse(vectors) else vectors
    codes, centre = np.unique(codes[rows], return_inverse=True)[1], vectors.mean(axis=0)
    sizes, places = np.bincount(codes), np.arange(len(rows) + 1)

    def spread(numbers: Ints) -> float:
        """How far the rows' own centroids lie from that of all rows."""
        members = sparse.csc_array((1 / sizes[numbers], numbers, places))
        return float(sizes @ segments.space.contributions(members @ vectors, centre).sum(axis=1))

    observed, as_far = spread(codes) * (1 - 1e-9) - 1e-12, 0
    for number in range(shuffles):
        as_far += spread(random.permutation(codes)) >= observed
        report(progress, 0.5 + number / shuffles / 2, "Shuffling the labels")
    return LabelComparison(
        labels,
        segments,
        (as_far + 1) / (shuffles + 1),
        shuffles,
        len(rows),
        len(table.label_names) - len(labels),
    )


def _fit(hits: Floats, trials: Floats) -> Floats:
    """The binomial log-likelihood at its best."""
    return np.asarray(special.xlogy(hits, hits / trials) + special.xlog1py(trials - hits, -hits / trials))
