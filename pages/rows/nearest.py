"""A basket, its smoothed vector and its nearest rows."""

import pandas as pd
import streamlit as st

from icdcore.analysis.pairs.disagreement import common_neighbours
from icdcore.analysis.rows.search import example_row, nearest_rows, row_distance, smoothed_row
from icdcore.common.errors import InputError
from icdcore.common.progress import Progress
from icdcore.figures import cards, profiles
from icdcore.figures.base import GREY, colour_of
from icdcore.measures.matrix import Distances
from pages.rows.choices import row_results, smoothing_choice
from pages.server.cache import cached
from pages.state.items import Items
from pages.state.settings import Choice, Number
from pages.state.workspace import TITLES, Workspace
from pages.widgets import neighbours, text
from pages.widgets.charts import chart

_SHOWN = 6


def show(workspace: Workspace) -> None:
    table, results, item = workspace.table, row_results(workspace), workspace.item().value
    example = cached(("example", table.digest, item), lambda _: example_row(table, item))
    query: int | list[str]
    with st.container(horizontal=True):
        if Choice("query", {"basket": "Type a basket", "row": "Pick a row"}).buttons("Start from") == "row":
            query = Number("row", 1, table.row_count, example + 1).input("Row number", width=170) - 1
            basket = table.basket(query)
        else:
            query = basket = Items("basket", workspace.table, table.basket(example)).select("Basket")
    if not basket:
        raise InputError("This basket holds none of the kept items. Add one, or pick another row.")
    if isinstance(query, int):
        label = "" if table.labels is None else f" ({table.labels[query]})"
        text.say(f"Row {table.row_name(query)}{label}: {', '.join(basket)}")

    def nearest(result: Distances) -> pd.DataFrame:
        def search(progress: Progress) -> pd.DataFrame:
            return nearest_rows(table, result, query, _SHOWN, progress=progress)

        return workspace.derive(("rows", repr(query)), [result], search)

    text.html(cards.grid(cards.nearest_rows(result, nearest(result), basket) for result in results))
    text.caption(f"The nearest of {table.row_count:,} rows. Equal rows are listed once.")
    neighbours.warnings(workspace, results)
    if context := workspace.context_measures:
        left, right = st.columns(2, gap="medium")
        with left:
            _smoothed(workspace, basket)
        with right:
            _against(workspace, results, workspace.result(context[-1]), basket, item)


def _smoothed(workspace: Workspace, basket: list[str]) -> None:
    text.heading("The basket, smoothed", "Up to five of its items (grey), and the likeliest stand-ins.")
    measure = smoothing_choice(workspace).buttons("Smoothed by", label_visibility="collapsed")
    result = workspace.result(measure)
    vector = workspace.derive(("smoothed", *basket), [result], lambda _: smoothed_row(result, basket))
    shown = pd.concat([vector[basket].nlargest(5), vector.drop(basket).nlargest(8)])
    colours = [GREY if name in basket else colour_of(measure) for name in shown.index]
    chart("smoothed", "The smoothed row", profiles.item_bars(shown, "f(t)", colours, len(shown)))


def _against(
    workspace: Workspace, results: list[Distances], leading: Distances, basket: list[str], item: str
) -> None:
    swapped = item if item in basket else basket[0]
    text.heading("Against two other baskets", f"They start as this one with {swapped} swapped.")
    others = common_neighbours(leading, swapped, workspace.table.counts)
    others = [name for name in others if name not in basket] or others

    def apart(result: Distances, other: list[str]) -> float:
        what = "row distance", tuple(basket), tuple(other)
        return workspace.derive(what, [result], lambda _: row_distance(result, basket, other))

    rows = []
    for side, replacement in (("B", others[0]), ("C", others[-1])):
        start = dict.fromkeys(replacement if name == swapped else name for name in basket)
        if other := Items(f"basket.{side}", workspace.table, start).select(f"Basket {side}"):
            rows.append([f"to {side}", *(cards.number(apart(result, other)) for result in results)])
    text.html(cards.table(["", *(TITLES[result.measure] for result in results)], rows))
