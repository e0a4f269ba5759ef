"""JSON, JSON Lines, and Python's own spelling of a list of lists."""

import ast
import json
import re
import warnings
from collections.abc import Mapping
from typing import Any

import pandas as pd

from icdcore.common.errors import InputError
from icdcore.reading.cells import Cells
from icdcore.reading.formats.file import File
from icdcore.reading.formats.frames import frame_cells
from icdcore.reading.sources import unpacking

_START = re.compile(rb'\s*(?:\w+\s*=\s*)?(?=\[\s*\[\s*["\'\d\]]|(\[?\s*\{\s*"[^"\n]*"\s*:))')


def cells(file: File) -> Cells | None:
    if file.options.separator or not (start := _START.match(file.text.first)):
        return None
    text = file.text.take_all()[start.end() :].strip()
    with unpacking("JSON file" if start[1] else "list"), warnings.catch_warnings(action="ignore"):
        if not start[1] and "'" in text[:1000] and len(text) < 2**24:
            data = ast.literal_eval(text)
        elif re.match(r"\{.*\}\s*\n\{", text):
            data = [json.loads(line) for line in text.split("\n") if line.strip()]
        else:
            data = json.loads(text)
        frame = _as_frame(data)
    return frame_cells(frame)


def _as_frame(data: Any) -> pd.DataFrame:
    if isinstance(data, list | tuple):
        are_records = all(isinstance(part, Mapping) for part in data)
        return pd.DataFrame(data, dtype=object) if are_records else pd.Series(data, name="items").to_frame()
    if {"columns", "data"} <= data.keys():
        return pd.DataFrame(data["data"], columns=data["columns"])
    parts = list(data.values())
    # An export wraps its records, beside a count or a date.
    tables = [part for part in parts if isinstance(part, list) and part and isinstance(part[0], Mapping)]
    if tables and (len(tables) < len(parts) or len(parts) == 1):
        return _as_frame(max(tables, key=len))
    if all(isinstance(part, Mapping) and "0" in part for part in parts):  # As pandas writes its columns.
        return pd.DataFrame(data).reset_index(drop=True)
    if not all(isinstance(part, list | Mapping) for part in parts):
        raise InputError("This JSON holds no list of records or of baskets.")
    return pd.DataFrame({"id": list(data), "items": parts})
