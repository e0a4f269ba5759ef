"""Where a table starts, and which of its rows name the columns."""

import re
from collections import Counter
from dataclasses import replace
from itertools import chain

from icdcore.reading.formats.lines import Lines
from icdcore.reading.guessing.hints import KEYS, hints, is_key
from icdcore.reading.options import Options
from icdcore.reading.sample import Rows, Sample
from icdcore.reading.values import CODE, MOMENT, Profile, flag, is_missing, number

_MOST_TITLES, _JUDGED_ROWS = 12, 200
_UNIT = re.compile(r"[-–$€£%#]|\([^\W\d]{1,5}\)|k?g|pcs|EUR|USD|GBP")
_ORANGE_TYPES = {"c", "d", "s", "t", "continuous", "discrete", "string", "text", "time", "basket"}
_ORANGE_FLAGS = {"class", "c", "meta", "m", "ignore", "i", "weight", "w"}
_NO_OPTION = ("", "Response", "Open-Ended Response")  # SurveyMonkey's, below a question of one column.


def settle_header(cells: Lines, options: Options) -> None:
    rows = cells.top
    start, has_header = _find(rows, options)
    cells.declared |= {"header": has_header}
    if not has_header:
        cells.begin(start, None, 0)
    else:
        header, below = rows[start], rows[start + 1 :]
        names, more = _further_rows(header, below)
        # R's `write.table` gives the column of row names no place in the header.
        body = _body(rows, start)
        shifted = all(len(row) == len(names) + 1 for row in body) and any(row[-1] for row in body)
        cells.begin(start, [""] * (shifted and len({row[0] for row in body}) == len(body)) + names, 1 + more)
        if more:
            cells.notes.append(f"Took the first {more + 1} rows of the table as its header.")
            cells.sample.codes = header
        if _is_orange(header, below):
            flags = dict(zip(cells.sample.names, map(str.split, below[1]), strict=False))
            cells.sample.label = next((name for name in flags if {"class", "c"} & set(flags[name])), None)
            cells.sample.ignored = [name for name in flags if _ORANGE_FLAGS & set(flags[name])]
    cells.declared["skip"] = cells.skip


def _find(rows: Rows, options: Options) -> tuple[int, bool]:
    """How many rows stand above the table, and whether a header comes next."""
    starts = [index for index, row in enumerate(rows) if any(row)] or [0]
    first, widest = starts[0], 0
    for start in starts[:_MOST_TITLES] if options.skip is None and rows else ():
        above, body = [row for row in rows[:start] if any(row)], _body(rows, start)
        # No word of a title comes again below, as an item or a category would.
        if above and body and set(filter(None, chain(*above))).isdisjoint(chain(*body)):
            plain = replace(options, layout=None)
            if not any(rows[start - 1]) and widest <= 2 and len(body) >= len(above):
                prose = _filled(above[0]) == 1 and " " in "".join(above[0])
                lone = _filled(above[0]) == 1 < _filled(rows[start]) and len(body) > 8
                if prose or lone or _is_header(rows[start], body, plain):
                    first = start
                    break
            full = _filled(rows[start]) >= max(map(_filled, body)) - 1 or _filled(above[0]) == 1
            if _filled(rows[start]) > widest and full and _is_header(rows[start], body, plain):
                return start, options.header is not False
        if rows[start:] and _further_rows(rows[start], rows[start + 1 :])[1] and options.header is not False:
            return start, True
        widest = max(widest, _filled(rows[start]))
    if options.header is not None or not rows:
        return first, bool(options.header and rows)
    return first, any(rows[first]) and _is_header(rows[first], _body(rows, first), options)


def _filled(row: list[str]) -> int:
    return len(row) - row.count("")


def _body(rows: Rows, start: int) -> Rows:
    return [row for row in rows[start + 1 : start + _JUDGED_ROWS] if any(row)]


