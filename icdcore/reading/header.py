"""Where a table starts, and whether its first row names the columns."""

import re
from collections import Counter
from itertools import chain

from icdcore.reading.head import Head
from icdcore.reading.options import Options
from icdcore.reading.roles import is_key, names_a_lone_column, roles
from icdcore.reading.subheader import full_header
from icdcore.reading.values import CODE, MOMENT, Profile, flag, is_missing, number

MOST_TITLE_ROWS = 12
_JUDGED_ROWS = 200

Rows = list[list[str]]


def find_header(rows: Rows, options: Options) -> tuple[int, bool]:
    """How many rows stand above the table, and whether a header comes next. Blank rows are in `rows`."""
    starts = [index for index, row in enumerate(rows) if any(row)]
    if not starts:
        return 0, False

    def has_header(start: int) -> bool:
        if options.header is not None:
            return options.header
        return _is_header(rows[start], _body(rows, start), options)

    if options.skip is not None:
        return starts[0], has_header(starts[0])
    widest = 0
    for start in starts[:MOST_TITLE_ROWS]:
        filled = _filled(rows[start])
        if start > starts[0] and _may_be_title(rows, start):
            if _is_set_apart(rows, start) and widest <= 2:
                return start, has_header(start)
            if filled > widest and _outranks(rows, start, starts[0], options):
                return start, options.header is not False
        widest = max(widest, filled)
    return starts[0], has_header(starts[0])


def _filled(row: list[str]) -> int:
    return len(row) - row.count("")


def _body(rows: Rows, start: int) -> Rows:
    return [row for row in rows[start + 1 : start + _JUDGED_ROWS] if any(row)]


def _may_be_title(rows: Rows, start: int) -> bool:
    """No word above comes again below, as an item or a category would."""
    above = set(chain.from_iterable(rows[:start])) - {""}
    return above.isdisjoint(chain.from_iterable(rows[start + 1 : start + _JUDGED_ROWS]))


def _is_set_apart(rows: Rows, start: int) -> bool:
    """A blank row parts a few lines of prose from a longer table."""
    above = [row for row in rows[:start] if any(row)]
    below = _body(rows, start)
    if any(rows[start - 1]) or len(below) < len(above):
        return False
    if _filled(above[0]) == 1 and (" " in "".join(above[0]) or _filled(rows[start]) > 1):
        return len(below) > 8 or " " in "".join(above[0]) or _is_header(rows[start], below, Options())
    return _is_header(rows[start], below, Options())


def _outranks(rows: Rows, start: int, first: int, options: Options) -> bool:
    """Whether this row is a header, and not the first row of data below a header with gaps."""
    body = _body(rows, start)
    if not body or not _is_header(rows[start], body, options, below_title=True):
        return False
    return _filled(rows[start]) >= max(map(_filled, body), default=0) - 1 or _filled(rows[first]) == 1


def _is_header(row: list[str], body: Rows, options: Options, below_title: bool = False) -> bool:
    cells = [cell for cell in row if cell]
    if _names_a_chosen_column(cells, options) or full_header(row, body)[1]:
        return True
    if any(map(is_key, cells)):
        body = [other for other in body if other != row]
    if not body:
        keyed = sum(bool(roles(cell)) for cell in cells) >= max(2, len(cells) / 2)
        return (keyed and any(map(is_key, cells))) or options.layout not in (None, "baskets")
    if not row[0] and len(body) > 1 and all(other[0] == str(n) for n, other in enumerate(body)):
        return True  # pandas gives its index no name.
    seen = Counter(chain.from_iterable(body))
    even = sum(len(other) == len(row) for other in body) >= 0.9 * len(body)
    if all(cell.isdecimal() for cell in cells):
        return _is_frame_header(row, body) or _numbers_are_names(cells, Profile(seen), even)
    recurring = sum(cell in seen for cell in cells)
    below = Head(row, body, complete=False)
    pairs = list(zip(row, below.profiles, strict=True))
    if not below.is_ragged and _is_tick_box_header(pairs, body):
        return True
    repeats = sum(cell in column.values and not column.is_option for cell, column in pairs)
    strays = recurring - sum(cell in column.values for cell, column in pairs)
    if repeats > len(cells) // 5 or (strays and not even and len(set(map(len, body))) > 1):
        return False
    if not (below.is_ragged and recurring > strays) and any(_differs_in_kind(*pair) for pair in pairs):
        return True
    if recurring > len(cells) // 5:
        return False
    if _has_column_words(cells, seen):
        return True
    unpadded_baskets = options.layout == "baskets" and all(map(all, body))
    if unpadded_baskets or below.is_ragged or any(_is_same_kind(*pair) for pair in pairs):
        return False
    if options.layout not in (None, "baskets") and not below_title:
        return len(row) > 1
    if even and len(row) > 1 and any(_heads_lists(*pair) for pair in pairs):
        return True
    # Only new words set this row apart, which counts where hardly any other row is all new.
    all_new = sum(all(seen[cell] == 1 for cell in other if cell) for other in body)
    full = len(cells) >= max(2, max(map(_filled, body)) - 1)
    # In a handful of rows, a word that moves between columns outweighs that.
    homes = Counter(word for _, column in pairs for word in column.values)
    if len(body) < 8 and all(map(all, body)) and max(homes.values(), default=0) > 1:
        return False
    return even and full and len(body) > 2 and len(body) * len(row) >= 8 and all_new <= len(body) // 20


