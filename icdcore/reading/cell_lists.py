"""A list of items inside one cell: what parts them, and whether a column holds such lists."""

import re
from collections.abc import Callable

from icdcore.reading.values import Profile, number

# Lists that arrive as lists, from a DataFrame or Parquet, are joined with a character that nobody types.
JOINER = "\x1d"
# Names hold these too, so they part items only with spaces around them.
SIGNS = (" / ", " + ")
BRACKETED = re.compile(r"(?:\[(.*)\]|\{(.*)\}|(?:c|frozenset)?\(\{?(\s*['\"].*?)\}?\)),?", re.S)
_ELEMENT = re.compile(r"""\s*(?:'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)")(?=[\s,]|$)|([^,]+)""")
_ESCAPES = re.compile(r"""(\\((x|u[\da-fA-F]{2}|U000[\da-f]{3})[\da-fA-F]{2}|[nrt'"\\/]))+""", re.ASCII)
_ASIDE = re.compile(r"(\((?:[^()]|\([^()]*\))*\))")


def splitter(separator: str) -> Callable[[str], list[str]]:
    """From a cell to its items. Lists in brackets, as Python, R and JSON write them, need no separator."""

    def split(cell: str) -> list[str]:
        if cell.startswith(JOINER):
            parts = cell.split(JOINER)
        elif (inside := _inside_brackets(cell)) is not None:
            quoted = separator == "," or inside.lstrip().startswith(("'", '"'))
            parts = (
                [_element(*found) for found in _ELEMENT.findall(inside)]
                if quoted
                else inside.split(separator)
            )
        elif "(" in cell and separator in (",", ";", *SIGNS):
            parts = _split_outside_brackets(cell, separator)
        else:
            parts = cell.split(separator)
        return [name for part in parts if (name := part.strip())]

    return split


def _split_outside_brackets(cell: str, separator: str) -> list[str]:
    """`Hot drinks (tea, coffee)` is one item, but `(tea, coffee)` alone is a list."""
    if re.fullmatch(r"\([^()]*\)", cell) and separator in cell:
        return cell[1:-1].split(separator)
    parts = [""]
    for place, text in enumerate(_ASIDE.split(cell)):
        first, *rest = [text] if place % 2 else text.split(separator)
        parts[-1] += first
        parts += rest
    return parts


def _inside_brackets(cell: str) -> str | None:
    found = BRACKETED.fullmatch(cell)
    return "".join(filter(None, found.groups())) if found else None


def _element(single: str, double: str, bare: str) -> str:
    return bare or _ESCAPES.sub(_unescaped, single or double)


def _unescaped(found: re.Match[str]) -> str:
    """By way of UTF-16, since JSON writes an emoji as two halves."""
    halves = found[0].replace("\\/", "/").encode().decode("unicode_escape")
    return halves.encode("utf_16", "surrogatepass").decode("utf_16", "replace")


def list_separator(column: Profile) -> str | None:
    """The separator that a column's cells hold most often, if they hold any."""
    if column.is_moment or not column.values:
        return None
    holding = {mark: sum(n for cell, n in column.values.items() if mark in cell) for mark in "|;\n,"}
    best = max(holding, key=lambda mark: holding[mark])
    # Option texts often hold a comma, so a rarer semicolon or bar still wins.
    best = next(mark for mark in holding if holding[mark] >= holding[best] / 2)
    for sign in SIGNS:
        signed = sum(n for cell, n in column.values.items() if sign in cell)
        # The parts of `Small / Red` keep their places, and the items of a list do not.
        if signed > max(holding[best], column.filled / 5) and _move([c.split(sign) for c in column.values]):
            return sign
    if holding[best]:
        return best
    if is_bracketed(column):
        return ","
    spaced = any(" " in cell for cell in column.values)
    return " " if spaced and column.mostly(lambda cell: cell.replace(" ", "").isdecimal()) else None


def words_recur(cells: list[str]) -> bool:
    """As in `a b`, `b c`, `a c`, and not as in `whole milk`, `brown bread`."""
    words = " ".join(cells).split()
    return len(set(words)) <= 0.6 * len(words)


def are_spaced_lists(cells: list[str]) -> bool:
    """Stricter than `words_recur`: in `red wine`, `red jam`, `white wine`, each word keeps its place."""
    return words_recur(cells) and _move([cell.split() for cell in cells])


def sign_in(cells: list[str]) -> str | None:
    """The sign that joins the items of cells known to be lists, if there is one."""
    return next((sign for sign in SIGNS if any(sign in cell for cell in cells)), None)


def _move(lists: list[list[str]]) -> bool:
    """Whether the same parts turn up at different places."""
    places = {(part, place) for found in lists for place, part in enumerate(found)}
    return len(places) >= 1.1 * len({part for part, _ in places})


def is_bracketed(column: Profile) -> bool:
    return column.mostly(lambda cell: cell.startswith(JOINER) or BRACKETED.fullmatch(cell))


def list_length(column: Profile, expected: bool) -> float:
    """The mean length of the column's lists, or 0 if it holds none.

    Prose, "Austin, TX" and "$75,000" hold commas too. So unless lists are `expected` here, the same
    short part must turn up at different places in them.
    """
    separator = list_separator(column)
    if separator is None or (not expected and column.mostly(lambda cell: number(cell) is not None)):
        return 0
    lists = [(splitter(separator)(cell), count) for cell, count in column.values.items()]
    length = sum(len(parts) * count for parts, count in lists) / column.filled
    if is_bracketed(column):
        return max(length, 0.01)
    parts = [part for found, _ in lists for part in found]
    if length < 1.15 or len(set(parts)) > (1 if expected else 0.75) * len(parts):
        return 0
    moving = _move([found for found, _ in lists])
    if expected:
        return length if length >= 1.5 or moving or separator == "|" else 0
    return length if moving or (separator in "|;" and len({len(found) for found, _ in lists}) > 1) else 0
