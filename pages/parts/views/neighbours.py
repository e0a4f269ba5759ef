"""An item's nearest neighbours, a column a measure."""

from collections.abc import Iterable, Sequence

import streamlit as st

from icdcore.analysis.association import INSTEAD
from icdcore.figures import cards
from icdcore.matrix import Distances
from pages.parts import links, text
from pages.parts.parameters import Iteration
from pages.parts.workspace import TITLES, Workspace

SHOWN = 8


def item_cards(name: str, item: str, markup: Iterable[str]) -> None:
    """Cards in which a click on an item explains its pair with `item`."""
    text.clickable(name, cards.grid(markup), lambda other: links.open_pair(item, other))


def side_by_side(workspace: Workspace, item: str, count: int = SHOWN) -> None:
    comparison = workspace.comparison()
    instead = list(comparison.partners(item, INSTEAD)["item"])
    marks = dict.fromkeys(instead, "instead")
    item_cards("neighbours", item, [cards.neighbours(r, item, count, marks) for r in workspace.results()])
    rows = int(workspace.table.counts[workspace.table.position(item)])
    remarks = [f"{item} is in {rows:,} of {workspace.table.row_count:,} rows."]
    if rows < comparison.rare_below:
        remarks.append("That is few, so its neighbours are partly noise.")
    if instead:
        remarks.append("“Instead” marks an item with a similar context that it meets less often than chance.")
    text.caption(" ".join([*remarks, "Click an item to see why it is close."]))


def warnings(workspace: Workspace, results: Sequence[Distances]) -> None:
    """What each result says about itself, and a way out of a collapse."""
    with st.container(key="warnings"):
        text.notes([f"{TITLES[r.measure]}: {note}" for r in results for note in r.notes], "warning")
        for result in results:
            # The automatic setting is the way out, so only a chosen one is checked here.
            if result.run and result.parameters and result.run.collapse.collapsed:
                text.notes([f"{TITLES[result.measure]}: {result.run.collapse.sentence}"], "warning")
                automatic = Iteration(result.measure, workspace.preset(result.measure)).use
                st.button("Use the automatic setting", on_click=automatic, key=f"uncollapse-{result.measure}")
