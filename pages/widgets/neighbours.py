"""What the pages about one item share."""

from collections.abc import Iterable, Sequence
from functools import partial

import streamlit as st

from icdcore.analysis.pairs.portrait import Portrait, groups_of, portrait
from icdcore.common.errors import pluralise
from icdcore.figures import cards
from icdcore.measures.matrix import Distances
from icdcore.measures.model import Model
from pages.state import links
from pages.state.binding import button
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


def portrait_of(workspace: Workspace, item: str, within: str | None = None) -> Portrait:
    """It needs only the leading measure."""
    return workspace.compute("portrait", portrait, workspace.model(), item, SHOWN, within)


def details(workspace: Workspace, item: str) -> str:
    """Where an item stands in the range, and how much there is to judge it by."""
    table = workspace.table
    position = table.position(item)
    key = str(table.ids[position])
    rows = f"in {table.counts[position]:,} of {pluralise(table.row_count, workspace.words.row)}"
    parts = [groups_of(table, position), "" if key in item else f"id {key}", rows]
    words = " · ".join(filter(None, parts))
    return words.capitalize() if words == rows else words


def warnings(workspace: Workspace, results: Sequence[Distances | Model]) -> None:
    """What a result says about itself, or a model about the item in focus, and a way out of a collapse."""
    focus = workspace.table.positions([workspace.item().value])
    notes = {r: r.notes_for(focus) if isinstance(r, Model) else r.notes for r in results}
    with st.container(key="warnings"):
        text.notes([f"{TITLES[r.measure]}: {note}" for r in results for note in notes[r]], "warning")
        for result in results:
            # The automatic setting is the way out, so only a chosen one is checked here.
            if result.run and result.parameters and result.run.collapse.collapsed:
                text.notes([f"{TITLES[result.measure]}: {result.run.collapse.sentence}"], "warning")
                automatic = partial(parameters.use, workspace, result.measure, {})
                button("Use the automatic setting", f"uncollapse-{result.measure}", automatic)
