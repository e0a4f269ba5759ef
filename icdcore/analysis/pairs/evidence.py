"""Every item's neighbours, with the evidence for each."""

from dataclasses import replace
from typing import Any

from icdcore.analysis.pairs.meetings import meetings_of
from icdcore.common.errors import require_whole
from icdcore.common.progress import Progress, subtask
from icdcore.measures import RECOMMENDED, fit, require_comparable
from icdcore.measures.nearest import Neighbours
from icdcore.table import Table


def neighbours(
    table: Table,
    measure: str = RECOMMENDED,
    count: int = 10,
    *,
    items: object = None,
    within: str | None = None,
    confidence: bool = True,
    progress: Progress | None = None,
    **parameters: Any,
) -> Neighbours:
    """The `count` nearest of every item, or of `items`, with no items × items array.

    `within` names a column of `table.item_data`, such as a level of the groups, that neighbours must share.
    Without `confidence` there are only the distances, which is quicker.
    """
    require_comparable(table)
    # A mistake should not wait for the fit.
    require_whole("count", count, 1)
    items = None if items is None else [table.items[i] for i in table.positions(items)]
    if within is not None:
        table.codes(within)
    model = fit(table, measure, progress=subtask(progress, 0, 2), **parameters)
    near = model.neighbours(items, count, within, confidence, subtask(progress, 2, 4))
    return with_evidence(near, subtask(progress, 3, 4)) if confidence else near


def with_evidence(near: Neighbours, progress: Progress | None = None) -> Neighbours:
    """Adds how often each pair meets against chance, and the customers and the context that they share."""
    meetings = meetings_of(near.table, progress).describe(*near.pairs)
    return replace(near, evidence={str(name): column for name, column in meetings.items()})
