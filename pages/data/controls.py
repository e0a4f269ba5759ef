"""The reading options that are no column's role."""

from dataclasses import Field, fields
from functools import partial
from html import escape
from typing import Any

import streamlit as st

from icdcore.common.errors import InputError
from icdcore.reading import LAYOUTS, Options, Seen
from icdcore.reading.options import FILE_OPTIONS, SEPARATORS
from pages.state import sources
from pages.state.binding import bound, button
from pages.state.sources import Request

_TITLES = {
    "columns": "Item columns",
    "present": "Means present",
    "bins": "Ranges for numbers",
    "amounts": "Take off amounts",
    "day_first": "Dates",
    "keep_case": "Butter and BUTTER",
    "header": "First line",
    "skip": "Lines to skip",
}
_ANSWERS = {
    "header": ("Names the columns", "Is data"),
    "day_first": ("Day first", "Month or year first"),
    "keep_case": ("Are two items", "Are one item"),
}
_SELDOM_NEEDED = ("columns", "header", "skip", "separator", "encoding", "day_first", "keep_case")
_SEPARATORS = {character: name for name, character in SEPARATORS.items() if name.isalpha()}


def show(request: Request, shown: Options, seen: Seen, refused: bool = False) -> None:
    """A widget for each option of this layout, showing the value in force."""
    layouts = [LAYOUTS[shown.layout]] if shown.layout else list(LAYOUTS.values())
    usual = st.container(horizontal=True, vertical_alignment="bottom")
    more = st.expander("The file as saved, and more options", expanded=refused)
    more.html(f'<pre class="icd-raw">{escape(chr(10).join(line[:400] for line in seen.raw_lines))}</pre>')
    seldom = more.container(horizontal=True)
    for option in fields(Options):
        is_role = option.metadata["kind"].startswith("column") and option.name != "columns"
        applies = all(layout.takes(option.name) for layout in layouts)
        if applies and not is_role and (option.name != "sheet" or seen.sheets):
            place, width = seldom if option.name in _SELDOM_NEEDED else usual, 200
            with place.container(key=f"read-{option.name}", width=880 if option.name == "columns" else width):
                _control(request, shown, option, seen)
    if request.options.given():
        with usual:
            again = partial(sources.offer, request.file, Options())
            button("Guess again", "guess-again", again, icon=":material/undo:")


def _control(request: Request, shown: Options, option: Field[Any], seen: Seen) -> None:
    name, kind, value = option.name, option.metadata["kind"], getattr(shown, option.name)

    def changed(chosen: Any) -> None:
        given = request.options.given()
        if name in ("layout", "sheet", "separator", "header", "skip"):  # The roles no longer hold.
            given = {kept: given[kept] for kept in FILE_OPTIONS if kept in given}
        elif name not in FILE_OPTIONS:
            given["layout"] = shown.layout
        try:
            sources.offer(request.file, Options.of(given | {name: None if chosen in ("", []) else chosen}))
        except InputError as error:
            sources.record_failure(request, error)

    title = _TITLES.get(name, name.replace("_", " ").capitalize())
    look = bound(f"read-{name}", value, changed, (id(request.file), shown)) | {
        "help": option.metadata["help"]
    }

    def select(options: dict[Any, str], **more: Any) -> None:
        options = options if value is None or value in options else options | {value: str(value)}
        index = None if value is None else list(options).index(value)
        st.selectbox(
            title, list(options), index, lambda o: options.get(o, o), placeholder="Guess", **look | more
        )

    if kind == "layout":
        select({key: layout.title for key, layout in LAYOUTS.items()})
    elif kind == "columns":
        offered = list(dict.fromkeys([*seen.columns, *(value or ())]))
        st.multiselect(title, offered, value or (), placeholder="Guess", accept_new_options=True, **look)
    elif kind == "flag":
        select(dict(zip((True, False), _ANSWERS.get(name, ("Yes", "No")), strict=True)))
    elif kind == "number":
        st.number_input(title, 0, 10**6, value, placeholder="Guess", **look)
    elif name == "sheet":
        select({sheet: sheet for sheet in seen.sheets})
    elif name.endswith("separator"):
        select(_SEPARATORS, accept_new_options=True)
    else:
        st.text_input(title, value or "", placeholder="Guess", **look)
