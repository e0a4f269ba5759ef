"""The editable baskets and the chosen pair, which several lessons share."""

import streamlit as st

from icdcore.common.errors import InputError
from icdcore.figures import worksheets
from icdcore.figures.base import text_width
from icdcore.table import Table
from icdcore.teaching.baskets import DOZEN, MOST_CHARACTERS, read_baskets, toggled
from pages.learn.frame import short_text
from pages.state.settings import Choice
from pages.widgets import text

NAME = "baskets"
_TYPED = short_text(f"learn.{NAME}.typed", DOZEN, MOST_CHARACTERS)


def editor() -> Table:
    """A button that opens the baskets as text. It is drawn first, so that a bad edit can be put right."""
    with st.popover("Type baskets", icon=":material/edit:"):
        _TYPED.area("A basket a line, with commas", height=330, width=340, max_chars=MOST_CHARACTERS)
    return read_baskets(_TYPED.value)


def _menu_width(table: Table) -> int:
    return max(135, 62 + round(1.3 * max(map(text_width, table.items))))


def first_item(table: Table, label: str) -> str:
    return Choice(f"learn.{NAME}.a", table.items).select(label, width=_menu_width(table))


def pair(table: Table) -> tuple[str, str]:
    first = first_item(table, "Item A")
    others = [item for item in table.items if item != first]
    return first, Choice(f"learn.{NAME}.b", others).select("Item B", width=_menu_width(table))


def grid(table: Table, marked: tuple[str, ...] = ()) -> None:
    def clicked(cell: str) -> None:
        row, column = map(int, cell.split())
        try:
            # Read again, since a quick second click can come before the grid is redrawn.
            _TYPED.set(toggled(read_baskets(_TYPED.value), row, table.items[column]))
        except InputError as refusal:
            st.toast(str(refusal))  # A toast is Markdown, and these messages hold no names.

    text.clickable("basket-grid", worksheets.basket_grid(table, marked), clicked)
