"""Tables to fitted measures."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from icdcore.common.errors import InputError, pluralise, quote_some, require_choice, require_type
from icdcore.common.limits import MAX_CATALOGUE
from icdcore.common.progress import Progress
from icdcore.measures.registry import DEFAULT_MEASURES, MEASURES, RECOMMENDED, Measure

if TYPE_CHECKING:
    from icdcore.measures.matrix import Distances
    from icdcore.measures.model import Model
    from icdcore.table import Table

__all__ = [
    "DEFAULT_MEASURES",
    "MEASURES",
    "RECOMMENDED",
    "Measure",
    "distances",
    "fit",
    "require_comparable",
    "restore",
]


def fit(
    table: Table, measure: str = RECOMMENDED, *, progress: Progress | None = None, **parameters: Any
) -> Model:
    """What a measure learns from the whole table. It then gives distances and neighbours of any items.

    `MEASURES` lists the measures and their parameters. `progress(done, text)` is called as the work goes on,
    and cancels it by returning True.
    """
    return restore(table, measure, parameters, {}, progress)


def distances(
    table: Table,
    measure: str = RECOMMENDED,
    *,
    items: object = None,
    progress: Progress | None = None,
    **parameters: Any,
) -> Distances:
    """The distance between every two items of `table`, or every two of `items` in its context."""
    require_comparable(table)
    from icdcore.measures.model import chosen_for_matrix

    positions = chosen_for_matrix(table, items)  # A refusal should not wait for a fit.
    names = None if items is None else [table.items[i] for i in positions]
    return fit(table, measure, progress=progress, **parameters).distances(names, progress)


def restore(
    table: Table,
    measure: str,
    parameters: Mapping[str, Any],
    state: Mapping[str, Any],
    progress: Progress | None = None,
) -> Model:
    """`fit`, spared the work that an earlier model's `state()` holds."""
    from icdcore.measures.model import named

    require_choice("measure", measure, MEASURES)
    require_comparable(table)
    entry = MEASURES[measure]
    known = [parameter.name for parameter in entry.parameters] + (["keep_steps"] if entry.iterated else [])
    if unknown := [name for name in parameters if name not in known]:
        takes = f"It takes {quote_some(known, 20)}." if known else "It takes none."
        raise InputError(f"{measure} has no parameter {quote_some(unknown)}. {takes}")
    return named(measure, parameters, table, progress, **({"state": state} if state else {}))


def require_comparable(table: Table) -> None:
    from icdcore.table import Table

    require_type("table", table, Table, "Make a Table with icdcore.read.")
    count = len(table.items)
    if count < 2:
        causes = "".join(f" {note}" for note in table.notes)
        raise InputError(
            f"There are too few items: {pluralise(count, 'item')}, and a distance needs 2.{causes}"
        )
    if count > MAX_CATALOGUE:
        raise InputError(
            f"The table has {count:,} items, and a measure takes at most {MAX_CATALOGUE:,}. "
            "Leave out the rarest: table.keep(min_count=5) in Python, or --min-count 5."
        )
