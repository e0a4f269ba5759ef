"""Python objects: any library's frames, records, matrices and lists of baskets."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from icdcore.common.errors import InputError, quote_some
from icdcore.reading.formats.frames import column_names, from_arrow, held
from icdcore.reading.layouts.spellings import merge_spellings
from icdcore.reading.options import Options
from icdcore.reading.sources import is_file, is_frame
from icdcore.table import Table


def as_frame(source: Any) -> Any:
    """Whatever is a table under another name, as a pandas frame. Anything else stays."""
    if is_file(source) or is_frame(source) or isinstance(source, Table | Mapping) or sparse.issparse(source):
        return source
    if isinstance(source, np.ndarray):
        is_table = source.dtype.names or (source.ndim == 2 and source.dtype.kind in "OUST")
        return pd.DataFrame(source) if is_table else source
    if isinstance(source, pd.Series):
        return source.to_frame(name="items")
    import narwhals

    other = narwhals.from_native(source, pass_through=True, allow_series=True)
    other = other.collect() if isinstance(other, narwhals.LazyFrame) else other
    other = other.alias("items").to_frame() if isinstance(other, narwhals.Series) else other
    if isinstance(other, narwhals.DataFrame) or hasattr(other, "__arrow_c_stream__"):
        return from_arrow(other.to_arrow() if isinstance(other, narwhals.DataFrame) else pa.table(other))
    rows = list(source) if isinstance(source, Iterable) else source
    if isinstance(rows, list) and rows and all(isinstance(row, Mapping) for row in rows):
        # Mappings from items to amounts are baskets. Records have the same fields throughout, or text.
        amounts = all(isinstance(n, int | float) for n in chain.from_iterable(row.values() for row in rows))
        if not amounts or all(row.keys() == rows[0].keys() for row in rows):
            return pd.DataFrame(rows, dtype=object)
    return rows


def direct_table(source: Any, options: Options) -> tuple[Table, str] | None:
    """The table and its layout, or None for a source that has to go through cells."""
    given = replace(options, keep_case=None)
    if is_file(source) or (
        is_frame(source) and (given not in (Options(), Options(layout="binary")) or not _is_one_hot(source))
    ):
        return None
    if isinstance(source, Table):
        table, layout = source, "binary"
    elif is_frame(source):
        matrix = source.sparse.to_coo() if hasattr(source, "sparse") else source.to_numpy()
        ids = None if source.index.equals(pd.RangeIndex(len(source))) else map(str, source.index)
        table, layout = Table.from_matrix(matrix, column_names(source), row_ids=ids), "binary"
    elif sparse.issparse(source) or (isinstance(source, np.ndarray) and source.dtype.kind != "O"):
        table, layout = Table.from_matrix(source), "binary"
    elif isinstance(source, Iterable):
        named = source if isinstance(source, Mapping) else None
        baskets = (held(b) if isinstance(b, Mapping) else b for b in (named.values() if named else source))
        table, layout = Table.from_baskets(baskets, row_ids=named), "baskets"
    else:
        kind = type(source).__name__
        raise InputError(f"Cannot read a {kind}. Give a path, a file, a DataFrame, a matrix or baskets.")
    if extra := [name for name, value in given.given().items() if (name, value) != ("layout", layout)]:
        raise InputError(f"{quote_some(extra)} applies only to files and DataFrames. Leave it out.")
    matrix, names, kept, notes = merge_spellings(table.matrix, table.items, options)
    if notes and table is not source:
        table = Table(matrix, names, table.notes + notes, table.row_data, table.item_data.iloc[kept])
    return table, layout


def _is_one_hot(frame: pd.DataFrame) -> bool:
    """Booleans, as mlxtend makes them. A sparse frame is never made dense."""
    types = set(frame.dtypes)
    is_sparse = all(isinstance(kind, pd.SparseDtype) and kind.fill_value == 0 for kind in types)
    named = 0 not in frame.shape and len(set(column_names(frame)) - {""}) == frame.shape[1]
    return named and (is_sparse or types == {np.dtype(bool)})
