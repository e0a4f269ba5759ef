"""Data frames as cells, and the files that hold one: Parquet and Arrow."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from icdcore.reading.cell_lists import JOINER
from icdcore.reading.cells import Cells, Column, Grid, no_rows, tidy
from icdcore.reading.formats.file import File
from icdcore.reading.formats.lines import is_footer
from icdcore.reading.formats.tokens import arrow_file
from icdcore.reading.sources import require_unpacked_size, unpacking


def held(amounts: Mapping[Any, Any]) -> list[Any]:
    """The keys of a mapping, but for those that it counts as 0 or less."""
    return [key for key, n in amounts.items() if not isinstance(n, int | float | np.number) or n > 0]


def cell_text(value: Any) -> str:
    """A typed value as its owner would have written it: 7 and not 7.0, a date without midnight."""
    if isinstance(value, float | np.floating):
        return "" if value != value else str(value).removesuffix(".0")
    if isinstance(value, list | tuple | set | frozenset | np.ndarray | dict):
        parts = [JOINER + cell_text(part) for part in (held(value) if isinstance(value, dict) else value)]
        return "".join(sorted(parts) if isinstance(value, set | frozenset) else parts)
    if isinstance(value, bytes):
        text = value.decode(errors="surrogateescape")
        return text if text.isprintable() else value.hex()
    text = "" if value is None or value is pd.NA else str(value)
    return text.removesuffix(" 00:00:00") if hasattr(value, "hour") else text.strip(" \t\r\n")


def column_names(frame: pd.DataFrame) -> list[str]:
    return [cell_text(name[-1] if isinstance(name, tuple) else name) for name in frame.columns]


def from_arrow(table: Any) -> pd.DataFrame:
    frame: pd.DataFrame = table.to_pandas(integer_object_nulls=True, maps_as_pydicts="lossy")
    return frame


def arrow_cells(file: File) -> Cells | None:
    if not file.stream.starts_with((b"PAR1", b"ARROW1")):
        return None
    from pyarrow import parquet

    with unpacking("Parquet or Arrow file"):
        data = arrow_file(b"".join(file.stream.chunks(2**24)))
        if file.stream.starts_with(b"PAR1"):
            opened = parquet.ParquetFile(data)
            about = opened.metadata
            size = sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups))
            # Runs of equal values are stored in a few bytes, so the cells are counted too.
            require_unpacked_size(max(size, about.num_rows * about.num_columns))
        table = opened.read() if file.stream.starts_with(b"PAR1") else pa.ipc.open_file(data).read_all()
        table.validate(full=True)
        frame = from_arrow(table)
    return frame_cells(frame)


def frame_cells(frame: pd.DataFrame) -> Grid:
    """An index that says more than the row number becomes the first column."""
    if 0 in frame.shape:
        raise no_rows()
    named: list[tuple[str, Any]] = list(
        zip(column_names(frame), (values for _, values in frame.items()), strict=True)
    )
    index = frame.index
    if any(index.names) or not index.equals(pd.RangeIndex(len(frame))):
        named[:0] = [(cell_text(name), index.get_level_values(n)) for n, name in enumerate(index.names)]
    named = [pair for name, values in named for pair in _flat(name, values.array)]

    def grid(length: int) -> Grid:
        return Grid(
            [name for name, _ in named], length, lambda p, rows: _column(named[p][1][: rows or length])
        )

    cells, last = grid(len(frame)), [cell_text(values[-1]) for _, values in named]
    if len(frame) > 1 and is_footer(last, cells.sample):
        cells = grid(len(frame) - 1)
        cells.notes.append(f"Skipped the last row, which holds totals: '{' '.join(last)[:60]}'.")
    return cells


def _flat(name: str, values: Any) -> list[tuple[str, Any]]:
    """A column of records, or of lists of records, gives a column a field. A mapping to amounts is a list."""
    cells = values[:1000] if values.dtype.name == "object" or isinstance(values.dtype, pd.ArrowDtype) else []
    parts = (part for cell in cells for part in (cell if isinstance(cell, list | np.ndarray) else [cell]))
    records = [part for part in parts if isinstance(part, dict)]
    amounts = all(isinstance(value, int | float | None) for record in records for value in record.values())
    if not records or (amounts and any(isinstance(cell, dict) for cell in cells)):
        return [(name, values)]
    fields = dict.fromkeys(field for record in records for field in record)

    def part(cell: Any, field: str) -> Any:
        if isinstance(cell, list | np.ndarray):
            return [part(record, field) for record in cell]
        return cell.get(field) if isinstance(cell, dict) else None

    columns = ((f"{name}.{f}", pd.Series([part(cell, f) for cell in values], dtype=object)) for f in fields)
    return [pair for title, column in columns for pair in _flat(title, column.array)]


def _column(values: Any) -> Column:
    if isinstance(values.dtype, pd.SparseDtype):
        stored = _column(pd.array(np.concatenate([[values.fill_value], values.sp_values])))
        return Column(stored.words, stored.codes[1:], len(values), values.sp_index.to_int_index().indices)
    try:
        codes, distinct = pd.factorize(values)
    except TypeError, pa.ArrowNotImplementedError:  # Lists have no hash.
        codes, distinct = pd.factorize(np.array(list(map(cell_text, values)), object))
    plain = distinct.dtype.kind in "iu" or isinstance(distinct.dtype, pd.StringDtype)
    texts = pa.array(distinct if plain else list(map(cell_text, distinct.tolist()))).cast(pa.string())
    words = tidy(pa.chunked_array([*getattr(texts, "chunks", [texts]), [""]]).combine_chunks(), keep=JOINER)
    return Column.joined([Column.of(words, np.where(codes < 0, len(distinct), codes))])