def _is_header(row: list[str], body: Rows, options: Options) -> bool:
    """A header is unlike the columns below it, and its words do not come again."""
    cells = [cell for cell in row if cell]
    chosen = [options.item, options.id, options.label, *(options.basket or ()), *(options.columns or ())]
    if {name.casefold() for name in chosen if name and not name.isdecimal()} & set(map(str.casefold, cells)):
        return True
    body = [other for other in body if other != row or not any(map(is_key, cells))]
    tabular = options.layout not in (None, "baskets")
    if not body:
        return tabular or (len(cells) > 1 and all(map(hints, cells)) and any(map(is_key, cells)))
    if tabular and re.fullmatch(r"(?i)(\w+[ _])?id", row[0]) and all(other[0] != row[0] for other in body):
        return True  # Even where the other columns' names look like cells.
    if not row[0] and len(body) > 1 and all(other[0] == str(n) for n, other in enumerate(body)):
        return True  # pandas gives its index no name.
    seen, below = Counter(chain(*body)), Sample(row, body)
    even = sum(len(other) == len(row) for other in body) >= 0.9 * len(body)
    if all(cell.isdecimal() for cell in cells):
        return _numbers_are_names(row, Profile(seen), even)
    pairs = list(zip(row, below.profiles.values(), strict=True))
    has_gaps = any(any(other[other.index("") :]) for other in body if "" in other)
    if has_gaps and not below.is_ragged and all(set(column.values) <= {cell} for cell, column in pairs):
        return True  # Tick boxes that repeat their column's name.
    recurring, at_home = sum(cell in seen for cell in cells), sum(cell in c.values for cell, c in pairs)
    repeats = sum(cell in column.values and not column.is_option for cell, column in pairs)
    if repeats > len(cells) // 5 or (recurring > at_home and not even and len(set(map(len, body))) > 1):
        return False
    if not (below.is_ragged and at_home) and any(_differs_in_kind(*pair) for pair in pairs):
        return True
    if recurring > len(cells) // 5:
        return False
    if _has_column_words(cells, seen):
        return True
    unpadded = all(map(all, body))
    if (unpadded and options.layout == "baskets") or below.is_ragged or any(_is_alike(*p) for p in pairs):
        return False
    if tabular or (even and any(_lacks_mark(*pair, ";|[") for pair in pairs)):
        return len(row) > 1
    # Only new words set this row apart. In a handful of rows, a word that changes column outweighs that.
    moves = sum(column.distinct for _, column in pairs) > Profile(seen).distinct
    all_new = sum(all(seen[cell] == 1 for cell in other if cell) for other in body)
    full = even and len(cells) >= max(2, max(map(_filled, body)) - 1)
    enough = len(body) > 2 and len(body) * len(row) >= 8 and not (len(body) < 8 and unpadded and moves)
    return full and enough and all_new <= len(body) // 20


def _numbers_are_names(row: list[str], below: Profile, even: bool) -> bool:
    """Item numbers above a 0/1 table, or the `0, 1, 2` that a program puts above unnamed columns."""
    cells = [cell for cell in row if cell]
    if len(set(cells)) < len(cells) or len(cells) < 2:
        return False
    if below.is_flag and even:
        return sum(flag(cell) is None for cell in cells) >= max(1, len(cells) - 2)
    counts = any(cells == [str(first + step) for step in range(len(cells))] for first in (0, 1))
    return counts and (not row[0] or not below.mostly(_is_value, 0.5))


def _is_value(cell: str) -> bool:
    return number(cell) is not None or bool(MOMENT.fullmatch(cell))


def _is_alike(cell: str, column: Profile) -> bool:
    is_list = any(mark in cell and any(mark in word for word in column.values) for mark in ",;|")
    return is_list or _is_value(cell) or bool(CODE.fullmatch(cell) and column.is_code)


def _lacks_mark(cell: str, column: Profile, marks: str) -> bool:
    return any(m not in cell and sum(m in word for word in column.values) > column.rows / 2 for m in marks)


