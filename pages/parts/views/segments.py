"""Sets of rows, compared by their centroids."""

import streamlit as st

from icdcore.analysis.pairs.disagreement import common_neighbours
from icdcore.analysis.rows.segments import Segment, compare_segments
from icdcore.export.script import Name, call
from icdcore.figures import cards, profiles
from icdcore.figures.base import colour_of
from icdcore.measures.matrix import Distances
from pages.parts import takeaway, text
from pages.parts.charts import chart
from pages.parts.settings import Choice, Number, Several
from pages.parts.views import neighbours
from pages.parts.workspace import Workspace

_LETTERS = "ABCDEF"


def show(workspace: Workspace) -> list[str]:
    table = workspace.table
    with st.container(horizontal=True):
        result = workspace.result(workspace.smoothing().buttons("Smoothed by"))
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
    st.html(cards.table(["Segment", "Rows", *_LETTERS[:count]], rows))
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
    made = [Name(call("icdcore.Segment", list(s.holds), list(s.lacks), s.label)) for s in segments]
    return [
        f"segments = [{', '.join(made)}]",
        f"found = icdcore.compare_segments(table, results[{result.measure!r}], segments)",
        *takeaway.printed(["found.to_frame()", f"found.separating({first}, {second}).head(14)"]),
    ]


def _define(workspace: Workspace, result: Distances, number: int) -> Segment:
    """They start as the item in focus, a near one, and far ones."""
    item, letter, items = workspace.item().value, _LETTERS[number], workspace.by_frequency
    nearest = common_neighbours(result, item, workspace.table.counts)
    starts = [item, nearest[0], *nearest[::-1] * len(_LETTERS)]
    with st.container(horizontal=True):
        held = Several(f"{letter}.holds", items, [starts[number]]).select(
            f"{letter} holds all of", placeholder="Any items"
        )
        lacked = Several(f"{letter}.lacks", items).select("and none of", placeholder="No items")
        label = ""
        if labels := workspace.table.label_names:
            options = {"": "Any"} | {name: name for name in labels}
            label = Choice(f"{letter}.label", options).select("Label", width=200)
    return Segment(held, lacked, label or None)
