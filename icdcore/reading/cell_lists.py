"""A list of items inside one cell, as people and programs write it."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import chain, pairwise

# Lists that arrive as lists, from a DataFrame or Parquet, are joined with a character that nobody types.
JOINER = "\x1d"
# Names hold these too, so they part items only with spaces around them.
SIGNS = (" / ", " + ")
BRACKETED = re.compile(r"(?:\[(.*)\]|\{(.*)\}|(?:c|frozenset)?\(\{?(\s*['\"].*?)\}?\)),?", re.S)
_ELEMENT = re.compile(r"""\s*u?(?:'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)")(?=[\s,]|$)|([^,]+)""")
_ESCAPES = re.compile(r"""(\\((x|u[\da-fA-F]{2}|U000[\da-f]{3})[\da-fA-F]{2}|[nrt'"\\/]))+""", re.ASCII)
_ASIDE = re.compile(r"(\((?:[^()]|\([^()]*\))*\))")


def splitter(separator: str) -> Callable[[str], list[str]]:
    """From a cell to its items. Lists in brackets, as Python, R and JSON write them, need no separator."""

    def split(cell: str) -> list[str]:
        if cell.startswith(JOINER):
            parts = cell.split(JOINER)
        elif found := BRACKETED.fullmatch(cell):
            inside = "".join(filter(None, found.groups()))
            quoted = separator == "," or re.match(r"""\s*u?['"]""", inside)
            parts = list(map(_element, _ELEMENT.finditer(inside))) if quoted else inside.split(separator)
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


def _element(found: re.Match[str]) -> str:
    return found[3] or _ESCAPES.sub(_unescaped, found[1] or found[2] or "")


def _unescaped(found: re.Match[str]) -> str:
    """By way of UTF-16, since JSON writes an emoji as two halves."""
    halves = found[0].replace("\\/", "/").encode().decode("unicode_escape")
    return halves.encode("utf_16", "surrogatepass").decode("utf_16", "replace")


def with_options_whole(lists: list[list[str]]) -> list[list[str]]:
    """Mends `Books, papers or talks` where every list starts with a capital and these two go together."""
    if sum(parts[0][0].isupper() for parts in lists if parts) < 0.9 * sum(map(bool, lists)):
        return lists
    uses = Counter(chain.from_iterable(lists))
    pairs = Counter(pair for parts in lists for pair in pairwise(parts) if pair[1][0].islower())
    joined = {(a, b) for (a, b), count in pairs.items() if count > 1 and count in (uses[a], uses[b])}
    mended = [parts[:1] for parts in lists]
    for whole, parts in zip(mended, lists, strict=True):
        for pair in pairwise(parts):
            whole.append(f"{whole.pop()}, {pair[1]}" if pair in joined else pair[1])
    return mended


def parts_move(lists: list[list[str]]) -> bool:
    """Whether the same parts turn up at different places, as items do and those of `Small / Red` do not."""
    places = {(part, place) for parts in lists for place, part in enumerate(parts)}
    return len(places) >= 1.1 * len({part for part, _ in places})


def words_recur(cells: list[str]) -> bool:
    """As in `a b`, `b c`, `a c`, and not as in `whole milk`, `brown bread`."""
    words = " ".join(cells).split()
    return len(set(words)) <= 0.6 * len(words)
