"""An item's nearest neighbours, a column a measure."""

from collections.abc import Iterable, Sequence
from functools import partial

import streamlit as st

from icdcore.analysis.pairs.association import INSTEAD
from icdcore.figures import cards
from icdcore.measures.matrix import Distances
from pages.state import links
from pages.state.workspace import TITLES, Workspace
from pages.widgets import parameters, text

SHOWN = 8


def title_and_item(workspace: Workspace, question: str, label: str) -> str:
    """A page's title, beside the choice of the item that it is about."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        text.page_title(question)
        return workspace.item().select(label, width=workspace.menu_width)


def item_cards(name: str, item: str, markup: Iterable[str]) -> None:
    """Cards in which a click on an item explains its pair with `item`."""
    text.clickable(name, cards.grid(markup), lambda other: links.open_pair(item, other))


def side_by_side(workspace: Workspace, item: str) -> None:
    comparison, results = workspace.comparison(), workspace.results()
    instead = list(comparison.partners(item, INSTEAD)["item"])
    marks = dict.fromkeys(instead, "instead")
    item_cards(
        "neighbours", item, [cards.neighbours(r, item, SHOWN, marks, rare=comparison.rare) for r in results]
    )
    rows = int(workspace.table.counts[workspace.table.position(item)])
    remarks = [f"{item} is in {rows:,} of {workspace.table.row_count:,} rows."]
    if item in comparison.rare:
        remarks.append("That is few, so its neighbours are partly noise.")
    if any(comparison.rare.intersection(result.nearest_names(item)[:SHOWN]) for result in results):
        remarks.append(
            f"Faint items are in fewer than {comparison.rare_below:,}, and may be close by chance."
        )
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
                automatic = partial(parameters.use, workspace, result.measure, {})
                st.button("Use the automatic setting", on_click=automatic, key=f"uncollapse-{result.measure}")
