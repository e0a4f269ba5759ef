"""One basket: what goes with it, and the rows that are most like it."""

import pandas as pd
import streamlit as st

from icdcore.analysis.pairs.baskets import goes_with
from icdcore.analysis.rows.search import (
    example_items,
    example_row,
    find_row,
    nearest_rows,
    row_distance,
    smoothed_row,
)
from icdcore.common.errors import InputError, pluralise
from icdcore.figures import answers, cards, profiles, rows
from icdcore.figures.base import GREY, colour_of
from icdcore.figures.tables import Column
from icdcore.measures.model import Model
from pages.rows import choices
from pages.server.cache import cached
from pages.state import links
from pages.state.items import Items
from pages.state.settings import Choice, Flag, Number, Text
from pages.state.workspace import TITLES, Workspace
from pages.widgets import downloads, tables, text
from pages.widgets.charts import chart

_SHOWN, _DOWNLOADED = 6, 100


def show(workspace: Workspace) -> None:
    table, row = workspace.table, workspace.words.row
    query, basket = _ask(workspace)
    leading = choices.leading(workspace)
    _partners(workspace, leading, basket)

    text.heading(f"The nearest {row}s", f"Of {pluralise(table.row_count, row)}. Equal ones are listed once.")
    models = choices.side_by_side(workspace)
    found = {m.measure: workspace.compute("nearest", nearest_rows, table, m, query, _SHOWN) for m in models}
    text.html(cards.grid(rows.nearest_rows(measure, frame, basket) for measure, frame in found.items()))
    choices.warnings(*models)

    def longer_lists() -> pd.DataFrame:
        lists = {
            m.measure: workspace.compute("more", nearest_rows, table, m, query, _DOWNLOADED) for m in models
        }
        frame = pd.concat(lists, names=["measure"]).reset_index("measure").reset_index(drop=True)
        return frame.assign(basket=frame["basket"].str.join(" | "))

    with st.container(horizontal=True, vertical_alignment="center"):
        downloads.table_buttons(f"The nearest {_DOWNLOADED}", "nearest-rows", longer_lists)
        linked = any(Items(f"basket.{side}", table).is_set for side in "BC") or Text("smooth").is_set
        details = bool(workspace.context_measures) and Flag("rows.details", linked).toggle("How it works")
    if details:
        left, right = st.columns(2, gap="medium")
        with left:
            _smoothed(workspace, basket)
        with right:
            _against(workspace, models, leading, basket)


def _ask(workspace: Workspace) -> tuple[int | list[str], list[str]]:
    """What to search for, a row's position or some items, and its items."""
    table, item, word = workspace.table, workspace.item().value, workspace.words.row
    example = cached(("example", table.digest, item), lambda _: example_row(table, item))
    with st.container(horizontal=True):
        start = Choice("query", {"basket": "Type a basket", "row": f"Look up a {word}"})
        if start.buttons("Start from") == "basket":
            if not (basket := Items("basket", table, table.basket(example)).select("Basket")):
                raise InputError("The basket is empty. Add an item to it.")
            return basket, basket
        number = Number("row", 1, table.row_count, example + 1)
        if table.row_ids is None:
            position = number.input("Number", width=170) - 1
        else:
            name = Text("row.id", table.row_name(number.value - 1)).input("Id or invoice number", width=240)
            position = cached(("row", table.digest, name), lambda _: find_row(table, name))
    label = "" if table.labels is None or pd.isna(table.labels[position]) else f" ({table.labels[position]})"
    lead = f"{word.capitalize()} {table.row_name(position)}{label}"
    if not (basket := table.basket(position)):
        raise InputError(f"{lead} holds none of the kept items. Look up another.")
    text.html(rows.folded(lead, basket))
    return position, basket


def _partners(workspace: Workspace, model: Model, basket: list[str]) -> None:
    found = workspace.compute("partners", goes_with, model, basket, _SHOWN)
    if found.empty:
        text.say(f"Nothing else is {workspace.words.verb} with these items more often than by chance.")
        return
    best = found["item"][0]
    text.html(answers.sentence(f"What goes best with this {workspace.words.row} is {best}.", [best]))
    columns = {
        "item": Column("goes with it"),
        "shared rows": Column(f"{workspace.words.row}s with both"),
        "expected": Column("by chance", "{:,.1f}".format),
    }
    tables.show(
        "goes",
        found[["item", "because of", "shared rows", "expected"]],
        "What goes with these items",
        lambda line: links.open_pair(line["because of"], line["item"]),
        columns,
    )


def _smoothed(workspace: Workspace, basket: list[str]) -> None:
    text.heading("Items and their stand-ins", "Each item (grey) shares its weight with the items like it.")
    model = workspace.model(
        choices.context_measure(workspace).buttons("Measure", label_visibility="collapsed")
    )
    vector = workspace.compute("smoothed", smoothed_row, model, basket)
    own = vector.index.isin(basket)
    shown = pd.concat([vector[own].nlargest(5), vector[~own].nlargest(8)])
    colours = [GREY if name in basket else colour_of(model.measure) for name in shown.index]
    bars = profiles.item_bars(shown, "how far it counts as present", colours, len(shown))
    chart("smoothed", "The basket with its stand-ins", bars)


def _against(workspace: Workspace, models: list[Model], leading: Model, basket: list[str]) -> None:
    item = workspace.item().value
    swapped = item if item in basket else basket[0]
    text.heading("Against two other baskets", f"They start as this one with {swapped} swapped.")
    others = workspace.compute("examples", example_items, leading, swapped)
    others = [name for name in others if name not in basket] or others
    lines = []
    for side, replacement in (("B", others[0]), ("C", others[-1])):
        start = dict.fromkeys(replacement if name == swapped else name for name in basket)
        if other := Items(f"basket.{side}", workspace.table, start).select(f"Basket {side}"):
            apart = (workspace.compute("apart", row_distance, model, basket, other) for model in models)
            lines.append([f"to {side}", *map(cards.number, apart)])
    text.html(cards.table(["", *(TITLES[model.measure] for model in models)], lines))