def _names_a_chosen_column(cells: list[str], options: Options) -> bool:
    chosen = [options.item, options.id, options.label, *(options.basket or ()), *(options.columns or ())]
    names = {name.casefold() for name in chosen if name and not name.isdecimal()}
    return any(cell.casefold() in names for cell in cells)


def _is_frame_header(row: list[str], body: Rows) -> bool:
    """pandas writes `,0,1` above its index and its unnamed columns."""
    return len(row) > 1 and row == ["", *map(str, range(len(row) - 1))] and all(other[0] for other in body)


def _numbers_are_names(cells: list[str], below: Profile, even: bool) -> bool:
    """Item numbers above a 0/1 table, or the `0, 1, 2` that a program puts above unnamed columns."""
    if len(set(cells)) < len(cells) or len(cells) < 2:
        return False
    if below.is_flag and even:
        return sum(flag(cell) is None for cell in cells) >= max(1, len(cells) - 2)
    runs = ([str(first + step) for step in range(len(cells))] for first in (0, 1))
    return cells in runs and not below.mostly(_is_value, 0.5)


def _is_tick_box_header(pairs: list[tuple[str, Profile]], body: Rows) -> bool:
    """Every cell repeats its column's name or is blank, with gaps that a padded basket would not have."""
    if not all(set(column.values) <= {cell} for cell, column in pairs):
        return False
    return any(any(row[row.index("") :]) for row in body if "" in row)


def _is_value(cell: str) -> bool:
    return number(cell) is not None or bool(MOMENT.fullmatch(cell))


def _is_same_kind(cell: str, column: Profile) -> bool:
    is_list = any(mark in cell and any(mark in word for word in column.values) for mark in ",;|")
    return is_list or _is_value(cell) or bool(CODE.fullmatch(cell) and column.is_code)


def _heads_lists(cell: str, column: Profile) -> bool:
    return any(
        mark not in cell and sum(mark in word for word in column.values) > column.rows / 2 for mark in ";|["
    )


def _differs_in_kind(cell: str, column: Profile) -> bool:
    if is_missing(cell) or _is_value(cell):
        return False
    if column.is_numeric or column.is_moment:
        # One odd name among others that merely look like numbers is no header.
        return not (re.search(r"\d{3}", cell) and column.is_code and not column.is_flag)
    constant_letter = len(column.counts) == 1 and len(next(iter(column.counts))) == 1
    return column.is_flag and flag(cell) is None and not constant_letter


def _has_column_words(cells: list[str], seen: Counter[str]) -> bool:
    known = [found for cell in cells if (found := roles(cell) - {"remark"})]
    if any("slot" in found for found in known):
        # Items can be called item1 and item2 too. Then there are more of them below.
        return len(known) > 1 and not any("slot" in roles(word) for word in list(seen)[:20])
    if len(cells) == 1:
        return names_a_lone_column(cells[0])
    if any(re.fullmatch(r"(?i)items?|products?|(.*[ _])?id", cell) for cell in cells):
        return True
    keyed = any(found & {"order", "person", "id"} for found in known)
    return len(known) == len(cells) or (keyed and (len(known) > 1 or len(cells) == 2))
