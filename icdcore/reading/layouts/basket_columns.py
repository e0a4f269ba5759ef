"""What stands beside the items in a line of a basket file: an id, dates, remarks and padding."""

import re
from collections import Counter
from itertools import chain, pairwise

from icdcore.reading.head import Head
from icdcore.reading.layouts.result import RowKeys
from icdcore.reading.roles import is_key, roles
from icdcore.reading.values import MOMENT, Profile

_PADDING = ("NA", "NaN", "nan", "None", "NULL", "null", "N/A", "#N/A", "?", "-", "0")


def unused_columns(head: Head, keys: RowKeys, chosen: list[int] | None) -> list[int]:
    """Columns that hold no items: those not chosen, or those beside the slots, such as a date."""
    others = [position for position in range(head.width) if position not in keys.positions]
    if chosen is not None:
        return [position for position in others if position not in chosen]
    if numbered := set(head.slots):
        return [p for p in others if p not in numbered and (p < head.slots[0] or not head.is_unnamed(p))]
    details = {"order", "person", "id", "detail", "quantity"}
    named = [p for p in others[:-1] if head.typed is not None and roles(head.names[p]) & details]
    return sorted({*named, *remarks(head, others), *_stamps(head, others)})


def remarks(head: Head, positions: list[int]) -> list[int]:
    """Columns such as "Notes", where at least two others are left to hold the items."""
    found = [p for p in head.with_role("remark") if p in positions]
    return found if len(positions) - len(found) > 1 else []


def _stamps(head: Head, positions: list[int]) -> list[int]:
    """Leading columns that date every line, and the line's number after a date, before items that do not."""
    if not any(MOMENT.fullmatch(cell) for row in head.rows[:5] for cell in row[:3]):
        return []
    stamps: list[int] = []
    for position in positions[:4]:
        column = Profile(Counter(head.columns[position]))
        numbers_lines = position == 1 and column.is_unique and column.is_code and _is_dated(head)
        if column.rows < 2 or column.filled < 0.9 * column.rows or not (column.is_moment or numbers_lines):
            break
        stamps.append(position)
    if not stamps:
        return []
    rest = _cells_after(head, stamps[-1])
    alike = rest.mostly(MOMENT.fullmatch, 0.2) or (rest.is_code and not head.profiles[stamps[0]].is_moment)
    return stamps if rest.filled and not alike else []


def _cells_after(head: Head, position: int) -> Profile:
    return Profile(Counter(chain.from_iterable(row[position + 1 :] for row in head.rows)))


def _is_dated(head: Head) -> bool:
    return all(MOMENT.fullmatch(row[0]) for row in head.rows)


def leading_id(head: Head) -> int | None:
    if head.width < 2:
        return None
    numbered = head.slots
    if head.typed is not None:
        if is_key(head.names[0]) or head.is_unnamed(0):
            return 0
        if numbered and numbered[0] > 0:
            return 0 if head.profiles[0].is_unique else None
    firsts = [row[0] for row in head.rows]
    first = Profile(Counter(firsts))
    if len(firsts) >= 20 and first.is_unique and _names_the_rows(head, first):
        return 0
    if len(firsts) < 2 or not (first.is_moment or (first.is_unique and first.is_code)):
        return None
    if first.is_unique and not first.is_moment and head.width > 2 and head.profiles[1].is_moment:
        return 0
    rest = _cells_after(head, 0)
    if not (rest.is_code or rest.is_moment or rest.is_numeric):
        return 0 if first.values.keys().isdisjoint(rest.values) else None
    # The items are codes too. Then only a first cell that counts the lines is an id.
    digits = [int(re.sub(r"\D", "", word)[-18:] or 0) for word in firsts]
    counts_lines = all(after == before + 1 for before, after in pairwise(digits))
    own_prefix = {word.rstrip("0123456789") for word in firsts}.isdisjoint(
        word.rstrip("0123456789") for word in rest.values
    )
    items_recur = rest.distinct < rest.filled * (1 if own_prefix else 0.5)
    return 0 if items_recur and (own_prefix or (counts_lines and len(firsts) >= 10)) else None


def _names_the_rows(head: Head, first: Profile) -> bool:
    """Such as customers' names: no first cell ever comes again, although the other cells do."""
    rest = _cells_after(head, 0)
    return rest.distinct < rest.filled / 2 and first.values.keys().isdisjoint(rest.values)


def padding_word(head: Head) -> str | None:
    """The word, such as R's NA, that fills rows up to one length. Anywhere else it would be an item."""
    if head.is_ragged:
        return None
    for word in _PADDING:
        tails = [row[row.index(word) :] for row in head.rows if word in row]
        only_at_ends = all(set(tail) == {word} for tail in tails)
        if tails and only_at_ends and (any(len(tail) > 1 for tail in tails) or (head.slots and word != "0")):
            return word
    return None
