"""What a layout hands back, and the steps that several layouts share."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from icdcore.common.arrays import Ints
from icdcore.common.errors import pluralise, quote_some
from icdcore.common.ones import ones_matrix
from icdcore.reading.cells import Column
from icdcore.reading.head import Head
from icdcore.reading.options import Options
from icdcore.reading.values import Profile, is_missing, number

if TYPE_CHECKING:
    import pandas as pd


@dataclass
class Result:
    """`settled` holds the options as used. `alternatives` maps a label to the options that differ."""

    matrix: sparse.csr_array[Any, Any]
    items: list[str]
    sentence: str
    settled: dict[str, Any]
    notes: list[str] = field(default_factory=list)
    alternatives: dict[str, dict[str, Any]] = field(default_factory=dict)
    extras: dict[str, Any] = field(default_factory=dict)

    def describe_rows(self, head: Head, keys: RowKeys, columns: dict[int, Column]) -> None:
        self.settled |= {"id": head.name(keys.id), "label": head.name(keys.label)}
        if keys.id is not None:
            self.extras["row_ids"] = row_ids(columns[keys.id].words.take(columns[keys.id].dense()))
            self.notes.append(f"Took the rows' names from '{head.names[keys.id]}', which makes no items.")
        if keys.label is not None:
            self.label_rows(head.names[keys.label], columns[keys.label], columns[keys.label].dense())

    def label_rows(self, name: str, column: Column, codes: Ints) -> None:
        import pandas as pd

        labels = pd.Categorical([None if is_missing(word) else word for word in column.texts])
        self.extras["labels"] = labels.take(codes.astype(np.intp))
        self.notes.append(f"Took the rows' labels from '{name}', which makes no items.")

    def mention_codes(self, head: Head, profiles: dict[int, Profile]) -> None:
        """Surveys code yes and no as 1 and 2, in either order, so only the user can say which is which."""
        words = {p: set(map(number, column.values)) for p, column in profiles.items() if column.distinct <= 4}
        coded = [p for p, found in words.items() if found and found <= {1, 2}]
        if len(coded) < max(2, len(profiles) / 2) or all(len(words[p]) == 1 for p in coded):
            return
        self.notes.append(
            f"Found only 1 and 2 in {pluralise(len(coded), 'column')}: {quote_some(head.named(coded), 3)}. "
            "If they stand for yes and no, set present to the one that means yes."
        )
        for code in "12":
            change = {"layout": "binary", "columns": head.named(coded), "present": code, "bins": None}
            self.alternatives[f"{code} means present"] = change

    def note_unused(self, head: Head, used: Collection[int | None], why: str = "") -> None:
        unused = [
            name
            for position, name in enumerate(head.names)
            if position not in used and not (head.is_unnamed(position) and not head.profiles[position].filled)
        ]
        if unused:
            shown = quote_some(name if len(name) < 60 else f"{name[:28]}…{name[-28:]}" for name in unused)
            self.notes.append(f"Left out {pluralise(len(unused), 'column')}{why}: {shown}.")


@dataclass(frozen=True)
class RowKeys:
    """The columns that describe the rows, and so make no items."""

    id: int | None
    label: int | None

    @classmethod
    def settle(cls, head: Head, options: Options, taken: Collection[int] = ()) -> RowKeys:
        """As given, or else guessed among the columns that are not `taken`."""
        ends = [end for end in (0, head.width - 1) if head.names[end].lower() == "type" and head.width > 4]
        # A yes/no column called "party" or "cuisine" is more likely an item.
        topics = [
            p for p in head.with_role("topic") if not (head.profiles[p].is_flag or head.profiles[p].is_option)
        ]
        labels = [head.label] if head.label is not None else head.with_role("label") + topics + ends
        guess = next((p for p in labels if p not in taken and not head.profiles[p].is_free_text), None)
        label = head.optional("label", options.label, guess)
        ids = (p for p in range(head.width) if p != label and p not in taken and head.is_id(p))
        chosen = head.optional("id", options.id, next(ids, None))
        return cls(chosen, None if label == chosen and options.label is None else label)

    @property
    def positions(self) -> list[int]:
        return [position for position in (self.id, self.label) if position is not None]


def row_ids(words: Any) -> pd.Index[Any]:
    import pandas as pd

    return pd.Index(pd.array(words, dtype="str"))


def pairs_matrix(rows: Ints, items: Ints, row_count: int, item_count: int) -> sparse.csr_array[Any, Any]:
    """A one for each (row, item) pair."""
    pairs = sparse.coo_array((np.ones(len(rows), np.bool_), (rows, items)), shape=(row_count, item_count))
    matrix = pairs.tocsr()
    return ones_matrix(matrix.indptr, matrix.indices, item_count)


def columns_matrix(holders: Sequence[Ints], row_count: int) -> sparse.csr_array[Any, Any]:
    """From the rows that hold each item."""
    items = np.repeat(np.arange(len(holders), dtype=np.int32), [len(rows) for rows in holders])
    rows = np.concatenate([np.zeros(0, np.int32), *holders], dtype=np.int32)
    return pairs_matrix(rows, items, row_count, len(holders))


def note_repeats(notes: list[str], mentions: int, ones: int) -> None:
    if mentions > ones:
        notes.append(f"An item counts once in a basket: merged {pluralise(mentions - ones, 'repeat')}.")
