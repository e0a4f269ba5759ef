"""Which columns of a long table hold the basket and the item, judged by their names and first rows."""

from itertools import groupby

from icdcore.reading.head import Head
from icdcore.reading.layouts import long_pairs
from icdcore.reading.roles import is_key, roles
from icdcore.reading.values import DAY, number


def basket_column(head: Head, item: int | None = None) -> int | None:
    """An order's number before a customer's, and either before an unnamed key."""
    for role in ("order", "person", "id"):
        for position in head.with_role(role):
            if position == item or "item" in roles(head.names[position]) or head.profiles[position].is_moment:
                continue
            if _repeats(head, position):
                return position
            # In a shuffled file the first rows need not hold any basket twice.
            if role != "id" and not head.complete and not _counts_rows(head, position):
                return position
    first = int(head.width > 2 and not _repeats(head, 0) and head.is_unnamed(0) and head.typed is not None)
    return first if first != item and _repeats(head, first) else None


def _repeats(head: Head, position: int) -> bool:
    profile = head.profiles[position]
    return profile.distinct < profile.filled or is_written_once(head, position)


def is_written_once(head: Head, position: int) -> bool:
    """Reports and merged cells give a basket's key on its first line only."""
    profile = head.profiles[position]
    gaps = profile.counts.get("", 0)
    return bool(head.columns[position][0]) and profile.distinct == profile.filled and gaps > profile.rows / 4


def _counts_rows(head: Head, position: int) -> bool:
    column = list(head.columns[position])
    return column == sorted(column, key=lambda word: (len(word), word))


def item_column(head: Head, basket: list[int]) -> int | None:
    """By name: a code before a name, a track before its artist. Otherwise what varies most in a basket."""
    free = [p for p in range(head.width) if p not in basket and head.profiles[p].filled]
    named = [
        p
        for p in head.with_role("item")
        if p not in basket and any(head.columns[p]) and not _is_line_number(head, p)
    ]
    if named:
        return min(
            named,
            key=lambda p: (
                bool(roles(head.names[p]) & {"name", "description"}),
                "maker" in roles(head.names[p]),
            ),
        )
    if described := [p for role in ("name", "description") for p in head.with_role(role) if p in free]:
        return described[0]
    free = [p for p in free if not head.profiles[p].is_moment and not head.is_id(p)] or free
    free = [p for p in free if not roles(head.names[p]) & {"quantity", "rating", "detail"}] or free
    texts = [p for p in free if not head.profiles[p].is_numeric]
    if texts:
        return max(texts, key=lambda p: head.distinct(*basket, p))
    return next(iter(free), None)


def _is_line_number(head: Head, position: int) -> bool:
    """`order_item_id` counts the lines of an order."""
    profile = head.profiles[position]
    return (
        len(head.with_role("item")) > 1
        and profile.is_numeric
        and profile.counts.get("1", 0) > profile.rows / 3
    )


def fits(head: Head) -> bool:
    return _fits_by_key(head) or long_pairs.basket_and_item(head) is not None


def unkeyed_pair(head: Head) -> tuple[int, int] | None:
    """The basket and the item, where no key is found or the first column is named like items."""
    if head.width > long_pairs.NARROW:
        return None
    first = basket_column(head)
    if first is not None and _fits_by_key(head) and not long_pairs.is_named_item(head, first):
        return None
    return long_pairs.basket_and_item(head)


def likeliest_basket(head: Head, item: int | None) -> int | None:
    """For a table that is said to be long: a named key, or in a narrow one the first column that repeats."""
    others = [p for p in range(head.width) if p != item]
    keys = [p for role in ("order", "person", "id") for p in head.with_role(role) if p != item]
    if 1 < head.width <= long_pairs.NARROW:
        keys += [p for p in others if head.width == 2 or _repeats(head, p)]
    return next(iter(keys), None)


def place_columns(head: Head, taken: list[int]) -> list[int]:
    """Stores and tills, each of which may count its receipts from 1."""
    return [p for p in head.with_role("place") if p not in taken]


def name_column(head: Head, item: int) -> int | None:
    """A name for each code. An artist is no name for a track, though each track has one."""
    if "name" in roles(head.names[item]) and not head.profiles[item].is_code:
        return None
    for position in describing(head, item, "name"):
        same_thing = head.names[position][:3].lower() == head.names[item][:3].lower()
        if same_thing or "maker" not in roles(head.names[position]):
            return position
    return None


def _fits_by_key(head: Head) -> bool:
    basket = basket_column(head) if head.width > 1 else None
    item = None if basket is None else item_column(head, [basket])
    if basket is None or item is None:
        return False
    key, rows = head.profiles[basket], len(head.rows)
    keyed = bool(head.typed and is_key(head.names[basket]))
    if keyed and roles(head.names[item]) & {"item", "name", "description"}:
        return _repeats(head, basket) or head.width <= 4 or "order" in roles(head.names[basket])
    if head.typed is None and _is_ratings_log(head):
        return True
    # Without telling names: a basket seldom holds an item twice, while two categories pair up often.
    if head.distinct(basket, item) < 0.8 * rows or key.distinct > 0.9 * rows:
        return False
    return keyed or _has_long_shape(head, basket, item)


def _has_long_shape(head: Head, basket: int, item: int) -> bool:
    """A key, an item, and beside them nothing but numbers and dates."""
    key, items, rows = head.profiles[basket], head.profiles[item], len(head.rows)
    index = 0 if head.typed is not None and head.is_unnamed(0) else None
    extras = [
        column for p, column in enumerate(head.profiles) if p not in (basket, item, index) and column.filled
    ]
    in_runs = sum(1 for _ in groupby(head.columns[basket])) == key.distinct
    if key.distinct < 2 or items.filled < 0.9 * rows or len(extras) > 3:
        return False
    if not all(extra.is_numeric or extra.is_moment for extra in extras):
        return False
    if (items.is_code or items.is_numeric) and key.is_numeric == items.is_numeric:
        # They could as well be baskets of two or three numbered items, unless the third is like a rating.
        few_values = all(extra.distinct <= min(11, items.distinct / 2) for extra in extras)
        return key.is_code and in_runs and rows >= 20 and few_values
    if head.typed is None:
        return key.is_code
    return (in_runs or key.distinct > 10) and items.mostly(lambda word: not (number(word) or 0) % 1)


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
    return [p for p in head.with_role(role) if p != item and head.distinct(item, p) <= most]
