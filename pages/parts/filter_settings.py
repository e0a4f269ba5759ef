"""The settings behind `Filters`."""

import json

from icdcore.common.errors import InputError, quote_some
from icdcore.common.limits import MAX_ITEMS
from icdcore.project.filters import Filters
from icdcore.table import Table
from pages.parts.cache import cached
from pages.parts.settings import Flag, Number, Several, Text, Texts, remark
from pages.parts.sources import Source

TOP = Number("top", 2, MAX_ITEMS, 300)
MIN_COUNT = Number("min_count", 1, 10**9, 1)
MIN_SIZE = Number("min_size", 0, 10**6, 0)
MAX_SIZE = Number("max_size", 0, 10**6, 0)
TRANSPOSE = Flag("transpose")


def merges(table: Table) -> tuple[tuple[str, str], ...]:
    def pairs(text: str) -> tuple[tuple[str, str], ...]:
        try:
            found = tuple((str(old), str(new)) for old, new in json.loads(text))
            table.positions(name for pair in found for name in pair)
        except (ValueError, TypeError, RecursionError) as error:
            raise ValueError("those are not pairs of items in this data") from error
        return found

    return pairs(Text("merge", "[]", pairs).value)


def set_merges(pairs: list[tuple[str, str]]) -> None:
    Text("merge", "[]").set(json.dumps(pairs, separators=(",", ":"), ensure_ascii=False))


def item_lists(table: Table) -> tuple[Several, Several]:
    """The items always kept, and those removed."""
    names = dict.fromkeys(table.items).keys()
    return Several("always", names), Several("without", names)


def filtered(source: Source) -> tuple[Filters, Table, Table]:
    """The filters, the table before items are chosen from it, and the table to measure."""
    shaping = Filters(merges(source.table), MIN_SIZE.value, MAX_SIZE.value or None, TRANSPOSE.value)
    if shaping.transpose and source.table.row_count > 10**6:
        TRANSPOSE.set(False)
        raise InputError("Transposing needs a table of at most 1,000,000 rows, so it is switched off again.")
    shaped = source.table
    if shaping != Filters():
        shaped = cached(
            ("shaped", source.key, repr(shaping)), lambda _: shaping.shape(source.table), hold="shaped"
        )
    always, without = item_lists(shaped)
    for setting in (always, without):
        found = setting.value
        if gone := [name for name in Texts(setting.key).value if name and name not in found]:
            remark(f"The data no longer has {quote_some(gone)}, which you had chosen to keep or to remove.")
            setting.set(found)
    choosing = Filters(
        top=TOP.value if len(shaped.items) > TOP.value else None,
        min_count=MIN_COUNT.value if MIN_COUNT.value > 1 else None,
        always=tuple(always.value),
        without=tuple(without.value),
    )
    filters = Filters(**{name: value or getattr(choosing, name) for name, value in vars(shaping).items()})
    if choosing == Filters():
        return filters, shaped, shaped
    return (
        filters,
        shaped,
        cached(
            ("kept", source.key, repr(filters)), lambda _: choosing.choose_items(shaped, shaped), hold="kept"
        ),
    )
