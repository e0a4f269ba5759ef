"""The other ways to read a file, each one click away."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import streamlit as st

from icdcore.reading import Alternative
from pages.state import sources
from pages.state.sources import Data
from pages.state.store import kept
from pages.widgets import text


@dataclass
class _Checked:
    title: str = ""  # Of the file whose reading the visitor has seen or accepted.


def offer_all(data: Data) -> None:
    _accept(data)
    if others := _actions(data, lambda _: True):
        text.buttons("alternatives", "Or read it as:", others)


def offer_refinements(data: Data) -> None:
    """For a visitor who has not seen the Data page: the choices that only they can make."""

    def is_theirs(other: Alternative) -> bool:
        return bool(other.options.present or other.options.amounts or other.label.startswith("Only "))

    with st.container(key="refinements"):
        if kept(_Checked).title != data.source.title and (others := _actions(data, is_theirs)):
            text.buttons(
                "refinements", "Read it another way?", others | {"No, keep it": partial(_accept, data)}
            )


def _accept(data: Data) -> None:
    kept(_Checked).title = data.source.title


def _actions(data: Data, wanted: Callable[[Alternative], bool]) -> dict[str, Callable[[], object]]:
    if not (data.request and data.reading):
        return {}
    file, others = data.request.file, filter(wanted, data.reading.alternatives)
    return {other.label: partial(sources.offer, file, other.options) for other in others}
