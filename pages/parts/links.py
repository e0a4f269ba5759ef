"""Going to another page from a click."""

import streamlit as st

from pages.parts.settings import Text


def open_pair(first: str, second: str) -> None:
    """From a callback: show why these two items are as close as they are."""
    Text("item").set(first)
    Text("items.tab").set("neighbours" if first == second else "pair")
    if first != second:
        Text("other").set(second)
    go_to("item_details.py")


def go_to(file: str) -> None:
    """Callbacks may not change the page, so this leaves word for `follow`."""
    st.session_state["going to"] = file


def follow() -> None:
    if file := st.session_state.pop("going to", None):
        st.switch_page(f"pages/{file}")
