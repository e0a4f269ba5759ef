"""Sets of rows, compared by their centroids."""

from functools import partial
from itertools import combinations

import streamlit as st

from icdcore.analysis.rows.search import example_items
from icdcore.analysis.rows.segments import Segment, SegmentDistances, compare_segments
from icdcore.common.errors import InputError
from icdcore.figures import answers, cards, profiles
from icdcore.figures.base import colour_of
from icdcore.measures import RECOMMENDED
from pages.rows import choices
from pages.server.cache import cached
from pages.state.items import Items
from pages.state.settings import Choice, Number
from pages.state.workspace import Workspace
from pages.widgets import downloads, text
from pages.widgets.charts import chart

_LETTERS = "ABCDEF"


def show(workspace: Workspace) -> None:
    table, measure = workspace.table, choices.context_measure(workspace)
    answer = st.container()
    defined = _define(workspace)
    with st.container(horizontal=True):
        Number("segments", 2, len(_LETTERS), 3).input("Segments", width=140)
        model = workspace.model(measure.buttons("Measure"))
    sizes = cached(
        ("sizes", table.digest, *defined.values()), lambda _: [len(s.rows(table)) for s in defined.values()]
    )
    filled = {letter: s for (letter, s), size in zip(defined.items(), sizes, strict=True) if size}
    empty = [
        f"{letter} ({s.name}) has no rows, so it is left out."
        for letter, s in defined.items()
        if letter not in filled
    ]
    text.notes(empty, "warning")
    if len(filled) < 2:
        raise InputError("It takes two segments with rows to compare. Loosen one.")
    found, letters = (
        workspace.compute("segments", compare_segments, table, model, [*filled.values()]),
        [*filled],
    )

    text.heading("How far apart they are")
    lines = zip(letters, found.names, found.sizes, found.to_frame().to_numpy(), strict=True)
    rows = [
        [f"{letter}: {name}", f"{size:,}", *map(cards.number, apart)] for letter, name, size, apart in lines
    ]
    text.html(cards.table(["Segment", "Rows", *letters], rows))
    choices.warnings(model)

    text.heading("What separates two of them")
    pairs = Choice("between", {a + b: f"{a} and {b}" for a, b in combinations(letters, 2)})
    first, second = map(letters.index, pairs.buttons("Pair", label_visibility="collapsed"))
    with answer:
        text.html(answers.sentence(workspace.compute("sentence", found.sentence, first, second)))
    separating(workspace, found, first, second, (found.names[first], found.names[second]), model.measure)


def separating(
    workspace: Workspace,
    found: SegmentDistances,
    first: int,
    second: int,
    names: tuple[str, str],
    measure: str,
) -> None:
    parts = workspace.compute("separating", found.separating, first, second)
    unit = f"share of the {workspace.words.row}s that hold it"
    chart(
        "separating",
        "The items that separate the two",
        profiles.back_to_back(parts, names, unit, colour_of(measure)),
    )
    differing = partial(workspace.compute, "differing", found.differing, first, second)
    with st.container(horizontal=True):
        downloads.table_buttons("Items that differ beyond chance", "differences", differing)


def _define(workspace: Workspace) -> dict[str, Segment]:
    """They start as the item in focus, a near one, and far ones, whichever measure then compares them."""
    table, item, segments = workspace.table, workspace.item().value, {}
    others = workspace.compute("examples", example_items, workspace.model(RECOMMENDED), item)
    starts = [item, others[0], *others[::-1] * len(_LETTERS)]
    for letter, start in zip(_LETTERS[: Number("segments", 2, len(_LETTERS), 3).value], starts, strict=False):
        with st.container(horizontal=True):
            held = Items(f"{letter}.holds", table, [start]).select(
                f"{letter} holds all of", placeholder="Any items"
            )
            lacked = Items(f"{letter}.lacks", table).select("and none of", placeholder="No items")
            label = ""
            if labels := table.label_names:
                options = {"": "Any"} | {name: name for name in labels}
                label = Choice(f"{letter}.label", options).select("Label", width=200)
        segments[letter] = Segment(held, lacked, label or None)
    return segments
