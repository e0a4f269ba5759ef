"""The one form that all input takes: a sparse 0/1 matrix, a frame about its rows and one about its items."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

import icdcore
from icdcore.common.arrays import Flags, Ints, Sparse
from icdcore.common.display import Displayed
from icdcore.common.errors import InputError, pluralise, quote_some, require_choice, require_whole
from icdcore.common.names import Named, require_distinct
from icdcore.common.ones import ones_matrix, ones_of_baskets, ones_of_numbers
from icdcore.groups import Groups, GroupsLike

# A customer with this share of the rows, and so many times the usual number, is the till's id for guests.
_GUEST_SHARE, _GUEST_TIMES = 0.02, 10


@dataclass(frozen=True, eq=False, repr=False)
class Table(Named, Displayed):
    """Rows by items. Every item is in at least one row; a row may be empty.

    Build one with `icdcore.read` or a `from_` method. Methods return a new table.
    """

    matrix: Sparse
    items: list[str]  # The names shown.
    notes: list[str] = field(default_factory=list)
    # A line a row. `id`, `customer`, `time` and `label` have those roles.
    row_data: pd.DataFrame = field(default_factory=pd.DataFrame)
    # A line an item. `id` is always there, and `variable` is the categorical column that it is a value of.
    item_data: pd.DataFrame = field(default_factory=pd.DataFrame)
    levels: tuple[str, ...] = ()  # The columns of `item_data` that are groups, broadest first.

    def __post_init__(self) -> None:
        rows, columns = self.matrix.shape
        if len(self.items) != columns:
            raise InputError(f"There are {len(self.items):,} item names for {pluralise(columns, 'column')}.")
        require_distinct(self.items)
        item_data = _lines(self.item_data, columns, "item")
        if "id" not in item_data:
            item_data.insert(0, "id", pd.Series(self.items, dtype="str"))
        vars(self).update(row_data=_lines(self.row_data, rows, "row"), item_data=item_data)
        if not self.counts.all():
            unused = [self.items[i] for i in np.flatnonzero(self.counts == 0)]
            note = f"Left out {pluralise(len(unused), 'item')} that no row holds: {quote_some(unused)}."
            vars(self).update(vars(self.take_items(np.flatnonzero(self.counts), note)))

    @classmethod
    def from_baskets(cls, baskets: Iterable[Iterable[object]], **extras: Any) -> Table:
        """One collection of items a row. `extras` are `groups`, and those of `with_row_data`."""
        return cls._of(*ones_of_baskets(baskets), baskets, **extras)

    @classmethod
    def from_matrix(cls, matrix: Any, items: Iterable[object] | None = None, **extras: Any) -> Table:
        """A sparse or dense matrix of rows by items, holding 0/1, booleans or counts."""
        ones, notes = ones_of_numbers(matrix)
        ids = getattr(matrix, "columns", range(ones.shape[1])) if items is None else items
        return cls._of(ones, list(ids), notes, matrix, **extras)

    @classmethod
    def from_frame(cls, frame: Any, **options: Any) -> Table:
        """A data frame in any layout. The options are those of `icdcore.read`."""
        return icdcore.read(frame, **options)

    @classmethod
    def _of(
        cls, ones: Sparse, ids: list[Any], notes: list[str], source: Any, groups: Any = None, **columns: Any
    ) -> Table:
        table = cls(ones, list(map(str, ids)), notes, item_data=pd.DataFrame({"id": pd.Series(ids)}))
        if isinstance(source, pd.Series | pd.DataFrame):
            columns = {name: _in_order_of(source.index, values) for name, values in columns.items()}
        return table.with_row_data(**columns).with_groups(groups)

    @property
    def row_count(self) -> int:
        return int(self.matrix.shape[0])

    @cached_property
    def counts(self) -> Ints:
        """How many rows hold each item."""
        counts = np.zeros(self.matrix.shape[1], np.int64)
        # In pieces, because bincount first widens its input to 64 bits.
        for start in range(0, self.matrix.nnz, 2**22):
            counts += np.bincount(self.matrix.indices[start : start + 2**22], minlength=len(counts))
        return counts

    @cached_property
    def sizes(self) -> Ints:
        """How many items each row holds."""
        return np.diff(self.matrix.indptr)

    @property
    def mean_size(self) -> float:
        return self.matrix.nnz / max(self.row_count, 1)

    @property
    def density(self) -> float:
        return self.mean_size / max(len(self.items), 1)

    @cached_property
    def by_frequency(self) -> list[str]:
        """The items, the most frequent first."""
        return [self.items[i] for i in np.argsort(-self.counts, kind="stable")]

    @cached_property
    def frequency_order(self) -> Ints:
        """The items' positions, the most frequent first, and then by name."""
        return np.lexsort((self.name_ranks, -self.counts))

    def most_frequent(self, positions: Ints, count: int) -> Ints:
        """Of these items, in `frequency_order`."""
        order = self.frequency_order
        return np.asarray(order[np.isin(order, positions, kind="table")][:count])

    @cached_property
    def ids(self) -> pd.Index[Any]:
        """Each item's id, in the type that the data gave it."""
        ids: pd.Index[Any] = pd.Index(self.item_data["id"].array)
        return ids

    @cached_property
    def groups(self) -> Groups | None:
        return Groups.from_columns(self.items, self.item_data[list(self.levels)]) if self.levels else None

    @cached_property
    def row_ids(self) -> pd.Index[Any] | None:
        return pd.Index(self.row_data["id"].array) if "id" in self.row_data else None

    @cached_property
    def labels(self) -> pd.Categorical[Any] | None:
        return pd.Categorical(self.row_data["label"]) if "label" in self.row_data else None

    @property
    def times(self) -> pd.Series[Any] | None:
        return self.row_data.get("time")

    @cached_property
    def customers(self) -> Ints | None:
        """Each row's customer, numbered from 0. A guest's row, or one with no customer, counts as its own."""
        if "customer" not in self.row_data:
            return None
        codes = pd.factorize(self.row_data["customer"])[0]
        visits = np.bincount(codes[codes >= 0], minlength=1)
        guests = (visits >= _GUEST_SHARE * len(codes)) & (visits >= _GUEST_TIMES * visits.mean())
        alone = (codes < 0) | guests[codes]
        return pd.factorize(np.where(alone, len(visits) + np.arange(len(codes)), codes))[0]

    @cached_property
    def label_names(self) -> list[str]:
        """The labels that some row has, the most frequent first."""
        if self.labels is None:
            return []
        counts = self.labels.value_counts().sort_values(ascending=False, kind="stable")
        return [str(label) for label in counts.index[counts > 0]]

    @cached_property
    def digest(self) -> str:
        """A fingerprint of every cell, name and column: the key for caches."""
        outline = self.matrix.shape, self.items, self.levels, list(self.row_data), list(self.item_data)
        digest = hashlib.sha256(repr(outline).encode())
        digest.update(np.ascontiguousarray(self.matrix.indptr).data)
        digest.update(np.ascontiguousarray(self.matrix.indices).data)
        for _, column in (*self.row_data.items(), *self.item_data.items()):
            values = column.astype(str) if column.dtype == object else column
            digest.update(pd.util.hash_pandas_object(values, index=False).to_numpy().tobytes())
        return digest.hexdigest()

    def positions(self, items: object) -> Ints:
        return self.locate(items)

    def codes(self, column: str) -> Ints:
        """A number for each item's value in a column of `item_data`, or −1. Of tags, the first counts."""
        if not (others := [name for name in self.item_data if name != "id"]):
            raise InputError(f"The items have no column '{column}'. Add groups or a products file first.")
        require_choice("The items' column", column, list(map(str, others)))
        values = self.item_data[column]
        if values.dtype == object:
            values = values.map(lambda value: next(iter(value), None) if isinstance(value, tuple) else value)
        return pd.factorize(values)[0]

    def basket(self, row: int) -> list[str]:
        start, stop = self.matrix.indptr[row : row + 2]
        return [self.items[i] for i in self.matrix.indices[start:stop]]

    def row_name(self, row: int) -> str:
        """The row's id, or its number counted from 1."""
        return str(row + 1 if self.row_ids is None else self.row_ids[row])

    def keep(
        self,
        top: int | None = None,
        min_count: int | None = None,
        *,
        always: Iterable[object] = (),
        without: Iterable[object] = (),
    ) -> Table:
        """The `top` most frequent items, or those in at least `min_count` rows.

        Items in `always` stay on top of those, and items in `without` go first. Rows stay, and items keep
        their order. Of equally frequent items, the name that sorts first stays.
        """
        kept = np.ones(len(self.items), np.bool_)
        kept[self.positions(without)] = False
        if min_count is not None:
            require_whole("min_count", min_count, 0)
            kept &= self.counts >= min_count
        if top is not None:
            require_whole("top", top, 1)
            ranked = self.frequency_order
            kept[ranked[kept[ranked]][top:]] = False
        kept[self.positions(always)] = True
        if kept.all():
            return self
        return self.take_items(
            np.flatnonzero(kept), f"Kept {kept.sum():,} of {pluralise(len(kept), 'item')}."
        )

    def keep_rows(self, min_size: int = 0, max_size: int | None = None) -> Table:
        """The rows that hold from `min_size` to `max_size` items."""
        kept = (self.sizes >= min_size) & (self.sizes <= (np.inf if max_size is None else max_size))
        sizes = f"at least {min_size:,}" if max_size is None else f"{min_size:,} to {max_size:,}"
        return self._rows_whose(f"size is {sizes}", kept)

    def drop_empty_rows(self) -> Table:
        return self.keep_rows(min_size=1)

    def where(self, column: str, values: object) -> Table:
        """The rows with one of these values in a column of `row_data`. Values are compared as text."""
        require_choice("The rows' column", column, list(map(str, self.row_data)))
        several = values if isinstance(values, Iterable) and not isinstance(values, str) else [values]
        wanted = list(map(str, several))
        codes, distinct = pd.factorize(self.row_data[column])
        chosen = np.append(pd.Index(list(map(str, distinct))).isin(wanted), False)
        return self._rows_whose(f"{column} is {quote_some(wanted)}", chosen[codes])

    def during(self, start: Any = None, end: Any = None) -> Table:
        """The rows from `start` to `end`, both included. "2025-06" as an end takes in the whole of June."""
        if self.times is None:
            raise InputError("The rows have no time. Name its column when reading, as in time='date'.")
        rows = pd.Series(np.arange(self.row_count), pd.Index(self.times)).sort_index()
        bound = str if isinstance(rows.index, pd.DatetimeIndex) else float
        try:
            span = slice(*(None if value is None else bound(value) for value in (start, end)))
            kept = np.isin(np.arange(self.row_count), rows[rows.index.notna()].loc[span])
        except (TypeError, ValueError) as error:
            raise InputError(f"{start} to {end} is no period of times like {self.times.min()}.") from error
        first, last = "the start" if start is None else start, "the end" if end is None else end
        return self._rows_whose(f"time is from {first} to {last}", kept)

    def take_rows(self, rows: Ints, note: str | None = None) -> Table:
        """The rows at these positions, repeats allowed."""
        return self._changed(note, matrix=self.matrix[rows], row_data=self.row_data.iloc[rows])

    def take_items(self, positions: Ints, note: str | None = None) -> Table:
        """The items at these positions."""
        return self._with_items(self.matrix[:, positions], positions, note)

    def transpose(self) -> Table:
        """Rows become items and items rows. Row labels and item groups change places too."""
        names = [self.row_name(row) for row in range(self.row_count)]
        notes = [*self.notes, "Transposed: the rows are now the items."]
        item_data = self.row_data
        if len(set(names)) < len(names):
            names = [f"{name} (row {row + 1})" for row, name in enumerate(names)]
            notes.append("Row ids repeat, so each name carries its row number.")
            item_data = item_data.drop(columns="id")
        row_data = self.item_data.assign(id=self.items)
        if self.groups is not None:
            row_data["label"] = pd.Categorical(self.groups.main(self.items))
        levels = () if self.labels is None else ("label",)
        return Table(self.matrix.T.tocsr(), names, notes, row_data, item_data, levels)

    def merge(self, renames: Mapping[Any, Any]) -> Table:
        """Fold each item in `renames` into the item that it maps to, which takes any data that it lacks."""
        if not renames:
            return self
        target = np.arange(len(self.items))
        for old, new in renames.items():
            target[target == target[self.position(old)]] = target[self.position(new)]
        kept, numbers = np.unique(target, return_inverse=True)
        matrix = ones_matrix(self.matrix.indptr.copy(), numbers[self.matrix.indices], len(kept))
        pairs = [(self.items[old], self.items[target[old]]) for old in self.positions(renames)]
        note = "Merged " + ", ".join(f"'{old}' into '{new}'" for old, new in pairs[:3])
        note += f" and {len(pairs) - 3:,} more." if len(pairs) > 3 else "."
        filled = self.item_data.fillna(self.item_data.groupby(target).transform("first"))
        return replace(self, item_data=filled)._with_items(matrix, kept, note)

    def with_row_data(self, **columns: Iterable[object] | None) -> Table:
        """Adds columns about the rows. `row_ids`, `labels`, `customers` and `times` fill those roles."""
        roles = {"row_ids": "id", "labels": "label", "customers": "customer", "times": "time"}
        row_data = self.row_data.copy()
        for name, values in columns.items():
            if values is not None:
                column = pd.Series(values if hasattr(values, "dtype") else list(values))
                if len(column) != self.row_count:
                    what = "row " + name.removeprefix("row_")
                    raise InputError(
                        f"There are {len(column):,} {what} for {pluralise(self.row_count, 'row')}."
                    )
                row_data[roles.get(name, name)] = column.array
        return replace(self, row_data=row_data)

    def with_groups(self, groups: GroupsLike | None) -> Table:
        """Replaces the groups. Their keys are names or ids."""
        item_data = self.item_data.drop(columns=list(self.levels))
        if groups is None:
            return replace(self, item_data=item_data, levels=())
        groups = Groups.of(groups)
        # The reader keeps one letter case of a name, which need not be that of the groups.
        known = {key.casefold(): key for key in groups.labels} | {key: key for key in groups.labels}
        ways = zip(self.items, map(str, self.ids), map(str.casefold, self.items), strict=True)
        columns = groups.to_columns([next((known[k] for k in keys if k in known), "") for keys in ways])
        item_data[columns.columns] = columns
        return replace(self, item_data=item_data, levels=tuple(columns.columns))

    def with_item_data(
        self,
        source: Any,
        key: str | None = None,
        name: str | Sequence[str] | None = None,
        groups: str | Sequence[str] | None = None,
        **options: Any,
    ) -> Table:
        """Joins a products file or frame by id. Columns that are not named are guessed, with a note."""
        return icdcore.reading.join_item_data(self, source, key=key, name=name, groups=groups, **options)

    def _with_items(self, matrix: Sparse, positions: Ints, note: str | None) -> Table:
        items = [self.items[i] for i in positions]
        return self._changed(note, matrix=matrix, items=items, item_data=self.item_data.iloc[positions])

    def _rows_whose(self, what: str, kept: Flags) -> Table:
        note = f"Kept {kept.sum():,} of {pluralise(len(kept), 'row')}: those whose {what}."
        return self if kept.all() else self.take_rows(np.flatnonzero(kept), note)

    def _changed(self, note: str | None, **fields: Any) -> Table:
        return replace(self, notes=[*self.notes, note] if note else self.notes, **fields)

    def _headline(self) -> str:
        sizes = pluralise(self.row_count, "row"), pluralise(len(self.items), "item")
        return f"{sizes[0]}, {sizes[1]} and {pluralise(self.matrix.nnz, 'one')}"

    def _preview(self) -> pd.DataFrame:
        return self.item_data.set_axis(self.items).assign(rows=self.counts).nlargest(10, "rows")


def _lines(frame: pd.DataFrame, count: int, noun: str) -> pd.DataFrame:
    """A copy of `frame`, numbered from 0, which must have a line for each row or item."""
    if frame.columns.empty:
        return pd.DataFrame(index=pd.RangeIndex(count))
    if len(frame) != count:
        raise InputError(f"There are {len(frame):,} lines of {noun} data for {pluralise(count, noun)}.")
    return frame.reset_index(drop=True)


def _in_order_of(index: pd.Index[Any], values: Any) -> Any:
    """A Series about the same rows is matched by its index, as pandas would."""
    matched = isinstance(values, pd.Series) and values.index.is_unique and index.isin(values.index).all()
    return values.loc[index] if matched else values
