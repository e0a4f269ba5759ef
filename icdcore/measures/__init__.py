"""Tables to distances."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from icdcore.common.errors import InputError, pluralise, quote_some, require_choice, require_type
from icdcore.common.limits import MAX_ITEMS
from icdcore.common.progress import Progress
from icdcore.measures.registry import DEFAULT_MEASURES, MEASURES, RECOMMENDED, Measure

if TYPE_CHECKING:
    from icdcore.measures.matrix import Distances
    from icdcore.table import Table

__all__ = ["DEFAULT_MEASURES", "MEASURES", "RECOMMENDED", "Measure", "distances", "require_comparable"]


def distances(
    table: Table, measure: str = RECOMMENDED, *, progress: Progress | None = None, **parameters: Any
) -> Distances:
    """The distance between every two items of `table`.

    `MEASURES` lists the measures and their parameters. `progress(done, text)` is called as the work goes on,
    and cancels it by returning True.
    """
    require_choice("measure", measure, MEASURES)
    require_comparable(table)
    entry = MEASURES[measure]
    known = [parameter.name for parameter in entry.parameters] + (["keep_steps"] if entry.iterated else [])
    if unknown := [name for name in parameters if name not in known]:
        takes = f"It takes {quote_some(known, 20)}." if known else "It takes none."
        raise InputError(f"{measure} has no parameter {quote_some(unknown)}. {takes}")
    result: Distances = entry.load()(table, progress, **parameters)
    return replace(result, measure=measure, parameters=parameters)


def require_comparable(table: Table) -> None:
    from icdcore.table import Table

    require_type("table", table, Table, "Make a Table with icdcore.read.")
    count = len(table.items)
    if count < 2:
        causes = "".join(f" {note}" for note in table.notes)
        raise InputError(
            f"There are too few items: {pluralise(count, 'item')}, and a distance needs 2.{causes}"
        )
    if count > MAX_ITEMS:
        raise InputError(
            f"The table has {count:,} items, and a distance matrix holds at most {MAX_ITEMS:,}. "
            "Keep the most frequent ones: table.keep(top=1000) in Python, or --top 1000."
        )
