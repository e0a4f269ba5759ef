"""The other ways to read a file, each one click away."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from pages.state import sources
from pages.state.sources import Data
from pages.widgets import text


def offer_all(source: Data) -> None:
    _settle(source)
    if others := _actions(source, same_layout=False):
        text.buttons("alternatives", "Or read it as:", others)


def offer_refinements(source: Data) -> None:
    """For a visitor who has not seen the Data page: the choices that the reader could not make for them."""
    with st.container(key="refinements"):
        if st.session_state.get("settled") != source.source.title and (
            others := _actions(source, same_layout=True)
        ):
            text.buttons(
                "refinements", "Read it another way?", others | {"No, keep it": partial(_settle, source)}
            )


def _settle(source: Data) -> None:
    st.session_state["settled"] = source.source.title


def _actions(source: Data, same_layout: bool) -> dict[str, Callable[[], object]]:
    if not (source.request and source.reading):
        return {}
    now = source.reading.options
    return {
        other.label: partial(sources.offer, source.request.file, other.options)
        for other in source.reading.alternatives
        if not same_layout or (other.options.layout, other.options.header) == (now.layout, now.header)
    }
