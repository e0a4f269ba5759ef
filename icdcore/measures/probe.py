"""Probe distance (Das, Mannila and Ronkainen, 1998)."""

from collections.abc import Iterable

import numpy as np

from icdcore.common.errors import InputError
from icdcore.common.progress import Progress, subtask
from icdcore.compiled.cityblock import cityblock
from icdcore.compiled.smoothing import padded
from icdcore.compiled.threads import parallel_bands
from icdcore.measures.counts import name_items, shared_rows
from icdcore.measures.matrix import Distances, Profiles
from icdcore.table import Table


def probe(table: Table, progress: Progress | None, probes: Iterable[str] | None = None) -> Distances:
    """Σ |P(C|A) − P(C|B)| over the probes C other than A and B."""
    count = len(table.items)
    columns = None if probes is None else np.unique(table.positions(probes))
    if columns is not None and not len(columns):
        raise InputError("probes is empty. Name at least one item, or leave it out to use them all.")
    chosen = slice(None) if columns is None else columns
    width = count if columns is None else len(columns)

    shared = shared_rows(table, subtask(progress, 0, 2))
    np.fill_diagonal(shared, 0)
    counts = table.counts.astype(float)
    vectors = padded(count, width, np.float64)
    parallel_bands(
        lambda band: np.divide(shared[band, chosen], counts[band, None], vectors[band, :width]), count
    )
    values = np.empty((count, count))
    cityblock(vectors, values, subtask(progress, 1, 2, "Comparing profiles"))

    per_probe = np.zeros(count)
    per_probe[chosen] = 1

    def leave_out_pair(band: slice) -> None:
        # With the diagonal at 0, column A added P(A|B) to the pair (A, B), and column B added P(B|A).
        own = shared[band] * (per_probe[band, None] / counts + per_probe / counts[band, None])
        rest = values[band]
        rest -= own
        rest[rest < 1e-14] = 0  # What rounding leaves of equal profiles.

    parallel_bands(leave_out_pair, count)
    alone = np.count_nonzero(shared[:, chosen], axis=1) == 0
    notes = name_items(
        table, alone, "never seen with a probe {}: two such items are at 0 for want of evidence."
    )
    profiles = Profiles(
        vectors[:count, :width], "share of the item's rows that hold it", columns=columns, skips_pair=True
    )
    return Distances(values, table.items, notes=notes, profiles=profiles)
