"""Compare: the measures side by side."""

import streamlit as st

from icdcore.analysis.clustering.clusters import cut
from pages.compare import agreement, nearest, pairs, scoreboard
from pages.data import alternatives
from pages.state.workspace import TITLES, current
from pages.widgets import downloads, heatmaps, neighbours, text

workspace = current()
alternatives.offer_refinements(workspace.data)
nearest.show(workspace, neighbours.title_and_item(workspace, "Which items are alike?", "Nearest to"))
neighbours.warnings(workspace, workspace.results())

text.heading("Every pair at a glance", f"In view: {workspace.view_words}. Bright is close.")
heatmaps.side_by_side(workspace)
leading = workspace.result()
blocks = workspace.compute("clusters", cut, leading, workspace.tree(leading))
text.say(f"Under {TITLES[leading.measure]}: {blocks.sentence}")
text.hint("Drag to zoom in on the names, double-click to zoom out, and click a cell for its explanation.")

text.heading("Pair by pair")
pairs.show(workspace)
if len(workspace.measures) > 1:
    text.heading("Do the measures agree?")
    agreement.show(workspace)
agreement.convergence(workspace)

text.heading("Which measure works on this data?")
scoreboard.show(workspace)

with st.popover("Distance matrices", icon=":material/grid_on:"):
    for result in workspace.results():
        with st.container(horizontal=True, gap="xsmall"):
            title = f"{TITLES[result.measure]} matrix"
            downloads.table_buttons(title, result.measure, lambda result=result: result, result.shape)  # type: ignore[misc]
