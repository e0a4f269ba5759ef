"""A second file that says which group each item is in."""

from collections import defaultdict
from typing import Any

from icdcore.common.errors import InputError, quote_some
from icdcore.groups import Groups
from icdcore.reading.cell_lists import is_bracketed, list_separator, splitter
from icdcore.reading.cells import Column
from icdcore.reading.formats import open_cells
from icdcore.reading.formats.file import Found
from icdcore.reading.head import Head
from icdcore.reading.hierarchy import hierarchy
from icdcore.reading.options import Options
from icdcore.reading.roles import roles
from icdcore.reading.sources import is_file, is_frame
from icdcore.reading.values import is_missing


def groups_from(source: Any, options: Options) -> Groups:
    if not is_file(source) and not is_frame(source):
        return Groups.of(source)
    with open_cells(source, options, Found(), None) as cells:
        head = cells.head
        if head.width < 2:
            raise InputError("A file of groups needs two columns: the item, and then its group.")
        columns = list(cells.columns(range(head.width)).values())
    item = head.optional("item", options.item, _item_column(head, columns)) or 0
    items = _cells(columns[item])
    others = [p for p in range(head.width) if p != item and columns[p].profile.filled]
    chosen = (
        head.positions("group", options.group) if options.group else _group_columns(head, columns, others)
    )
    if not chosen:
        raise InputError(f"No column holds groups. Set group to one of {quote_some(head.names, 20)}.")
    levels = [["" if is_missing(word) else word for word in _cells(columns[p])] for p in chosen]
    tagged = next((place for place, p in enumerate(chosen) if _holds_tags(columns[p])), None)
    tags: defaultdict[str, dict[str, None]] = defaultdict(dict)
    if tagged is not None:
        split = splitter(list_separator(columns[chosen[tagged]].profile) or "|")
        for name, cell in zip(items, levels[tagged], strict=True):
            tags[name] |= dict.fromkeys(split(cell))
    elif len(set(zip(items, *levels, strict=True))) > len(set(items)):
        # An item on several lines, with different groups, has several tags.
        for name, *groups in zip(items, *levels, strict=True):
            tags[name] |= dict.fromkeys(filter(None, groups))
    else:
        return hierarchy(items, levels)
    return Groups({name: tuple(found) for name, found in tags.items() if name and found}, nested=False)


def _cells(column: Column) -> list[str]:
    return [column.texts[code] for code in column.dense().tolist()]


def _item_column(head: Head, columns: list[Column]) -> int:
    """The column named like an item, a name before a code. Else the first with the most different values."""
    named = [p for role in ("name", "item") for p in head.with_role(role)]
    most = max(column.profile.distinct for column in columns)
    varied = [p for p, column in enumerate(columns) if column.profile.distinct >= 0.9 * most]
    return next(
        (p for p in named + varied if p in varied and (head.typed is None or not head.is_unnamed(p))), 0
    )


def _group_columns(head: Head, columns: list[Column], others: list[int]) -> list[int]:
    """A column whose every value is different is a code or a remark, and no grouping."""
    sharing = [p for p in others if columns[p].profile.distinct <= 0.9 * columns[p].profile.filled]
    named = [p for p in others if "group" in roles(head.names[p]) or _holds_tags(columns[p])]
    found = sorted({*sharing, *named}) or others[-1:]
    return [p for p in found if not columns[p].profile.is_numeric] or found


def _holds_tags(column: Column) -> bool:
    return is_bracketed(column.profile) or list_separator(column.profile) in ("|", ";")
