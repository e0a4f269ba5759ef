"""What stands between the cells of a line."""

import re
from collections import Counter

from icdcore.reading.cell_lists import BRACKETED, SIGNS

# No file holds this one, so as the separator it leaves each line whole.
WHOLE_LINE = "\x1c"

_SEPARATORS = ("\t", "::", ";", "|", ",", "，", "、")
_QUOTED = re.compile(r'(?<![^\s,;|:])"[^"]*(?:""[^"]*)*"')
_NUMBERS = re.compile(r"[\d\s.-]+")


def guess_separator(lines: list[str]) -> str:
    lines = [line for line in _QUOTED.sub("q", "\n".join(lines)).split("\n") if line.strip()]
    if not lines:
        return ","
    if all(BRACKETED.fullmatch(line.strip()) and not re.search(r"[\]}],.", line) for line in lines):
        return WHOLE_LINE
    named = all(re.fullmatch(r"[\w #-]+: [^:]*", line) for line in lines)
    if named and len({line.partition(":")[0] for line in lines}) == len(lines) > 1:
        return ":"
    scores = {separator: _score(lines, separator) for separator in _SEPARATORS}
    best = max(scores, key=lambda separator: scores[separator])
    spaced = sum(" " in line.strip() for line in lines)
    if scores[best][1] == 0:
        for sign in SIGNS:
            if sum(sign in line for line in lines) >= 0.3 * len(lines):
                return sign
        # "item 1", "item 2" and so on are whole names.
        one_stem = len(lines) > 2 and all(len(line.split()) == 2 for line in lines)
        one_stem = one_stem and len({line.split()[0] for line in lines}) == 1 and not lines[0][0].isdigit()
        return " " if spaced >= 0.3 * len(lines) and not (one_stem and lines[-1][-1].isdigit()) else ","
    numeric = sum(bool(_NUMBERS.fullmatch(line)) for line in lines)
    return " " if scores[best][1] < 0.2 and min(numeric, spaced) > 0.8 * len(lines) else best


def _score(lines: list[str], separator: str) -> tuple[bool, float]:
    """Whether nearly all lines hold it equally often, and then the share of lines that hold it."""
    counts = [line.count(separator) for line in lines]
    usual = Counter(counts).most_common(1)[0][0]
    # A title may stand above the first line of the usual width.
    table = counts[counts.index(usual) :] if usual and counts.index(usual) < 12 else counts
    even = usual > 0 and len(table) > len(counts) / 2 and table.count(usual) >= 0.9 * len(table)
    return even, sum(map(bool, counts)) / len(counts)
