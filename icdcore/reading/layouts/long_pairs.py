"""The basket and item columns of a narrow table whose header names no order or customer."""

from itertools import combinations

from icdcore.reading.cell_lists import list_length
from icdcore.reading.head import Head
from icdcore.reading.roles import roles
from icdcore.reading.values import Profile

NARROW = 5


def basket_and_item(head: Head) -> tuple[int, int] | None:
    if head.typed is None or head.width > NARROW:
        return None
    usable = [p for p in range(head.width) if _may_be_key(head, p)]
    for first, second in combinations(usable, 2):
        basket, item = sorted((first, second), key=lambda p: _basket_rank(head, p), reverse=True)
        if _are_named(head, basket, item) or _avoid_repeats(head, basket, item):
            return basket, item
    return (0, 1) if usable == [0, 1] and _is_shuffled(head) else None


def is_named_item(head: Head, position: int) -> bool:
    return bool(roles(head.names[position]) & {"item", "finding"})


def _may_be_key(head: Head, position: int) -> bool:
    column = head.profiles[position]
    if roles(head.names[position]) & {"quantity", "rating"} or column.filled < 0.9 * column.rows:
        return False
    if column.is_moment or column.is_flag or (column.is_numeric and not column.is_code):
        return False
    return not list_length(column, expected=False)


def _basket_rank(head: Head, position: int) -> tuple[bool, bool, int]:
    """Names decide, and without them there are usually more baskets than items."""
    is_sample = "sample" in roles(head.names[position])
    return is_sample, not is_named_item(head, position), head.profiles[position].distinct


def _are_named(head: Head, basket: int, item: int) -> bool:
    """Such as species by site. If the file is sorted by species, its first rows need not repeat a site."""
    if "sample" not in roles(head.names[basket]) or not is_named_item(head, item):
        return False
    repeats = not head.profiles[basket].is_unique or (not head.complete and head.width <= 3)
    return repeats and head.distinct(basket, item) >= 0.8 * len(head.rows)


def _avoid_repeats(head: Head, basket: int, item: int) -> bool:
    """Two categories meet twice by chance, but a basket names an item once. A full grid is a design."""
    rows, pairs = len(head.rows), head.distinct(basket, item)
    keys, items = head.profiles[basket], head.profiles[item]
    by_chance = _equal_pairs(keys) * _equal_pairs(items) / max(1, rows * (rows - 1) / 2)
    varied = min(keys.distinct, items.distinct) > 4 and pairs < 0.8 * keys.distinct * items.distinct
    return varied and by_chance >= 8 and rows - pairs <= by_chance / 10 and pairs >= 0.95 * rows


def _equal_pairs(column: Profile) -> float:
    return sum(count * (count - 1) / 2 for count in column.values.values())


def _is_shuffled(head: Head) -> bool:
    """Codes in no order beside a column of names: their repeats lie beyond the first rows."""
    keys, items = head.profiles[:2]
    scattered = not head.complete and keys.is_code and keys.distinct > 0.9 * keys.rows
    return head.width == 2 and scattered and items.distinct > 4 and not items.is_numeric
