"""What is like an item and what goes with it, under the leading measure alone."""

import pandas as pd
import streamlit as st

from icdcore.analysis.pairs.substitutes import substitutes
from icdcore.figures import answers
from pages.state import links
from pages.state.settings import Choice
from pages.state.workspace import Workspace
from pages.widgets import downloads, neighbours, text

_SUBSTITUTES, _COLUMNS = 5, 14


def show(workspace: Workspace, item: str) -> None:
    table, words = workspace.table, workspace.words
    levels = {"": "Among all items"} | {
        level: f"Within its {level.replace('_', ' ')}" for level in table.levels
    }
    among = Choice("within", levels)
    within = among.value or None
    found = neighbours.portrait_of(workspace, item, within)
    names = [item, *found.substitutes, *found.matches, *found.together["neighbour"]]
    text.html(answers.sentence(found.sentence, names))
    with st.container(horizontal=True, vertical_alignment="center"):
        text.caption(neighbours.details(workspace, item))
        if table.levels:
            among.select("Alike", label_visibility="collapsed", width=240)
    markup = answers.portrait_cards(found, workspace.leading, words.row, words.together)
    text.clickable("portrait", markup, lambda other: links.open_pair(item, other, workspace.leading))
    text.hint("Click an item to see what the two share.")
    neighbours.warnings(workspace, [workspace.model()])

    def of_every_item() -> pd.DataFrame:
        return workspace.compute(
            "substitutes", substitutes, workspace.model(), None, _SUBSTITUTES, within
        ).to_frame()

    with st.container(horizontal=True, gap="xsmall"):
        if workspace.leading in workspace.context_measures:
            shape = _SUBSTITUTES * len(table.items), _COLUMNS
            downloads.table_buttons("Every item's substitutes", "substitutes", of_every_item, shape)
        downloads.table_buttons("These two lists", "item", found.to_frame)
