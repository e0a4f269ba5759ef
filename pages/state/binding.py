"""Ties a widget to a choice, so that the two can never differ.

Streamlit's own `bind` does not serve: it forgets a value on Back, writes titles rather than values into
the address, and holds only what a widget on the page holds.
"""

from collections.abc import Callable
from typing import Any

import streamlit as st

from pages.server.visits import callback
from pages.state.store import Shown, store


def bound(name: str, value: object, changed: Callable[[Any], object], offer: object = None) -> dict[str, Any]:
    """A widget's `key` and `on_change`. Give the widget `value` as its default, too.

    A browser cannot be told a new value reliably: a widget may be folded away, or about to be drawn anew.
    So whenever `value` or the widget's `offer` changes from outside, a new key makes a new widget.
    """
    shown = store().widgets.setdefault(name, Shown(value, offer, 0))
    if (shown.value, shown.offer) != (value, offer):
        shown = store().widgets[name] = Shown(value, offer, shown.generation + 1)
    key = f"set-{name}--{shown.generation}"

    def on_change() -> None:
        shown.value = st.session_state[key]
        changed(shown.value)

    return {"key": key, "on_change": callback(f"set-{name}", on_change)}


def button(label: str, key: str, action: Callable[[], object], **look: Any) -> None:
    """For an `action` that refers to a table. Streamlit would keep both for the whole visit."""
    on_click: Any = callback(key, action)
    st.button(label, key, on_click=on_click, **look)
