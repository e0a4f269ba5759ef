"""Which columns of a long table hold the basket and the item, judged by their names and first rows."""

from itertools import groupby

from icdcore.reading.head import Head
from icdcore.reading.roles import roles
from icdcore.reading.values import DAY, number


def basket_column(head: Head, item: int | None = None) -> int | None:
    """An order's number before a customer's, and either before an unnamed key."""
    for role in ("order", "person", "id"):
        for position in head.with_role(role):
            if position == item or "item" in roles(head.names[position]) or head.profiles[position].is_moment:
                continue
            # In a shuffled file the first rows need not hold any basket twice.
            shuffled = role != "id" and not head.complete and not _counts_rows(head, position)
            if _repeats(head, position) or shuffled:
                return position
    first = int(head.width > 2 and head.is_id(0) and head.is_unnamed(0) and head.typed is not None)
    return first if first != item and _repeats(head, first) else None


def _repeats(head: Head, position: int) -> bool:
    return head.profiles[position].distinct < head.profiles[position].filled


def _counts_rows(head: Head, position: int) -> bool:
    column = list(head.columns[position])
    return column == sorted(column, key=lambda word: (len(word), word))


def item_column(head: Head, basket: list[int]) -> int | None:
    """By name: a code before a name. Otherwise the column that varies most within a basket."""
    free = [p for p in range(head.width) if p not in basket and head.profiles[p].filled]
    named = [p for p in head.with_role("item") if p in free and not _is_line_number(head, p)]
    if named:
        return min(named, key=lambda p: bool(roles(head.names[p]) & {"name", "description"}))
    if described := [p for role in ("name", "description") for p in head.with_role(role) if p in free]:
        return described[0]
    free = [p for p in free if not head.profiles[p].is_moment and not head.is_id(p)] or free
    free = [p for p in free if not roles(head.names[p]) & {"quantity", "rating", "detail"}] or free
    texts = [p for p in free if not head.profiles[p].is_numeric]
    if texts:
        return max(texts, key=lambda p: _pair_count(head, basket, p))
    return next(iter(free), None)


def _is_line_number(head: Head, position: int) -> bool:
    """`order_item_id` counts the lines of an order."""
    profile = head.profiles[position]
    return (
        len(head.with_role("item")) > 1
        and profile.is_numeric
        and profile.counts.get("1", 0) > profile.rows / 3
    )


def _pair_count(head: Head, basket: list[int], position: int) -> int:
    return len(set(zip(*(head.columns[p] for p in [*basket, position]), strict=True)))


def fits(head: Head) -> bool:
    basket = basket_column(head) if head.width > 1 else None
    item = None if basket is None else item_column(head, [basket])
    if basket is None or item is None:
        return False
    key, rows = head.profiles[basket], len(head.rows)
    keyed = bool(head.typed and roles(head.names[basket]) & {"order", "person", "id"})
    if keyed and roles(head.names[item]) & {"item", "name", "description"}:
        return _repeats(head, basket) or head.width <= 4 or "order" in roles(head.names[basket])
    # Without telling names: a basket seldom holds an item twice, while two categories pair up often.
    if _pair_count(head, [basket], item) < 0.8 * rows or key.distinct > 0.9 * rows:
        return head.typed is None and _is_ratings_log(head)
    in_runs = sum(1 for _ in groupby(head.columns[basket])) == key.distinct
    if head.typed is not None:
        return keyed or head.width == 2 or (in_runs and (key.is_code or head.width == 3) and key.distinct > 1)
    items = head.profiles[item]
    if head.width > 5 or not key.is_code or key.distinct < 2 or items.filled < rows:
        return False
    if not items.is_code:
        extras = [head.profiles[p] for p in range(head.width) if p not in (basket, item)]
        return all(extra.is_numeric or extra.is_moment or not extra.filled for extra in extras)
    own_kind = key.is_numeric != items.is_numeric
    return own_kind or _is_ratings_log(head) or (in_runs and rows >= 20 and _has_no_more_items(head))


def _has_no_more_items(head: Head) -> bool:
    """A third column of numbers is a rating or a quantity if it has few values, and else a third item."""
    return head.width == 2 or (
        head.width == 3 and head.profiles[2].distinct <= min(11, head.profiles[1].distinct / 2)
    )


def _is_ratings_log(head: Head) -> bool:
    """User, item, rating and the time in seconds, as MovieLens has it."""
    return head.width == 4 and head.profiles[3].mostly(lambda word: (number(word) or 0) > 5e8)


def date_column(head: Head, basket: int) -> int | None:
    """A date that may be part of the key. An order keeps one key even if its lines differ by a minute."""
    if head.with_role("rating"):
        return None
    is_order = "order" in roles(head.names[basket])
    for position, profile in enumerate(head.profiles):
        if position != basket and profile.is_moment and (profile.mostly(DAY.fullmatch) or not is_order):
            return position
    return None


def describing(head: Head, item: int, role: str) -> list[int]:
    """The columns of this role that have one value for each item."""
    most = 1.1 * len(head.profiles[item].counts)
    return [p for p in head.with_role(role) if p != item and _pair_count(head, [item], p) <= most]
