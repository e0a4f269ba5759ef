"""A frame as an HTML table whose text wraps, so that it never scrolls sideways."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from html import escape
from typing import Any

import pandas as pd

from icdcore.figures.answers import meter
from icdcore.figures.base import FIRST, shortened

_LONGEST, _LINE_REM = 100, 2.6


@dataclass(frozen=True)
class Column:
    title: str | None = None
    form: Callable[[Any], str] | None = None
    help: str = ""
    under: str = ""  # Another column of the frame, shown small in the same cells.
    bar: float = 0  # The value of a full bar, if there is to be one.
    colour: str = FIRST


def sheet(
    frame: pd.DataFrame,
    columns: Mapping[str, Column],
    description: str,
    *,
    rows: int | None = None,
    clickable: bool = False,
    order: tuple[str, bool] | None = None,
) -> str:
    """It scrolls down past so many `rows`.

    With an `order` (a column, and whether it falls) each title is a button `sort COLUMN`. If `clickable`,
    each line is a button `line NUMBER`.
    """
    folded = {column.under for column in columns.values()}
    heads, cells = list[str](), list[list[str]]()
    for name in (str(name) for name in frame if name not in folded):
        column, values = columns.get(name, Column()), frame[name]
        words = _written(values, column)
        if column.under:
            small = _written(frame[column.under], columns.get(column.under, Column()))
            words = [f"{main}<small>{rest}</small>" for main, rest in zip(words, small, strict=True)]
        if column.bar:
            bars = [meter(value / column.bar, column.colour) for value in values.fillna(0)]
            words = [main + bar for main, bar in zip(words, bars, strict=True)]
        if clickable and not cells:
            words = [f'<button data-item="line {n}">{each}</button>' for n, each in enumerate(words)]
        short = values.astype(str).str.len().max() <= 12
        kind = ' class="icd-figure"' if values.dtype.kind in "iuf" else ' class="icd-word"' if short else ""
        kind = ' class="icd-figure icd-barred"' if column.bar else kind
        cells.append([f"<td{kind}>{each}</td>" for each in words])
        title, sorting = escape(column.title or name), ""
        if order:
            title = f'<button data-item="sort {escape(name)}">{title}</button>'
            sorting = f' aria-sort="{"descending" if order[1] else "ascending"}"' * (order[0] == name)
        heads.append(f'<th{kind}{sorting} title="{escape(column.help)}">{title}</th>')
    body = "".join(f"<tr>{''.join(line)}</tr>" for line in zip(*cells, strict=True))
    opening = f'<table class="icd-table" aria-label="{escape(description)}">'
    table = f"{opening}<thead><tr>{''.join(heads)}</tr></thead><tbody>{body}</tbody></table>"
    height = f' style="--height:{_LINE_REM * (rows + 1):.1f}rem"' if rows and len(frame) > rows else ""
    return f'<div class="icd-sheet"{height}>{table}</div>'


def _written(values: pd.Series[Any], column: Column) -> list[str]:
    usual: dict[str, Callable[[Any], str]] = {"f": "{:,.3f}".format, "i": "{:,}".format}
    form = column.form or (str if str(values.name).endswith("id") else usual.get(values.dtype.kind, str))
    words = ["" if pd.isna(value) is True else form(value) for value in values.tolist()]
    return [escape(each) for each in shortened(words, _LONGEST)]
