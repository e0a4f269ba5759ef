"""Sets of rows, compared by their centroids."""

import streamlit as st

from icdcore.analysis.pairs.disagreement import common_neighbours
from icdcore.analysis.rows.segments import Segment, compare_segments
from icdcore.figures import cards, profiles
from icdcore.figures.base import colour_of
from icdcore.measures.matrix import Distances
from pages.rows.choices import smoothing_choice
from pages.state.items import Items
from pages.state.settings import Choice, Number
from pages.state.workspace import Workspace
from pages.widgets import neighbours, text
from pages.widgets.charts import chart

_LETTERS = "ABCDEF"


def show(workspace: Workspace) -> None:
    table = workspace.table
    with st.container(horizontal=True):
        result = workspace.result(smoothing_choice(workspace).buttons("Smoothed by"))
        count = Number("segments", 2, len(_LETTERS), 3).input("Segments", width=140)
    segments = [_define(workspace, result, number) for number in range(count)]
    found = workspace.derive(
        ("segments", *segments), [result], lambda p: compare_segments(table, result, segments, p)
    )

    text.heading("The distances between their centroids")
    lines = zip(_LETTERS, found.names, found.sizes, found.to_frame().to_numpy(), strict=False)
    rows = [
        [f"{letter}: {name}", f"{size:,}", *map(cards.number, apart)] for letter, name, size, apart in lines
    ]
    text.html(cards.table(["Segment", "Rows", *_LETTERS[:count]], rows))
    neighbours.warnings(workspace, [result])

    text.heading("What separates two of them")
    pairs = {a + b: f"{a} and {b}" for n, a in enumerate(_LETTERS[:count]) for b in _LETTERS[n + 1 : count]}
    first, second = map(
        _LETTERS.index, Choice("between", pairs).buttons("Pair", label_visibility="collapsed")
    )
    names = found.names[first], found.names[second]
    unit = "share of the segment's rows that hold it"
    parts = found.separating(first, second)
    chart(
        "separating",
        "The items that separate the two",
        profiles.back_to_back(parts, names, unit, colour_of(result.measure)),
    )


def _define(workspace: Workspace, result: Distances, number: int) -> Segment:
    """They start as the item in focus, a near one, and far ones."""
    item, letter, items = workspace.item().value, _LETTERS[number], workspace.table
    nearest = common_neighbours(result, item, workspace.table.counts)
    starts = [item, nearest[0], *nearest[::-1] * len(_LETTERS)]
    with st.container(horizontal=True):
        held = Items(f"{letter}.holds", items, [starts[number]]).select(
            f"{letter} holds all of", placeholder="Any items"
        )
        lacked = Items(f"{letter}.lacks", items).select("and none of", placeholder="No items")
        label = ""
        if labels := workspace.table.label_names:
            options = {"": "Any"} | {name: name for name in labels}
            label = Choice(f"{letter}.label", options).select("Label", width=200)
    return Segment(held, lacked, label or None)
