"""Tables that sort on a click of a title, and in which a click on a line can lead somewhere."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from icdcore.figures.tables import Column, sheet
from pages.state import screen
from pages.state.settings import Choice
from pages.state.workspace import TITLES
from pages.widgets import text

MOST_LINES = 100


def show(
    name: str,
    frame: pd.DataFrame,
    description: str,
    on_row: Callable[[pd.Series], object] | None = None,
    columns: Mapping[str, Any] | None = None,
    rows: int = 10,
) -> None:
    """`columns` holds a `Column` for any that need one. Those named after a measure get its title."""
    looks = {str(column): Column(TITLES[column]) for column in frame if column in TITLES}
    looks |= {column: _column(look) for column, look in (columns or {}).items()}
    order = Choice(f"sort.{name}", ["", *(f"{sign}{column}" for column in frame for sign in "+-")])
    by, falling = order.value[1:], order.value.startswith("-")
    if by:
        frame = frame.sort_values(by, ascending=not falling, kind="stable")
    shown = frame.head(MOST_LINES)

    def clicked(words: str) -> None:
        action, _, what = words.partition(" ")
        if action == "sort":  # Rising, falling, and then as it was.
            order.set(f"+{what}" if what != by else "" if falling else f"-{what}")
        elif on_row and what.isdecimal() and int(what) < len(shown):
            on_row(shown.iloc[int(what)])

    screen.screen().add("markup", sheet(frame.head(rows), looks, description))
    with screen.reported(False):
        markup = sheet(shown, looks, description, rows=rows, clickable=bool(on_row), order=(by, falling))
        text.clickable(f"table-{name}", markup, clicked)
    if len(frame) > len(shown):
        text.hint(f"The first {len(shown)} of {len(frame):,} lines.")


def _column(look: Any) -> Column:
    """Also from one of Streamlit's column configurations."""
    if isinstance(look, Column):
        return look
    kind = look.get("type_config", {})
    form = kind.get("format")
    write = "{:.0%}".format if form == "percent" else form.__mod__ if form and "%" in form else None
    bar = (kind.get("max_value") or 1) if kind.get("type") == "progress" else 0
    return Column(look.get("label"), write, look.get("help") or "", bar=bar)
