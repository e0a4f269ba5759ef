"""Compare: the measures side by side."""

import streamlit as st

from icdcore.script import call
from pages.parts import takeaway, text
from pages.parts.views import agreement, heatmaps, neighbours, pairs, scoreboard
from pages.parts.workspace import current

workspace = current()
with st.container(horizontal=True, vertical_alignment="bottom"):
    text.page_title("Which items are alike?")
    item = workspace.item().select("Nearest to", width=300)
neighbours.side_by_side(workspace, item)
neighbours.warnings(workspace, workspace.results())

text.heading(
    "Every pair at a glance",
    "Bright is close, and colour follows rank within each measure. "
    "Drag to zoom in on the names, double-click to zoom out, and click a cell for its explanation.",
)
heatmaps.side_by_side(workspace)

text.heading("Pair by pair")
view = [
    call("icdcore.neighbour_table", takeaway.RESULTS, item, neighbours.SHOWN),
    pairs.show(workspace),
]
if len(workspace.measures) > 1:
    text.heading("Do the measures agree?")
    view.append(agreement.show(workspace))
agreement.convergence(workspace)

text.heading(
    "Which measure works on this data?",
    "The twin test splits some items in two, like a brand and its small rival, "
    "and sees which measure finds them again. Neighbours are also scored against any groups in the data.",
)
scoreboard.show(workspace)

text.heading("Take it away")
with st.container(horizontal=True, gap="xsmall"):
    takeaway.report_button(workspace)
    with st.popover("Distance matrices", icon=":material/grid_on:"):
        takeaway.matrices(workspace)
takeaway.python(workspace, [takeaway.COMPARISON, *takeaway.printed(view)])
