"""Python objects that need no guess: matrices, lists of baskets and one-hot frames."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from scipy import sparse

from icdcore.common.errors import InputError, quote_some
from icdcore.reading.formats.frames import column_names
from icdcore.reading.options import Options
from icdcore.reading.sources import is_file, is_frame
from icdcore.table import Table


def as_frame(source: Any) -> Any:
    """A Series, or an array of texts, as the DataFrame that it is. Anything else stays."""
    if isinstance(source, np.ndarray) and source.ndim == 2 and source.dtype.kind in "OUST":
        import pandas as pd

        return pd.DataFrame(source)
    if not is_frame(source) and hasattr(source, "to_frame"):
        return source.to_frame(name="items")
    return source


def direct_table(source: Any, options: Options) -> tuple[Table, str] | None:
    """The table and its layout, or None for a source that has to go through cells."""
    if is_frame(source):
        return _one_hot(source) if options in (Options(), Options(layout="binary")) else None
    if is_file(source):
        return None
    if isinstance(source, Table):
        table, layout = source, "binary"
    elif sparse.issparse(source) or (isinstance(source, np.ndarray) and source.dtype.kind != "O"):
        table, layout = Table.from_matrix(source), "binary"
    elif isinstance(source, Mapping):
        table, layout = Table.from_baskets(source.values(), row_ids=source), "baskets"
    elif isinstance(source, Iterable):
        table, layout = Table.from_baskets(source), "baskets"
    else:
        raise InputError(
            f"Cannot read a {type(source).__name__}. Give a path, a file, a DataFrame, a matrix or baskets."
        )
    if extra := [name for name, value in options.given().items() if (name, value) != ("layout", layout)]:
        raise InputError(f"{quote_some(extra)} applies only to files and DataFrames. Leave it out.")
    return table, layout


def _one_hot(frame: Any) -> tuple[Table, str] | None:
    """A frame of booleans, as mlxtend makes it. A sparse one is never made dense."""
    import pandas as pd

    names = column_names(frame)
    if 0 in frame.shape or len(set(names) - {""}) < len(names):
        return None
    types = set(frame.dtypes)
    if types == {np.dtype(bool)}:
        matrix = frame.to_numpy()
    elif all(isinstance(kind, pd.SparseDtype) and kind.fill_value == 0 for kind in types):
        matrix = frame.sparse.to_coo()
    else:
        return None
    ids = None if frame.index.equals(pd.RangeIndex(len(frame))) else map(str, frame.index)
    return Table.from_matrix(matrix, names, row_ids=ids), "binary"
