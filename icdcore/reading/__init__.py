"""File -> cells -> layout -> Table."""

from __future__ import annotations

import csv
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack

from icdcore.errors import InputError
from icdcore.groups import Groups
from icdcore.progress import Progress
from icdcore.reading.options import LAYOUTS, Options, OptionValues
from icdcore.table import Table

__all__ = ["LAYOUTS", "Options", "Reading", "Upload", "inspect", "read", "read_groups"]


@dataclass(frozen=True)
class Upload:
    name: str
    data: bytes


@dataclass(frozen=True)
class Alternative:
    label: str
    options: Options


@dataclass(frozen=True)
class Reading:
    table: Table
    layout: str
    sentence: str
    options: Options
    alternatives: list[Alternative]
    columns: list[str]
    sheets: list[str]
    raw_lines: list[str]


def inspect(source: Any, *, progress: Progress | None = None, **options: Unpack[OptionValues]) -> Reading:
    settled = Options.of(options)
    data = source.data if isinstance(source, Upload) else source
    lines = (data if isinstance(data, bytes) else Path(data).read_bytes()).decode().splitlines()
    if not lines:
        raise InputError("The file is empty.")
    rows = list(csv.reader(lines, delimiter="," if any("," in line for line in lines[:99]) else " "))
    if len(rows) > 1 and all(cell in ("0", "1") for row in rows[1:] for cell in row):
        layout, table = "binary", Table.from_matrix([[int(c) for c in row] for row in rows[1:]], rows[0])
    else:
        layout, table = "baskets", Table.from_baskets([c.strip() for c in row if c.strip()] for row in rows)
    return Reading(table, layout, LAYOUTS[layout], settled, [], [], [], lines[:12])


def read(source: Any, *, progress: Progress | None = None, **options: Unpack[OptionValues]) -> Table:
    return inspect(source, progress=progress, **options).table


def read_groups(source: Any) -> Groups:
    rows = list(csv.reader(Path(source).read_text().splitlines()))
    return Groups({row[0]: tuple(row[1:]) for row in rows[1:]})
