"""Sortable tables. Their cells are literal text, and a click on a row can lead somewhere."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from icdcore.figures import cards
from icdcore.figures.base import text_width
from pages.state.screen import screen
from pages.state.store import store
from pages.state.workspace import TITLES


def show(
    name: str,
    frame: pd.DataFrame,
    description: str,
    on_row: Callable[[pd.Series], object] | None = None,
    columns: dict[str, Any] | None = None,
    rows: int = 10,
) -> None:
    """Columns named after a measure get its title."""
    config: dict[str, Any] = {}
    for column in frame:
        measure, ranked, _ = str(column).partition(" rank")
        if frame[column].dtype.kind == "f":
            title = "rank" if ranked else TITLES.get(measure)
            about = f"The rank under {TITLES[measure]}: 1 is the closest pair." if ranked else None
            config[str(column)] = st.column_config.NumberColumn(
                title, help=about, format="%.0f" if ranked else "%.3f"
            )
        elif frame[column].dtype.kind == "O":
            # The grid would size it by its first few cells, and cut the rest off.
            widest = max(map(text_width, [*frame[column].head(2 * rows), str(column)]))
            config[str(column)] = {"label": TITLES.get(measure), "width": min(round(1.14 * widest) + 18, 300)}
    for column, own in (columns or {}).items():
        config[column] = config.get(column, {}) | own
    screen().add("markup", _printed(frame.head(rows), config))
    # A new key after each click clears the selection, so the same row can be clicked again.
    key = f"table-{name}-{store().table_clicks}"

    def selected() -> None:
        if on_row and (cells := st.session_state[key]["selection"]["cells"]):
            store().table_clicks += 1
            on_row(frame.iloc[cells[0][0]])

    selection: dict[str, Any] = {"on_select": selected, "selection_mode": "single-cell"} if on_row else {}
    st.dataframe(
        frame,
        hide_index=True,
        column_config=config,
        height=35 * min(max(len(frame), 1), rows) + 38,
        key=key,
        alt=description,
        placeholder="",
        **selection,
    )


def _printed(frame: pd.DataFrame, config: dict[str, Any]) -> str:
    """The lines in sight, with the grid's titles and number formats, for the report."""

    def cell(column: str, value: Any) -> str:
        form = str(config.get(column, {}).get("type_config", {}).get("format"))
        if pd.isna(value) is True:
            return ""
        return f"{value:.0%}" if form == "percent" else form % value if form.startswith("%") else str(value)

    columns = [str(column) for column in frame]
    header = [config.get(column, {}).get("label") or column for column in columns]
    return cards.table(header, ([*map(cell, columns, line)] for line in frame.itertuples(index=False)))
