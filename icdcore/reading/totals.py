"""The sums that reports and pivot tables put among their data."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from icdcore.common.arrays import Flags
from icdcore.reading.cells import Column, is_filled
from icdcore.reading.values import flag, number

_WORDS = "(?:grand |sub[ -]?)?totals?|sum|summe|gesamt|(?:gesamt)?ergebnis"
_TOTAL_LINE = re.compile(rf"(?i)\W*({_WORDS})\W(\W|total)*\d[\W\d]*")
# What a database's shell prints below a result.
ROW_COUNT = re.compile(
    r"\s*(\([\d,]+ (row|record|Zeile|ligne|fila)[sn]?( affected)?\)|\d+ rows? (in set|selected).*)\s*"
)
_MARGIN_LINE = re.compile(r"\W*All\W+\d[\W\d]*")


def is_total_line(line: str, header: Sequence[str]) -> bool:
    """pandas calls its margins "All". That could be a name, so it counts only with a column to match."""
    return bool(_TOTAL_LINE.fullmatch(line) or (header[-1] == "All" and _MARGIN_LINE.fullmatch(line)))


def is_total_name(name: str) -> bool:
    return bool(re.fullmatch(rf"(?i){_WORDS}|all", name))


def is_row_total(name: str, column: Column, others: Sequence[Column]) -> bool:
    """Whether the column is the sum of the others in every row, or the count of those above 0."""
    if len(others) < 2 or not column.profile.is_amount:
        return False
    # A 0/1 column, or one of very few rows, can add up by chance.
    if not is_total_name(name) and (column.length < 3 or column.profile.is_flag):
        return False
    sums, counts = np.zeros(column.length), np.zeros(column.length)
    totals = _amounts(column)[column.dense()]
    for other in others:
        amounts = _amounts(other)[other.dense()]
        sums += amounts
        counts += amounts > 0
        if (counts > totals).any() and (sums > totals + 1e-6).any():
            return False
    return bool(np.allclose(sums, totals) or (counts == totals).all())


def _amounts(column: Column) -> np.ndarray[tuple[int], np.dtype[np.float64]]:
    return np.array([number(word) or float(flag(word) is True) for word in column.texts])


def subtotal_lines(key: Column, item: Column) -> Flags | None:
    """Lines such as `7 Total,,3`, which name no item. None if there are none."""
    filled = is_filled(item.words)
    if filled.all():
        return None
    found = pc.match_substring_regex(key.words, rf"^({_WORDS})\b|\b({_WORDS}):?$", ignore_case=True)
    summing: Flags = found.to_numpy(zero_copy_only=False)
    if not summing.any():
        return None
    lines: Flags = summing[key.dense()] & ~filled[item.dense()]
    return lines if lines.any() and not lines.all() else None
