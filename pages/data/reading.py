"""How a file was read, or the question of how it should be."""

from dataclasses import replace
from functools import partial
from itertools import accumulate

import pandas as pd
import streamlit as st

from icdcore.common.errors import InputError, pluralise
from icdcore.figures import cards
from icdcore.reading import Options, ReadingError, Seen, Upload
from icdcore.samples import SAMPLES
from icdcore.table import Table
from pages.data import alternatives, controls, roles
from pages.state import sources
from pages.state.binding import button
from pages.state.sources import Request
from pages.state.workspace import Workspace
from pages.widgets import text
from pages.widgets.uploads import uploader


def ways_in() -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        uploader("A file: CSV, text, Excel, JSON, Parquet or ARFF, zipped or not", "page")
    with right, st.form("paste", border=False):
        st.text_area("Or paste it", key="pasted", placeholder="coke, chips\npepsi, chips", height=90)

        def read_pasted() -> None:
            sources.offer(Upload("pasted.txt", st.session_state["pasted"].encode()))

        st.form_submit_button("Read the text", on_click=read_pasted)


def account(workspace: Workspace, can_change: bool) -> None:
    """The guess, the first lines with their roles, the rows that they gave, and the other ways to read it."""
    source, data = workspace.source, workspace.data
    request, reading = data.request, data.reading
    if request and reading:
        text.say(f"{source.title}: {reading.sentence}")
        if can_change:
            _first_lines("now", request, reading, reading.options)
            alternatives.offer_all(data)
    elif source.sample:
        text.say(f"{source.title}: {SAMPLES[source.sample].description}")
    text.label("The first rows, as read")
    _first_rows(data.table, 5)
    text.notes(workspace.table.notes)
    if request and reading and can_change:
        controls.show(request, reading.options, reading)


def question(request: Request, asked: ReadingError) -> None:
    """Each choice with the baskets that it would give. One click takes it, or changes a role."""
    text.page_title(f"How should {request.file.name} be read?")
    text.say(asked.question)
    if plain := {
        c.label: partial(sources.offer, request.file, c.options) for c in asked.choices if not c.preview
    }:
        text.html(cards.table(asked.columns[:12], [row[:12] for row in asked.first_rows]))
        text.buttons("answers", "Which is it?", plain)
    for number, choice in enumerate(asked.choices):
        if choice.preview:
            with st.container(border=True, key=f"choice-{number}"):
                with st.container(horizontal=True, vertical_alignment="center"):
                    confirm = partial(sources.offer, request.file, choice.options)
                    button("Read it this way", f"confirm-{number}", confirm, type="primary")
                    text.label(choice.label)
                lines, rows = st.columns([3, 2], gap="medium")
                with lines:
                    chosen = replace(request, options=choice.options)
                    _first_lines(f"choice-{number}", chosen, asked, choice.preview.options, 4)
                with rows:
                    _first_rows(choice.preview.table, 4)
    controls.show(request, request.options, asked)
    st.button("Leave this file", on_click=sources.dismiss_failure)


def failed(request: Request, error: InputError) -> None:
    """A file that could not be read keeps its controls, so the option that settles it can be given."""
    with st.container(border=True):
        if isinstance(error, ReadingError) and (error.raw_lines or error.sheets):
            shown = replace(request.options, layout=error.layout)
            if error.first_rows:
                _first_lines("refused", request, error, shown)
            controls.show(request, shown, error, refused=True)
        st.button("Leave this attempt", on_click=sources.dismiss_failure)


def _first_lines(name: str, request: Request, seen: Seen, settled: Options, lines: int = 5) -> None:
    def change(column: str, role: str) -> None:
        sources.offer(request.file, roles.with_role(request.options, settled, seen.columns, column, role))

    roles.show(name, seen, settled, change, lines)


def _first_rows(table: Table, count: int) -> None:
    described = table.row_data[[role for role in ("customer", "time", "label") if role in table.row_data]]
    rows = [
        [table.row_name(row), _listed(table.basket(row)), *map(_shown, described.iloc[row])]
        for row in range(min(table.row_count, count))
    ]
    text.html(cards.table(["Row", "Items", *(str(role).title() for role in described)], rows))


def _shown(value: object) -> str:
    return "" if pd.isna(value) else str(value).removesuffix(" 00:00:00")


def _listed(basket: list[str]) -> str:
    shown = max(sum(length <= 90 for length in accumulate(len(name) + 2 for name in basket)), 1)
    more = f" and {pluralise(len(basket) - shown, 'other')}" if len(basket) > shown else ""
    return "; ".join(basket[:shown]) + more or "(empty)"
