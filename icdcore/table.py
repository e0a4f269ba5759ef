"""The one form that all input takes: a sparse 0/1 matrix with names."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from icdcore.common.arrays import Flags, Ints
from icdcore.common.errors import InputError, pluralise, quote_some, require_whole
from icdcore.common.names import is_missing, locate, require_distinct
from icdcore.groups import Groups

if TYPE_CHECKING:
    import pandas as pd

GroupsLike = Groups | Mapping[str, str | Sequence[str]]


def ones_matrix(indptr: Ints, indices: Ints, item_count: int) -> sparse.csr_array[Any, Any]:
    """A 0/1 CSR matrix from each row's item numbers, in any order. Repeats in a row count once.

    The index arrays are taken over, and may be sorted in place.
    """
    index_type = np.int32 if len(indices) < 2**31 else np.int64
    parts = np.ones(len(indices), np.bool_), np.asarray(indices, index_type), np.asarray(indptr, index_type)
    matrix: sparse.csr_array[Any, Any] = sparse.csr_array(parts, shape=(len(indptr) - 1, item_count))
    matrix.sum_duplicates()
    # A narrower type would overflow in a user's `matrix.T @ matrix`.
    matrix.data = matrix.data.astype(np.int32)
    return matrix


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Rows by items. Every item is in at least one row; a row may be empty.

    Build one with `icdcore.read` or a `from_` method. Methods return a new table.
    """

    matrix: sparse.csr_array[Any, Any]
    items: list[str]
    notes: list[str] = field(default_factory=list)
    row_ids: pd.Index[Any] | None = None
    labels: pd.Categorical | None = None
    groups: Groups | None = None

    def __post_init__(self) -> None:
        rows, columns = self.matrix.shape
        if len(self.items) != columns:
            raise InputError(f"There are {len(self.items):,} item names for {pluralise(columns, 'column')}.")
        for name, values in (("row ids", self.row_ids), ("row labels", self.labels)):
            if values is not None and len(values) != rows:
                raise InputError(f"There are {len(values):,} {name} for {pluralise(rows, 'row')}.")
        require_distinct(self.items)
        used = self.counts > 0
        if not used.all():
            unused = [self.items[i] for i in np.flatnonzero(~used)]
            note = f"Left out {pluralise(len(unused), 'item')} that no row holds: {quote_some(unused)}."
            vars(self).update(self._columns(used), notes=[*self.notes, note], counts=self.counts[used])

    @classmethod
    def from_baskets(cls, baskets: Iterable[Iterable[object]], **extras: Any) -> Table:
        """One collection of item names a row. `extras` are `row_ids`, `labels` and `groups`."""
        positions: dict[str, int] = {}
        indices: list[int] = []
        indptr = [0]
        blanks = 0
        for basket in baskets:
            if isinstance(basket, str | bytes) or not isinstance(basket, Iterable):
                raise InputError(f"Basket {len(indptr):,} is {basket!r}. Give a list of items for each.")
            for item in sorted(basket, key=str) if isinstance(basket, set | frozenset) else basket:
                if not is_missing(item):
                    name = str(item)
                    if name.strip():
                        indices.append(positions.setdefault(name, len(positions)))
                        continue
                blanks += 1
            indptr.append(len(indices))
        matrix = ones_matrix(np.array(indptr), np.array(indices, np.int64), len(positions))
        notes = [f"Left out {pluralise(blanks, 'blank or missing name')}."] if blanks else []
        return cls(matrix, list(positions), notes)._with(**extras)

    @classmethod
    def from_matrix(cls, matrix: Any, items: Iterable[object] | None = None, **extras: Any) -> Table:
        """A sparse or dense matrix of rows by items, holding 0/1, booleans or counts."""
        try:
            values = sparse.csr_array(_numbers(matrix), copy=True)
        except (TypeError, ValueError) as error:
            raise InputError("The matrix must be rows by items and hold only numbers.") from error
        if values.ndim != 2:
            raise InputError("The matrix must have two dimensions: rows by items.")
        if items is None:
            items = getattr(matrix, "columns", range(values.shape[1]))
        values.sum_duplicates()
        values.eliminate_zeros()
        bad = np.flatnonzero(~(values.data > 0))
        if len(bad):
            row = np.searchsorted(values.indptr, bad[0], side="right") - 1
            raise InputError(
                f"matrix[{row}, {values.indices[bad[0]]}] is {values.data[bad[0]]}. "
                "Use 0 for absent, and 1 or a count for present."
            )
        other = int(np.count_nonzero(values.data != 1))
        notes = [f"Counted {pluralise(other, 'positive value')} other than 1 as present."] if other else []
        ones = ones_matrix(values.indptr, values.indices, values.shape[1])
        return cls(ones, [str(item) for item in items], notes)._with(**extras)

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, **options: Any) -> Table:
        """A DataFrame in any layout. The options are those of `icdcore.read`."""
        from icdcore.reading import read

        return read(frame, **options)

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
    def label_names(self) -> list[str]:
        """The labels that some row has, the most frequent first."""
        if self.labels is None:
            return []
        counts = self.labels.value_counts().sort_values(ascending=False, kind="stable")
        return [str(label) for label in counts.index[counts > 0]]

    @cached_property
    def digest(self) -> str:
        """A fingerprint of every cell, name, label and group: the key for caches."""
        digest = hashlib.sha256(repr((self.matrix.shape, self.items, self.groups)).encode())
        digest.update(np.ascontiguousarray(self.matrix.indptr).data)
        digest.update(np.ascontiguousarray(self.matrix.indices).data)
        for name, values in ((b"ids", self.row_ids), (b"labels", self.labels)):
            if values is not None:
                import pandas as pd

                digest.update(name + pd.util.hash_pandas_object(pd.Index(values)).to_numpy().tobytes())
        return digest.hexdigest()

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name: position for position, name in enumerate(self.items)}

    def position(self, item: object) -> int:
        return locate(self._positions, item)

    def positions(self, items: Iterable[object] | str) -> Ints:
        return np.array([self.position(item) for item in ([items] if isinstance(items, str) else items)], int)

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
        always: Iterable[str] = (),
        without: Iterable[str] = (),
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
            if top < kept.sum():
                ranked = np.lexsort((np.array(self.items, dtype=np.dtypes.StringDType()), -self.counts))
                kept[ranked[kept[ranked]][top:]] = False
        kept[self.positions(always)] = True
        if kept.all():
            return self
        note = f"Kept {kept.sum():,} of {pluralise(len(kept), 'item')}."
        return replace(self, **self._columns(kept), notes=[*self.notes, note])

    def keep_rows(self, min_size: int = 0, max_size: int | None = None) -> Table:
        """The rows that hold from `min_size` to `max_size` items."""
        kept = (self.sizes >= min_size) & (self.sizes <= (np.inf if max_size is None else max_size))
        if kept.all():
            return self
        sizes = f"at least {min_size:,}" if max_size is None else f"{min_size:,} to {max_size:,}"
        note = f"Kept {kept.sum():,} of {pluralise(len(kept), 'row')}: those whose size is {sizes}."
        return self.take_rows(np.flatnonzero(kept), note)

    def drop_empty_rows(self) -> Table:
        return self.keep_rows(min_size=1)

    def take_rows(self, rows: Ints, note: str | None = None) -> Table:
        """The rows at these positions, repeats allowed."""
        return replace(
            self,
            matrix=self.matrix[rows],
            notes=[*self.notes, note] if note else self.notes,
            row_ids=None if self.row_ids is None else self.row_ids[rows],
            labels=None if self.labels is None else self.labels[rows],
        )

    def transpose(self) -> Table:
        """Rows become items and items rows. Row labels and item groups change places too."""
        import pandas as pd

        names = [self.row_name(row) for row in range(self.row_count)]
        notes = [*self.notes, "Transposed: the rows are now the items."]
        if len(set(names)) < len(names):
            names = [f"{name} (row {row + 1})" for row, name in enumerate(names)]
            notes.append("Row ids repeat, so each name carries its row number.")
        groups = None
        if self.labels is not None:
            labelled = zip(names, self.labels, strict=True)
            groups = Groups.of(dict(labelled))
        labels = None if self.groups is None else pd.Categorical(self.groups.main(self.items))
        return Table(self.matrix.T.tocsr(), names, notes, pd.Index(self.items), labels, groups)

    def merge(self, renames: Mapping[str, str]) -> Table:
        """Fold each item in `renames` into the item that it maps to."""
        if not renames:
            return self
        target = np.arange(len(self.items))
        for old, new in renames.items():
            target[target == target[self.position(old)]] = target[self.position(new)]
        kept, numbers = np.unique(target, return_inverse=True)
        matrix = ones_matrix(self.matrix.indptr.copy(), numbers[self.matrix.indices], len(kept))
        notes = [*self.notes, *(f"Merged '{old}' into '{new}'." for old, new in renames.items())]
        return replace(self, matrix=matrix, items=[self.items[i] for i in kept], notes=notes)

    def with_groups(self, groups: GroupsLike | None) -> Table:
        return replace(self, groups=None if groups is None else Groups.of(groups))

    def _with(
        self, row_ids: Iterable[object] | None = None, labels: Any = None, groups: GroupsLike | None = None
    ) -> Table:
        table = self if groups is None else self.with_groups(groups)
        if row_ids is None and labels is None:
            return table
        import pandas as pd

        return replace(
            table,
            row_ids=None if row_ids is None else pd.Index(list(row_ids)),
            labels=None if labels is None else pd.Categorical(labels),
        )

    def _columns(self, kept: Flags) -> dict[str, Any]:
        positions = np.flatnonzero(kept)
        return {"matrix": self.matrix[:, positions], "items": [self.items[i] for i in positions]}

    def __repr__(self) -> str:
        sizes = pluralise(self.row_count, "row"), pluralise(len(self.items), "item")
        return f"<Table of {sizes[0]}, {sizes[1]} and {pluralise(self.matrix.nnz, 'one')}>"


def _numbers(matrix: Any) -> Any:
    if sparse.issparse(matrix):
        return matrix
    values = np.asarray(matrix)
    return values if values.dtype.kind in "biu" else values.astype(float, copy=False)
