"""From cells to a matrix, by one of five layouts, and the guess at which one it is."""

from collections.abc import Callable
from dataclasses import fields

from icdcore.reading.cells import Cells
from icdcore.reading.head import Head
from icdcore.reading.layouts import baskets, binary, categorical, lists, long, long_columns, long_pairs
from icdcore.reading.layouts.result import Result, RowKeys
from icdcore.reading.options import Options
from icdcore.reading.separators import list_length

BUILDERS: dict[str, Callable[[Cells, Options], Result]] = {
    "baskets": baskets.build,
    "long": long.build,
    "binary": binary.build,
    "categorical": categorical.build,
    "list": lists.build,
}


def guess_layout(cells: Cells, options: Options) -> str:
    head = cells.head
    if implied := _implied(head, options):
        return implied
    if cells.rename or head.is_ragged:
        return "baskets"
    if head.width == 1:
        return "binary" if head.typed and head.profiles[0].is_flag else "baskets"
    if options.columns is None:
        keys = RowKeys.settle(head, options).positions
        positions = [p for p in range(head.width) if p not in keys and p not in head.ignored]
    else:
        positions = head.positions("columns", options.columns)
    positions = [p for p in positions if head.profiles[p].filled or not head.is_unnamed(p)]
    if head.typed is None:
        return _without_header(head, positions, options)
    whole = options.columns is None and options.id is None
    with_lists = [p for p in lists.candidates(head) if p in positions or options.columns is None]
    named_items = set(head.with_role("item"))
    # Lines of one product each can hold commas too, but only several products go by a plural.
    plural = {p for p in named_items if head.names[p].lower().endswith(("s", "list"))}
    is_long = whole and not plural & set(with_lists) and long_columns.fits(head)
    if is_long and named_items and len(baskets.slots(head)) < 2 and not _is_binary(head, positions, 0.7):
        return "long"
    if _is_binary(head, positions, 0.5):
        return "binary"
    numbered = [p for p in baskets.slots(head) if p in positions]
    if len(numbered) >= max(2, len(positions) / 2) and baskets.fits(head, numbered):
        return "baskets"
    if (with_lists and (options.columns is None or len(positions) == 1)) or plural == set(positions) != set():
        return "list"
    spots = sorted(set(positions) - set(baskets.remarks(head, positions)))
    if len(spots) > 1 and baskets.fits(head, spots) and not _are_numbers(head, spots):
        return "baskets"
    return (
        "long" if is_long or (whole and head.width == 2 and named_items == set(positions)) else "categorical"
    )


def other_layouts(head: Head, layout: str) -> list[str]:
    """The layouts that could also read these rows."""
    if head.is_ragged or head.width == 1:
        return []
    everything = dict(enumerate(head.profiles))
    possible = {
        "baskets": layout != "list" and (layout != "binary" or head.typed is None),
        "long": head.width <= long_pairs.NARROW
        or (layout not in ("binary", "list") and long_columns.fits(head)),
        "binary": len(binary.item_columns(head, everything)) >= max(2, head.width / 3)
        and layout != "baskets",
        "categorical": not all(column.is_free_text and not column.is_numeric for column in head.profiles[1:]),
        "list": layout != "list" and bool(lists.candidates(head)),
    }
    return [other for other, fits in possible.items() if fits and other != layout]


def _implied(head: Head, options: Options) -> str | None:
    """The layout that the given options belong to."""
    for option in fields(options):
        if len(option.metadata["layouts"]) == 1 and getattr(options, option.name) not in (None, "", ()):
            return str(option.metadata["layouts"][0])
    if options.item:
        holds_lists = list_length(head.profiles[head.position("item", options.item)], expected=True)
        return "list" if holds_lists else "long"
    return None


def _without_header(head: Head, positions: list[int], options: Options) -> str:
    marks = [p for p in positions if head.profiles[p].is_flag]
    in_digits = all(head.profiles[p].is_numeric for p in marks)
    if len(marks) >= max(2, len(positions) - 1) and (in_digits or len(head.rows) >= 20):
        return "binary"
    if options.columns is None and options.id is None and long_columns.fits(head):
        return "long"
    if lists.is_whole_line(head):
        return "baskets"
    with_lists = lists.candidates(head)
    if (
        with_lists
        and head.profiles[0].is_unique
        and (head.profiles[0].is_code or head.width == 2)
        and 0 not in with_lists
    ):
        return "list"
    # A basket seldom names an item twice, while the codes of different columns often coincide.
    full = [row for row in head.rows if all(row)]
    repeating = sum(len(set(row)) < len(row) for row in full)
    coded = len(head.rows) >= 20 and repeating > 0.6 * len(head.rows)
    return "categorical" if coded and not baskets.padding_word(head) else "baskets"


def _is_binary(head: Head, positions: list[int], share: float) -> bool:
    """Whether that share of the columns, free text aside, say present or absent."""
    profiles = {p: head.profiles[p] for p in positions}
    marks = binary.item_columns(head, profiles)
    filled = [p for p in marks if profiles[p].filled]
    others = [p for p in positions if p not in marks and not _is_remark(head, p)]
    if len(marks) < 2 and not (len(positions) == 1 and all(profiles[p].is_flag for p in marks)):
        return False
    if not filled or len(filled) < share * (len(filled) + len(others)) or len(filled) == len(others) == 2:
        return False
    # The last slots of padded baskets are nearly empty, and so look like tick boxes.
    return not (set(others) & set(baskets.slots(head)) and all(not profiles[p].is_flag for p in filled))


def _is_remark(head: Head, position: int) -> bool:
    column = head.profiles[position]
    return not column.is_numeric and (column.is_free_text or (position == 0 and column.is_unique))


def _are_numbers(head: Head, positions: list[int]) -> bool:
    return all(head.profiles[position].is_numeric for position in positions)
