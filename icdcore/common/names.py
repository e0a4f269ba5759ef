"""Items as identities: one position a name or id, and a helpful refusal for a wrong one."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from icdcore.common.arrays import Ints
from icdcore.common.errors import InputError, quote_some

WORD = r"[^\W\d_][\w'’-]{2,}"
FILLERS = frozenset(("the", "and", "with", "for", "from"))


def words_of(name: str) -> set[str]:
    return set(re.findall(WORD, name.casefold())) - FILLERS


def is_missing(value: Any) -> bool:
    """None, NaN and their kind, which must never become the name "nan"."""
    return type(value) is not str and pd.isna(value) is True


def require_distinct(items: Sequence[str]) -> None:
    if len(set(items)) != len(items):
        repeated = [name for name, count in Counter(items).items() if count > 1]
        raise InputError(f"Item names must differ, but {quote_some(repeated)} repeats. Rename or merge them.")


class Named:
    """Finds `items` by name or by id."""

    items: list[str]

    @property
    def ids(self) -> pd.Index[Any]:
        raise NotImplementedError

    @cached_property
    def _by_name(self) -> dict[str, int]:
        return {name: position for position, name in enumerate(self.items)}

    @cached_property
    def _by_id(self) -> dict[str, int]:
        return {str(key): position for position, key in enumerate(self.ids.tolist())}

    @cached_property
    def name_array(self) -> Any:
        """`items` as a column of a frame takes them."""
        return pd.array(self.items, dtype="str")

    @cached_property
    def name_ranks(self) -> Ints:
        """Each item's place among the sorted names. Ties go by it, so that item order has no effect."""
        return np.argsort(sorted(range(len(self.items)), key=self.items.__getitem__))

    def find(self, item: object) -> int | None:
        """Text is first taken for a name, and anything else for an id."""
        key = str(item)
        if isinstance(item, str) and key in self._by_name:
            return self._by_name[key]
        return self._by_id.get(key, self._by_name.get(key))

    def position(self, item: object) -> int:
        if (position := self.find(item)) is not None:
            return position
        if not self.items:
            raise InputError("The table has no items.")
        from rapidfuzz import process

        close = process.extract(str(item), self.items, processor=str.casefold, limit=3, score_cutoff=70)
        meant = quote_some(match[0] for match in close)
        hint = f"Did you mean {meant}?" if close else f"There are {quote_some(self.items)}."
        raise InputError(f"There is no item '{item}'. {hint}")

    def locate(self, items: object) -> Ints:
        """The positions of one item or of several."""
        several = items if isinstance(items, Iterable) and not isinstance(items, str) else [items]
        return np.array([self.position(item) for item in several], int)
