"""Finding items by a few letters of their names, ids or groups."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from icdcore.common.arrays import Flags, Ints
from icdcore.table import Table


class Finder:
    def __init__(self, table: Table) -> None:
        self._names, self._ids = _folded(table.items), _folded(table.ids.tolist())
        groups = [_folded(table.item_data[level].fillna("").tolist()) for level in table.levels]
        self._all = pc.binary_join_element_wise(self._names, self._ids, *groups, " ")
        self._by_frequency = table.frequency_order

    def find(self, words: str) -> Ints:
        """The items that match every word, whatever its case and accents.

        An exact name or id comes first, then those with words that start so, then any other in the name.
        Among equals, the more frequent comes first.
        """
        typed = _folded([words.strip()])[0].as_py()
        parts = typed.split()[:10]
        found = self._by_frequency[_hold(self._all, parts)[self._by_frequency]]
        names = self._names.take(found)
        exact = np.asarray(pc.or_(pc.equal(names, typed), pc.equal(self._ids.take(found), typed)))
        starts = _hold(pc.binary_join_element_wise("", names, " "), [f" {part}" for part in parts])
        return np.asarray(found[np.lexsort((~_hold(names, parts), ~starts, ~exact))])


def _folded(values: Iterable[object]) -> pa.Array:
    apart = pc.utf8_normalize(pa.array(map(str, values), pa.string()), "NFKD")
    return pc.utf8_lower(pc.replace_substring_regex(apart, r"[\x{300}-\x{36f}]", ""))


def _hold(texts: pa.Array, parts: list[str]) -> Flags:
    held = np.ones(len(texts), np.bool_)
    for part in parts:
        held &= np.asarray(pc.match_substring(texts, part))
    return held
