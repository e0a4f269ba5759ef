"""Sets of rows, compared by their centroids."""

import streamlit as st

from icdcore.analysis.segments import Segment, compare_segments
from icdcore.errors import InputError
from icdcore.figures import cards, profiles
from icdcore.figures.base import colour_of
from icdcore.matrix import Distances
from icdcore.measures import MEASURES
from icdcore.script import Name, call
from pages.parts import takeaway, text
from pages.parts.charts import chart
from pages.parts.settings import Choice, Number, Several
from pages.parts.views import neighbours
from pages.parts.workspace import Workspace

_LETTERS = "ABCDEF"


def show(workspace: Workspace) -> list[str]:
    context = [name for name in workspace.measures if MEASURES[name].family == "context"]
    if not context:
        raise InputError("Segments need a context measure. Add ICD in the sidebar.")
    table = workspace.table
    labels = (
        []
        if table.labels is None
        else [str(label) for label in table.labels.value_counts().loc[lambda n: n > 0].index]
    )
    with st.container(horizontal=True):
        result = workspace.result(workspace.measure("segments.by", context, "icd").buttons("Smoothed by"))
        count = Number("segments", 2, len(_LETTERS), 2 if len(labels) == 2 else 3).input(
            "Segments", width=140
        )
    segments = [_define(workspace, result, number, labels) for number in range(count)]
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


def _define(workspace: Workspace, result: Distances, number: int, labels: list[str]) -> Segment:
    """They start as the labels, or else as the item in focus, its nearest, and its farthest."""
    item, letter = workspace.item().value, _LETTERS[number]
    nearest = result.nearest_names(item)
    starts = [item, nearest[0], *nearest[::-1] * len(_LETTERS)]
    by_label = number < len(labels)
    items = workspace.by_frequency
    with st.container(horizontal=True):
        holds = Several(f"{letter}.holds", items, [] if by_label else [starts[number]])
        held = holds.select(f"{letter} holds all of", placeholder="Any items")
        lacked = Several(f"{letter}.lacks", items).select("and none of", placeholder="No items")
        label = ""
        if labels:
            options = {"": "Any"} | {name: name for name in labels}
            label = Choice(f"{letter}.label", options, labels[number] if by_label else "").select(
                "Label", width=200
            )
    return Segment(held, lacked, label or None)
