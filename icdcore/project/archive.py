"""Arrays and frames as NumPy files in a zip. Nothing is run, and nothing grows past its stated size."""

from __future__ import annotations

import json
import zipfile
from datetime import timedelta, timezone
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pyarrow as pa

from icdcore.common.names import is_missing

Entry = dict[str, Any]  # What the manifest says of a column.
_NULLABLE = {"b": pd.arrays.BooleanArray, "f": pd.arrays.FloatingArray}
LARGEST_JSON = 2**28


class Writer:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive

    def array(self, values: Any) -> str:
        """Stores the array, and gives the name of its file."""
        name = f"arrays/{len(self.archive.namelist())}.npy"
        with self.archive.open(name, "w", force_zip64=True) as out:
            np.save(out, values, allow_pickle=False)
        return name

    def json(self, value: Any, name: str = "") -> str:
        name = name or f"arrays/{len(self.archive.namelist())}.json"
        with self.archive.open(name, "w", force_zip64=True) as out:
            out.write(json.dumps(value, default=_plain).encode())
        return name

    def frame(self, frame: pd.DataFrame) -> list[Entry]:
        return [{"name": name} | self.column(column) for name, column in frame.items()]

    def column(self, column: pd.Series[Any]) -> Entry:
        dtype = column.dtype
        if isinstance(dtype, np.dtype) and dtype.kind != "O":
            return {"kind": "plain", "values": self.array(column.to_numpy())}
        if isinstance(dtype, pd.CategoricalDtype):
            codes, choices = self.array(column.cat.codes.to_numpy()), self.column(pd.Series(dtype.categories))
            return {"kind": "category", "codes": codes, "categories": choices, "ordered": bool(dtype.ordered)}
        if isinstance(dtype, pd.DatetimeTZDtype):
            offset = dtype.tz.utcoffset(None)
            zone = str(dtype.tz) if offset is None else offset.total_seconds()
            return {
                "kind": "zoned",
                "values": self.array(column.dt.tz_convert(None).to_numpy()),
                "zone": zone,
            }
        if isinstance(dtype, pd.StringDtype):
            texts = pa.array(column.fillna("").to_numpy(object), pa.large_string())
            _, ends, letters = texts.buffers()
            parts = {
                "ends": np.frombuffer(ends, "<i8")[: len(texts) + 1],
                "letters": np.frombuffer(letters, "u1"),
            }
            return {"kind": "text"} | self._with_gaps(column, **parts)
        if dtype.kind in "biuf":
            return {"kind": "nullable"} | self._with_gaps(
                column, values=column.to_numpy(dtype.type, na_value=0)
            )
        return {"kind": "objects", "values": self.json([None if is_missing(v) else v for v in column])}

    def _with_gaps(self, column: pd.Series[Any], **arrays: Any) -> Entry:
        return {name: self.array(a) for name, a in (arrays | {"missing": column.isna().to_numpy()}).items()}


class Reader:
    """Gives each file once, so that a manifest cannot multiply one."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive
        self._unread = {info.filename: info for info in archive.infolist()}

    def array(self, name: str) -> Any:
        with self.archive.open(self._unread.pop(name)) as file:
            values = np.lib.format.read_array(file, allow_pickle=False)
            if file.read(1) or values.dtype.kind not in "biufmM":  # Reading to the end checks the checksum.
                raise ValueError(f"{name} is no array of numbers")
        return values

    def json(self, name: str) -> Any:
        info = self._unread.pop(name)
        if info.file_size > LARGEST_JSON:
            raise ValueError(f"{name} is too long")
        with self.archive.open(info) as file:
            return json.loads(file.read(info.file_size))

    def frame(self, entries: list[Entry]) -> pd.DataFrame:
        columns = {_hashable(entry["name"]): self.column(entry) for entry in entries}
        if len({len(column) for column in columns.values()}) > 1:
            raise ValueError("columns differ in length")
        return pd.DataFrame(columns)

    def column(self, entry: Entry) -> pd.Series[Any]:
        match entry["kind"]:
            case "plain":
                return pd.Series(self.array(entry["values"]))
            case "category":
                choices = pd.CategoricalDtype(pd.Index(self.column(entry["categories"])), entry["ordered"])
                return pd.Series(pd.Categorical.from_codes(self.array(entry["codes"]), dtype=choices))
            case "zoned":
                # Never pandas's own parsing of a zone, which takes a path.
                zone = entry["zone"]
                place = ZoneInfo(zone) if isinstance(zone, str) else timezone(timedelta(seconds=zone))
                return pd.Series(self.array(entry["values"])).dt.tz_localize("UTC").dt.tz_convert(place)
            case "text":
                ends, letters = (pa.py_buffer(self.array(entry[part])) for part in ("ends", "letters"))
                texts = pa.LargeStringArray.from_buffers(ends.size // 8 - 1, ends, letters)
                texts.validate(full=True)
                return pd.Series(texts, dtype="str").mask(self.array(entry["missing"]))
            case "nullable":
                values = self.array(entry["values"])
                kind: Any = _NULLABLE.get(values.dtype.kind, pd.arrays.IntegerArray)
                return pd.Series(kind(values, self.array(entry["missing"])))
            case "objects":
                return pd.Series([_hashable(value) for value in self.json(entry["values"])], dtype=object)
        raise ValueError("a column is of no known kind")


def _plain(value: Any) -> Any:
    """What JSON lacks, such as a date among other values, is kept as text."""
    return value.item() if isinstance(value, np.number | np.bool_) else str(value)


def _hashable(value: Any) -> Any:
    if isinstance(value, dict):
        return str(value)
    return tuple(map(_hashable, value)) if isinstance(value, list) else value
