"""A file's first lines with a role over each column, and the options that a change of role gives."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from html import escape
from pathlib import Path
from typing import Any

import streamlit as st

from icdcore.reading import Options, Seen
from pages.static import frontend
from pages.widgets import text

STYLE = Path(__file__).with_name("style.css")
_MOST_COLUMNS = 100
_SCRIPT = Path(__file__).with_name("roles.js").read_text("utf-8")
_grid = st.components.v2.component(
    "icd_roles", html='<div class="icd-roles"></div>', js=_SCRIPT, isolate_styles=False
)

_OF_ROWS = {"customer": "customer", "time": "time", "label": "label"}
_LONG = {"basket": "basket", "item": "item", "quantity": "quantity", "name": "name", "group": "group"}
_SEVERAL = ("basket", "group", "columns")
_PART_OF_BASKET, _UNUSED = "basket too", "unused"


def _options_by_role(layout: str | None) -> dict[str, str]:
    if layout in ("long", None):
        return _LONG | _OF_ROWS
    return {"item": "item" if layout == "list" else "columns", "row id": "id"} | _OF_ROWS


def _holders(settled: Options, option: str, columns: Sequence[str]) -> tuple[str, ...]:
    value = getattr(settled, option)
    if value is None and option == "columns" and settled.layout == "baskets":
        others = {settled.id, settled.label, settled.customer, settled.time}
        return tuple(column for column in columns if column not in others)
    return (value,) * bool(value) if isinstance(value, str | None) else value  # type: ignore[return-value]


def with_role(given: Options, settled: Options, columns: Sequence[str], column: str, role: str) -> Options:
    """The options given so far, with this one column changed and the other roles as they are shown."""
    if (
        role == "basket" and settled.layout != "long"
    ):  # A column that names the baskets makes it a long table.
        about_file = {name: getattr(given, name) for name in ("sheet", "skip", "separator", "encoding")}
        return Options(layout="long", basket=(column,), header=settled.header, **about_file)
    by_role = _options_by_role(settled.layout)
    target = by_role.get("basket" if role == _PART_OF_BASKET else role)
    change: dict[str, Any] = {"layout": settled.layout, "basket": settled.basket, "item": settled.item}
    for option in by_role.values():
        held = _holders(settled, option, columns)
        # A customer or a date may also be what tells the baskets apart.
        shares = {option, target} <= {"basket", "customer", "time"} and "basket" in (option, target)
        if option == target:
            adds = option in _SEVERAL and role != "basket"
            change[option] = tuple(dict.fromkeys([*held, column])) if adds else column
        elif column in held and not shares:
            rest = tuple(other for other in held if other != column)
            change[option] = rest or (None if option in ("basket", "item") else "")
    if role == "item" and settled.layout == "long":
        change |= {"name": None, "group": None}
    return replace(given, **change)


def show(
    name: str, seen: Seen, settled: Options, on_role: Callable[[str, str], object], lines: int = 6
) -> None:
    by_role = _options_by_role(settled.layout)
    held = {role: set(_holders(settled, option, seen.columns)) for role, option in by_role.items()}
    offered = list(dict.fromkeys(["basket", *[_PART_OF_BASKET] * bool(settled.basket), *by_role, _UNUSED]))
    # In a wide export, the few columns that matter come first.
    places = list(range(len(seen.columns)))
    if settled.layout in ("long", "list") and len(places) > 8:
        places.sort(key=lambda p: not any(seen.columns[p] in columns for columns in held.values()))
    colours, menus, titles = [], [], []
    for column in (seen.columns[place] for place in places[:_MOST_COLUMNS]):
        roles = [role for role in held if column in held[role]]
        now, safe = " and ".join(roles) or _UNUSED, escape(column)
        choices = (f"<option{' selected' * (r == now)}>{r}</option>" for r in dict.fromkeys([*offered, now]))
        kind = "item" if "item" in roles else "basket" if {"basket", "row id"} & set(roles) else "other"
        colours.append(f'<col class="icd-{kind}">' if roles else "<col>")
        menus.append(
            f'<td><select data-column="{safe}" aria-label="Role of {safe}">{"".join(choices)}</select></td>'
        )
        titles.append(f'<th title="{safe}">{safe}</th>')
    rows = ([*row, *[""] * (len(places) - len(row))] for row in seen.first_rows[:lines])
    cells = ("".join(f"<td>{escape(row[place])}</td>" for place in places[:_MOST_COLUMNS]) for row in rows)
    body = "".join(f"<tr>{line}</tr>" for line in cells)
    head = f"<thead><tr>{''.join(menus)}</tr><tr>{''.join(titles)}</tr></thead>"

    def chosen(value: Sequence[object]) -> None:
        column, role = map(str, value)
        if column in seen.columns and role in offered:
            on_role(column, role)

    markup = f'<table class="icd-table"><colgroup>{"".join(colours)}</colgroup>{head}{body}</table>'
    _grid(data={"markup": markup}, **frontend.listening(f"roles-{name}", role=chosen))
    if len(places) > _MOST_COLUMNS:
        text.hint(f"The first {_MOST_COLUMNS} of {len(places):,} columns.")
