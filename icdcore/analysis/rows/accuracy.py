"""How well a distance between rows predicts their labels."""

from dataclasses import dataclass

import numpy as np

from icdcore.analysis.rows.pieces import in_pieces
from icdcore.analysis.rows.search import with_rounding
from icdcore.analysis.rows.segments import model_for
from icdcore.common.arrays import Floats, Sparse
from icdcore.common.errors import InputError, require_whole
from icdcore.common.progress import Progress
from icdcore.measures.matrix import Distances
from icdcore.measures.model import Model
from icdcore.table import Table

_MOST_ROWS = 100_000
_SURE = 3  # Standard errors: rows share their nearest, so they are not quite independent.


@dataclass(frozen=True)
class Accuracy:
    accuracy: float  # How often a row's nearest other row has its label. Ties share the credit.
    baseline: float  # What always guessing the commonest label scores.
    tested: int
    beats_baseline: bool  # By more than chance.

    @property
    def sentence(self) -> str:
        how = "better than" if self.beats_baseline else "not clearly better than"
        return (
            f"The nearest row has the same label {self.accuracy:.1%} of the time, {how} always guessing the "
            f"commonest ({self.baseline:.1%})."
        )


def label_accuracy(
    table: Table,
    result: Model | Distances,
    *,
    most: int = 2000,
    seed: int = 0,
    progress: Progress | None = None,
) -> Accuracy:
    """Up to `most` rows are tested, each against up to 100,000 others that are not its customer's."""
    space = model_for(table, result).row_space()
    require_whole("most", most, 1)
    if table.labels is None:
        raise InputError("The rows have no labels. Read the file with label=COLUMN.")
    usable, random = (
        np.flatnonzero((table.labels.codes >= 0) & (table.sizes > 0)),
        np.random.default_rng(seed),
    )
    if len(usable) > _MOST_ROWS:
        usable = np.sort(random.choice(usable, _MOST_ROWS, replace=False))
    customers = usable if table.customers is None else table.customers[usable]
    if len(np.unique(customers)) < 2:
        raise InputError("Fewer than two rows, of different customers, have both a label and an item.")
    matrix, labels = table.matrix[usable], table.labels.codes[usable]
    tested = random.choice(len(usable), min(most, len(usable)), replace=False)
    away_from = space.distances_from(matrix[tested])

    def nearest_in(rows: Sparse, start: int) -> Floats:
        away, span = away_from(rows), slice(start, start + rows.shape[0])
        away[customers[tested, None] == customers[span]] = np.inf
        least = away.min(axis=1)
        tied = away <= with_rounding(least)[:, None]
        right = tied & (labels[tested, None] == labels[span])
        return np.array([least, np.count_nonzero(tied, axis=1), np.count_nonzero(right, axis=1)], np.float32)

    parts = in_pieces(matrix, space, nearest_in, progress, "Finding nearest rows", len(tested))
    least, tied, right = np.stack(parts, 1)
    best = least <= with_rounding(least.min(axis=0))
    hits = (right * best).sum(axis=0, dtype=float) / (tied * best).sum(axis=0)
    tally = np.bincount(labels)
    gains = hits - (labels[tested] == tally.argmax())
    error = np.linalg.norm(np.bincount(customers[tested], gains))
    return Accuracy(
        float(hits.mean()), float(tally.max() / len(labels)), len(tested), bool(gains.sum() > _SURE * error)
    )
