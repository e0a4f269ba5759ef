"""What a layout builds, and the table that it becomes."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from icdcore.common.arrays import Ints, Sparse
from icdcore.common.errors import pluralise, quote_some
from icdcore.common.ones import ones_matrix
from icdcore.reading.cells import Column
from icdcore.reading.layouts.spellings import merge_spellings
from icdcore.reading.naming import readable_names
from icdcore.reading.options import Options
from icdcore.reading.sample import Sample
from icdcore.reading.typed import as_ids, as_labels, as_times, as_values, free_name
from icdcore.table import Table


@dataclass
class Result:
    """`rows` are columns with a cell for each row, and `about` with one for each item.

    `used` are the columns that made the items. `row_ids` and `variables` are for layouts that make their own.
    """

    matrix: Sparse
    items: list[str]
    sentence: str
    used: Collection[str | None] = ()
    rows: dict[str, Column] = field(default_factory=dict)
    about: dict[str, Column] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    row_ids: Column | None = None
    variables: list[str] | None = None

    def note_repeats(self, mentions: int) -> None:
        if (repeats := mentions - self.matrix.nnz) > 0:
            self.notes.append(f"An item counts once in a basket: merged {pluralise(repeats, 'repeat')}.")

    def table(self, sample: Sample, options: Options) -> Table:
        matrix, ids, kept, notes = merge_spellings(self.matrix, self.items, options)
        about = {name: column.take(kept) for name, column in self.about.items()}
        item_data = as_ids(ids).to_frame("id")
        if self.variables:
            item_data["variable"] = np.array(self.variables)[kept]
        groups = sorted(options.group or (), key=lambda name: len(np.unique(about[name].codes)))
        for name, column in about.items():
            if name != options.name:
                item_data[free_name(name)] = _values(column, as_labels if name in groups else as_values)
        if options.name:
            ids = readable_names(ids, _values(about[options.name], as_labels).to_numpy(na_value=None))
            notes.append(f"Named each item by its most frequent '{options.name}'.")
        notes = [*self.notes, *notes, *self._column_notes(sample, options)]
        return Table(matrix, ids, notes, self._row_data(options), item_data, tuple(map(free_name, groups)))

    def _row_data(self, options: Options) -> pd.DataFrame:
        roles: dict[str, tuple[str | None, Callable[[Any], Any]]] = {
            "id": (options.id, lambda words: pd.array(words, "str")),
            "customer": (options.customer, as_values),
            "time": (options.time, lambda words: as_times(words, bool(options.day_first))),
            "label": (options.label, lambda words: pd.Categorical(as_labels(words))),
        }
        data = {"id": _values(self.row_ids, roles["id"][1])} if self.row_ids else {}
        data |= {role: _values(self.rows[name], kind) for role, (name, kind) in roles.items() if name}
        taken = {name for name, _ in roles.values()}
        others = {n: c for n, c in self.rows.items() if n not in taken and n not in self.used}
        return pd.DataFrame(
            data | {free_name(n): _values(c, as_values) for n, c in others.items()}, copy=False
        )

    def _column_notes(self, sample: Sample, options: Options) -> list[str]:
        roles = {
            "names": options.id,
            "labels": options.label,
            "customers": options.customer,
            "times": options.time,
        }
        notes = [f"Took the rows' {what} from '{name}'." for what, name in roles.items() if name]
        known = {
            *self.used,
            options.id,
            options.label,
            options.customer,
            options.name,
            *(options.group or ()),
        }
        known |= {options.time} if options.layout != "baskets" else set()
        rest = [n for n in sample.names if n not in known and (sample.typed(n) or sample.profiles[n].filled)]
        fates = {
            "Left out of the items, and kept as data about the rows": [n for n in rest if n in self.rows],
            "Kept as data about the items": [name for name in rest if name in self.about],
            "Left out": [name for name in rest if name not in self.rows and name not in self.about],
        }
        for fate, names in fates.items():
            shown = quote_some(name if len(name) < 60 else f"{name[:28]}…{name[-28:]}" for name in names)
            notes += [f"{fate}: {shown}."] * bool(names)
        return notes


def _values(column: Column, kind: Callable[[Any], Any]) -> Any:
    return kind(column.words).take(column.dense().astype(np.intp))


def pairs_matrix(rows: Ints, items: Ints, row_count: int, item_count: int) -> Sparse:
    """A one for each (row, item) pair."""
    if (rows[1:] >= rows[:-1]).all():
        return ones_matrix(
            np.searchsorted(rows, np.arange(row_count + 1)), items.astype(np.int32), item_count
        )
    pairs = sparse.coo_array((np.ones(len(rows), np.bool_), (rows, items)), shape=(row_count, item_count))
    matrix = pairs.tocsr()
    return ones_matrix(matrix.indptr, matrix.indices, item_count)
