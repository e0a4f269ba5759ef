"""How a file was read, and the controls that change it."""

from collections.abc import Sequence
from dataclasses import Field, fields, replace
from html import escape
from itertools import accumulate
from typing import Any

import streamlit as st

from icdcore.common.errors import InputError, pluralise
from icdcore.figures import cards
from icdcore.reading import LAYOUTS, Options, ReadingError, Upload
from icdcore.reading.options import FILE_OPTIONS, SEPARATORS
from icdcore.samples import SAMPLES
from pages.data import alternatives
from pages.state import sources
from pages.state.sources import Request
from pages.state.workspace import Workspace
from pages.widgets import text
from pages.widgets.uploads import uploader

_SHOWN_ROWS = 6
_TITLES = {
    "basket": "Basket columns",
    "item": "Item column",
    "name": "Item names",
    "group": "Item groups",
    "columns": "Item columns",
    "id": "Row ids",
    "label": "Row labels",
    "present": "Means present",
    "amounts": "Take off amounts",
    "header": "First line",
    "skip": "Lines to skip",
}
_SELDOM_NEEDED = ("header", "skip", "separator", "encoding")
_ANSWERS = {"header": ("Names the columns", "Is data")}
_SEPARATORS = {character: name for name, character in SEPARATORS.items() if name.isalpha()}


def ways_in() -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        uploader("A file: CSV, text, Excel, Parquet, ARFF or Orange, zipped or not", "page")
    with right, st.form("paste", border=False):
        st.text_area("Or paste it", key="pasted", placeholder="coke, chips\npepsi, chips", height=90)

        def read_pasted() -> None:
            sources.offer(Upload("pasted.txt", st.session_state["pasted"].encode()))

        st.form_submit_button("Read the text", on_click=read_pasted)


def account(workspace: Workspace, controls: bool) -> None:
    """The guess, the other ways to read the file, and its first lines beside the baskets that they gave."""
    source, data = workspace.source, workspace.data
    request, reading, table = data.request, data.reading, data.table
    if request and reading:
        text.say(f"{source.title}: {reading.sentence}")
        alternatives.offer_all(data)
    elif source.sample:
        text.say(f"{source.title}: {SAMPLES[source.sample].description}")
    text.notes(workspace.table.notes)

    lines = reading.raw_lines if reading else []
    places = st.columns(1 + bool(lines), gap="medium")
    if lines:
        with places[0]:
            _raw_lines(lines)
    with places[-1]:
        text.label("The first rows, as read")
        header = ["Row", "Items", *(["Label"] if table.labels is not None else [])]
        rows = [
            [
                table.row_name(row),
                _listed(table.basket(row)),
                *([] if table.labels is None else [table.labels[row]]),
            ]
            for row in range(min(table.row_count, _SHOWN_ROWS))
        ]
        text.html(cards.table(header, rows))
    if request and reading and controls:
        with st.container(border=True):
            _controls(request, reading.options, reading.columns, reading.sheets)


def failed(request: Request, error: InputError) -> None:
    """A file that could not be read keeps its controls, so the option that settles it can be given."""
    with st.container(border=True):
        if isinstance(error, ReadingError) and (error.raw_lines or error.sheets):
            _raw_lines(error.raw_lines)
            _controls(
                request,
                replace(request.options, layout=error.layout),
                error.columns,
                error.sheets,
                refused=True,
            )
        st.button("Leave this attempt", on_click=sources.dismiss_failure)


def _listed(basket: list[str]) -> str:
    shown = max(sum(length <= 90 for length in accumulate(len(name) + 3 for name in basket)), 1)
    more = f" and {pluralise(len(basket) - shown, 'other')}" if len(basket) > shown else ""
    return " · ".join(basket[:shown]) + more or "(empty)"


def _raw_lines(lines: Sequence[str]) -> None:
    text.label("The first lines, as saved")
    body = escape("\n".join(line[:400] for line in lines))
    st.html(f'<pre class="icd-raw">{body}</pre>')


def _controls(
    request: Request, shown: Options, columns: list[str], sheets: list[str], refused: bool = False
) -> None:
    """A widget for each option of this layout, showing the value in force."""
    layouts = [LAYOUTS[shown.layout]] if shown.layout else list(LAYOUTS.values())
    usual = st.container(horizontal=True)
    title = "Header, separator and encoding"
    seldom = st.expander(title, expanded=refused).container(horizontal=True)
    for option in fields(Options):
        about = option.metadata
        applies = all(layout.takes(option.name) for layout in layouts)
        needs = columns if about["kind"].startswith("column") else sheets if option.name == "sheet" else True
        if applies and needs:
            with seldom if option.name in _SELDOM_NEEDED else usual:
                _control(request, shown, option, columns, sheets)
    if request.options.given():
        st.button(
            "Guess again", on_click=sources.offer, args=(request.file, Options()), icon=":material/undo:"
        )


def _control(
    request: Request, shown: Options, option: Field[Any], columns: list[str], sheets: list[str]
) -> None:
    name, kind, value = option.name, option.metadata["kind"], getattr(shown, option.name)
    # The key follows the reading, so every widget starts again from what was settled.
    key = f"read-{name}-{abs(hash((id(request.file), shown)))}"

    def changed() -> None:
        chosen = st.session_state[key]
        given = request.options.given()
        if name in ("layout", "sheet"):
            given = {kept: given[kept] for kept in FILE_OPTIONS if kept in given}
        elif name not in FILE_OPTIONS:
            given["layout"] = shown.layout
        given[name] = None if kind == "text" and chosen == "" else chosen
        try:
            sources.offer(request.file, Options.of(given))
        except InputError as error:
            sources.record_failure(request, error)

    title = _TITLES.get(name, name.replace("_", " ").capitalize())
    look: dict[str, Any] = {"key": key, "on_change": changed, "help": option.metadata["help"], "width": 200}

    def select(options: dict[Any, str], **more: Any) -> None:
        options = options if value is None or value in options else options | {value: str(value)}
        index = None if value is None else list(options).index(value)
        st.selectbox(
            title, list(options), index, lambda o: options.get(o, o), placeholder="Guess", **look | more
        )

    if kind == "layout":
        select({key: layout.title for key, layout in LAYOUTS.items()})
    elif kind == "column":
        select({"": "None"} | {column: column for column in columns if column})
    elif kind == "columns":
        offered = list(dict.fromkeys([*columns, *(value or ())]))
        look |= {"width": 880 if name == "columns" else 416, "accept_new_options": name == "columns"}
        empty = "All that hold items" if name == "columns" else "None"
        st.multiselect(title, offered, value or (), placeholder=empty, wrap=True, **look)
    elif kind == "flag":
        select(dict(zip((True, False), _ANSWERS.get(name, ("Yes", "No")), strict=True)))
    elif kind == "number":
        st.number_input(title, 0, 10**6, value, placeholder="Guess", **look)
    elif name == "sheet":
        select({sheet: sheet for sheet in sheets})
    elif name.endswith("separator"):
        select(_SEPARATORS, accept_new_options=True)
    else:
        st.text_input(title, value or "", placeholder="Guess", **look)
