"""Compare: the measures side by side."""

import streamlit as st

from pages.compare import agreement, pairs, scoreboard
from pages.data import alternatives
from pages.state.workspace import TITLES, current
from pages.widgets import downloads, heatmaps, neighbours, text

workspace = current()
alternatives.offer_refinements(workspace.data)
item = neighbours.title_and_item(workspace, "Which items are alike?", "Nearest to")
neighbours.side_by_side(workspace, item)
neighbours.warnings(workspace, workspace.results())

text.heading("Every pair at a glance", "Bright is close, and colour follows rank within each measure.")
text.hint("Drag to zoom in on the names, double-click to zoom out, and click a cell for its explanation.")
heatmaps.side_by_side(workspace)

text.heading("Pair by pair")
pairs.show(workspace)
if len(workspace.measures) > 1:
    text.heading("Do the measures agree?")
    agreement.show(workspace)
agreement.convergence(workspace)

text.heading(
    "Which measure works on this data?",
    "The twin test splits some items in two, like a brand and its small rival, "
    "and sees which measure finds them again. Neighbours are also scored against any groups in the data.",
)
scoreboard.show(workspace)

with st.popover("Distance matrices", icon=":material/grid_on:"):
    for result in workspace.results():
        with st.container(horizontal=True, gap="xsmall"):
            title = f"{TITLES[result.measure]} matrix"
            downloads.table_buttons(title, result.measure, lambda result=result: result, result.shape)  # type: ignore[misc]
