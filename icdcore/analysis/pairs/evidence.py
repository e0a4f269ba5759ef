"""Every item's neighbours, with the evidence for each."""

from dataclasses import replace
from typing import Any

import numpy as np

from icdcore.analysis.pairs.meetings import TOGETHER, meetings_of
from icdcore.common.errors import require_whole
from icdcore.common.ones import ones_matrix
from icdcore.common.progress import Progress, subtask
from icdcore.measures import RECOMMENDED, fit, require_comparable
from icdcore.measures.balanced import companions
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
    meetings = meetings_of(near.table, subtask(progress, 0, 2)).describe(*near.pairs)
    evidence = {str(name): column for name, column in meetings.items()}
    return replace(
        near, evidence=evidence | {"shared context": _shared_context(near, subtask(progress, 1, 2))}
    )


def _shared_context(near: Neighbours, progress: Progress | None) -> list[str]:
    """For each pair, up to three items that both go with beyond chance."""
    table, (first, second) = near.table, near.pairs
    usual = companions(table, progress).copy()
    owners, places = np.nonzero((usual >= 0) & np.isin(np.arange(len(usual)), (first, second))[:, None])
    chance = ~meetings_of(table).evidence(owners, usual[owners, places]).says(TOGETHER)
    usual[owners[chance], places[chance]] = -1

    ones = ones_matrix(np.r_[0, (usual >= 0).sum(axis=1).cumsum()], usual[usual >= 0], len(usual))
    lines, texts = np.flatnonzero(ones[first].multiply(ones[second]).sum(axis=1)), [""] * len(first)
    for line, own, other in zip(
        lines, usual[first[lines]].tolist(), usual[second[lines]].tolist(), strict=True
    ):
        texts[line] = "; ".join([table.items[item] for item in own if item >= 0 and item in other][:3])
    return texts
