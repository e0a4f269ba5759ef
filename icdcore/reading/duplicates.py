"""Names that are probably the same item, misspelt."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

    from icdcore.table import Table

# Shorter names differ by a letter without being related: "ham" and "jam", "beer" and "beef".
ONE_EDIT_FROM = 5
TWO_EDITS_FROM = 8
_BLOCK = 1000


def near_duplicates(table: Table) -> pd.DataFrame:
    """Pairs of names a slip apart: `keep` is the more frequent, and `merge` the other.

    The distance is Levenshtein's, without regard to letter case. A name is in `merge` at most once.
    """
    import pandas as pd

    names, counts = table.items, table.counts.tolist()
    families = defaultdict(list)
    for position in sorted(range(len(names)), key=lambda p: (-counts[p], names[p])):
        families[_fixed_part(names[position])].append(position)
    found: dict[int, tuple[int, int]] = {}
    for family in families.values():
        texts = [names[position].casefold() for position in family]
        for keep, merge, distance in _close_pairs(texts) if len(family) > 1 else ():
            if family[merge] not in found or distance < found[family[merge]][1]:
                found[family[merge]] = family[keep], distance
    rows = [(names[k], names[m], counts[k], counts[m], distance) for m, (k, distance) in found.items()]
    rows.sort(key=lambda row: (row[4], -row[2], row[1]))
    return pd.DataFrame(rows, columns=["keep", "merge", "keep_count", "merge_count", "distance"])


def _fixed_part(name: str) -> tuple[str, ...]:
    """What may not differ: codes and numbers, lone letters as in "vitamin C", and the column of a value."""
    column, equals, value = name.casefold().rpartition("=")
    words = re.findall(r"[^\W_]+", value)
    marks = (word for word in words if len(word) == 1 or re.search(r"\d|^[ivx]+$|^x+[sl]$", word))
    return column + equals, *marks


def _close_pairs(texts: list[str]) -> Iterator[tuple[int, int, int]]:
    """Each (earlier, later, distance), in order of the earlier text."""
    import numpy as np
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import cdist

    for start in range(0, len(texts), _BLOCK):
        block = texts[start : start + _BLOCK]
        distances = cdist(
            block, texts[start:], scorer=Levenshtein.distance, score_cutoff=2, dtype=np.uint8, workers=-1
        )
        for row, column in np.argwhere(distances <= 2).tolist():
            if row < column and _is_slip(block[row], texts[start + column], int(distances[row, column])):
                yield start + row, start + column, int(distances[row, column])


def _is_slip(one: str, other: str, distance: int) -> bool:
    one, other = one.rpartition("=")[2], other.rpartition("=")[2]
    letters = [re.findall(r"[^\W_]", text) for text in (one, other)]
    if distance == 0 or (letters[0] and letters[0] == letters[1]):
        return True
    # Only the words that differ count, so that a long shared part does not excuse "red" for "bed".
    words = set(one.split()), set(other.split())
    differing = [" ".join(sorted(words[0] - words[1])), " ".join(sorted(words[1] - words[0]))]
    length = max(map(len, differing))
    if distance == 1:
        return length >= ONE_EDIT_FROM or (length >= 4 and len(one) != len(other) and one[0] == other[0])
    swapped = sorted(one) == sorted(other)
    same_start = differing[0][:1] == differing[1][:1]
    return same_start and length >= (ONE_EDIT_FROM if swapped else TWO_EDITS_FROM)
