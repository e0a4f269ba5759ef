"""DataFrames as cells."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from icdcore.reading.cell_lists import JOINER
from icdcore.reading.cells import Column, Grid, no_rows, tidy
from icdcore.reading.totals import is_total_line

if TYPE_CHECKING:
    import pandas as pd

_LISTS = (list, tuple, set, frozenset, np.ndarray)


def cell_text(value: Any) -> str:
    """A typed value as its owner would have written it: 7 and not 7.0, a date without midnight."""
    if isinstance(value, float | np.floating):
        return "" if value != value else str(value).removesuffix(".0")
    if isinstance(value, _LISTS):
        parts = map(cell_text, value)
        return "".join(
            JOINER + part for part in (sorted(parts) if isinstance(value, set | frozenset) else parts)
        )
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    text = "" if value is None else str(value)
    return text.removesuffix(" 00:00:00") if hasattr(value, "hour") else text.strip(" \t\r\n")


def column_names(frame: pd.DataFrame) -> list[str]:
    return [cell_text(name[-1] if isinstance(name, tuple) else name) for name in frame.columns]


def frame_cells(frame: pd.DataFrame) -> Grid:
    """An index that says more than the row number becomes the first column."""
    import pandas as pd

    if 0 in frame.shape:
        raise no_rows()
    names = column_names(frame)
    series: list[Any] = [values for _, values in frame.items()]
    index = frame.index
    if any(index.names) or not index.equals(pd.RangeIndex(len(frame))):
        names[:0] = [cell_text(name) for name in index.names]
        series[:0] = [index.get_level_values(level) for level in range(index.nlevels)]
    last = ",".join(cell_text(values.array[-1]) for values in series)
    has_totals = len(frame) > 1 and is_total_line(last, names)
    length = len(frame) - has_totals
    grid = Grid(names, length, lambda position, rows: _column(series[position].array[: rows or length]))
    if has_totals:
        grid.notes.append(f"Skipped the last row, which holds totals: '{last[:60]}'.")
    return grid


def _column(values: Any) -> Column:
    import pandas as pd

    if isinstance(values.dtype, pd.SparseDtype):
        stored = _column(pd.array(np.concatenate([[values.fill_value], values.sp_values])))
        return Column(stored.words, stored.codes[1:], len(values), values.sp_index.to_int_index().indices)
    try:
        codes, distinct = pd.factorize(values)
    except (TypeError, pa.ArrowNotImplementedError):  # Lists have no hash.
        texts = ["" if value is pd.NA else cell_text(value) for value in values]
        codes, distinct = pd.factorize(np.array(texts, object))
    words = tidy(pa.array([*map(cell_text, distinct.tolist()), ""], pa.string()), keep=JOINER)
    return Column.joined([Column.of(words, np.where(codes < 0, len(distinct), codes))])
