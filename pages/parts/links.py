"""Going to the Items page from a click."""

import streamlit as st

from pages.parts.settings import Text


def open_item(item: str) -> None:
    """From a callback: show this item's neighbours."""
    Text("item").set(item)
    Text("items.tab").set("neighbours")
    # Callbacks may not change the page, so this leaves word for `follow`.
    st.session_state["going to items"] = True


def open_pair(first: str, second: str) -> None:
    """From a callback: show why these two items are as close as they are."""
    open_item(first)
    if first != second:
        Text("other").set(second)
        Text("items.tab").set("pair")


def follow() -> None:
    if st.session_state.pop("going to items", False):
        st.switch_page("pages/item_details.py")