def _differs_in_kind(cell: str, column: Profile) -> bool:
    if is_missing(cell) or _is_value(cell):
        return False
    if column.is_numeric or column.is_moment:
        # One odd name among others that merely look like numbers is no header.
        return not (re.search(r"\d{3}", cell) and column.is_code and not column.is_flag)
    if column.is_code and column.filled > 5 and column.mostly(lambda word: re.search(r"\d", word), 1):
        return not re.search(r"\d", cell)
    one_letter = len(column.counts) == 1 and len(next(iter(column.counts))) == 1
    return column.is_flag and flag(cell) is None and not one_letter


def _has_column_words(cells: list[str], seen: Counter[str]) -> bool:
    known = [found for cell in cells if (found := hints(cell) - {"remark", "finding"})]
    if any("slot" in found for found in known):
        # Items can be called item1 and item2 too. Then there are more of them below.
        return len(known) > 1 and not any("slot" in hints(word) for word in list(seen)[:20])
    if len(cells) == 1:
        return bool(re.fullmatch(r"(?i)(item|product|basket|transaction|order)s?(\W?list)?", cells[0]))
    if any(re.fullmatch(r"(?i)items?|products?|(.*[ _])?id", cell) for cell in cells):
        return True
    keyed = any(found & KEYS for found in known)
    return len(known) == len(cells) or (keyed and (len(known) > 1 or len(cells) == 2))


def _further_rows(header: list[str], below: Rows) -> tuple[list[str], int]:
    """One name a column, and how many more rows the header takes, as in surveys and pivot tables."""
    if len(below) < 3 or not any(below[0]):
        return header, 0
    if _is_orange(header, below):
        return header, 2
    top, second = (row + [""] * (len(below[0]) - len(row)) for row in (header, below[0]))
    body = [row for row in below[1:_JUDGED_ROWS] if any(row)]
    import_ids = [any(row) and all(c.startswith('{"ImportId"') for c in row if c) for row in below[:2]]
    if any(import_ids):  # Qualtrics ends its header with a row of JSON.
        return (header, 1) if import_ids[0] else ([b or a for a, b in zip(top, second, strict=False)], 2)
    if not top[0] and all(top[1:]) and all(second[1:]) and _filled(below[1]) == 1 and below[1][0]:
        return below[1][:1] + second[1:], 2  # pandas puts the name of a pivot's index on a row of its own.
    words = set(second) - {""}
    if all(map(_UNIT.fullmatch, words)) and all(map(words.isdisjoint, body)):
        return header, 1
    spanned = [p for p in range(1, len(second)) if not top[p] and second[p]]
    if top[0] and not second[0] and spanned and all(second[p - 1] for p in spanned):
        # In a basket that merely lacks its id, the same words would turn up in other columns below.
        pairs = (pair for row in body for pair in zip(row, second, strict=False))
        if all(row[0] for row in body) and not any(cell in words and cell != own for cell, own in pairs):
            questions = [next(filter(None, top[place::-1])) for place in range(len(top))]
            names = (
                b if len(set(questions[1:])) == 1 else f"{a} - {b}"
                for a, b in zip(questions, second, strict=False)
            )
            return [a if b in _NO_OPTION else n for a, b, n in zip(top, second, names, strict=False)], 1
    # Questions in full, between their codes and columns of nothing but numbers or ticks.
    if all(top) and len(words) == len(top) and sum(cell.count(" ") > 1 for cell in second) > 1:
        columns = zip(second, Sample(second, body).profiles.values(), strict=True)
        asked = sum(cell.count(" ") > 1 and _differs_in_kind(cell, column) for cell, column in columns)
        return (second, 1) if asked >= max(2, len(top) / 2) else (header, 0)
    return header, 0


def _is_orange(header: list[str], below: Rows) -> bool:
    """A row of types, each a keyword or the column's values, and then a row of flags that is mostly blank."""
    if len(below) < 3 or len(below[0]) != len(header) or "" not in below[1]:
        return False
    types = zip(below[0], below[2], strict=False)
    return (
        any(kind in _ORANGE_TYPES or (" " in kind and cell in kind.split()) for kind, cell in types)
        and all(kind in _ORANGE_TYPES or " " in kind or not kind for kind in below[0])
        and all(word in _ORANGE_FLAGS or "=" in word for word in " ".join(below[1]).split())
    )
