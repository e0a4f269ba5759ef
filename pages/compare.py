"""Compare: the measures side by side."""

from icdcore.export.script import call
from pages.parts import takeaway, text
from pages.parts.data import alternatives
from pages.parts.views import agreement, heatmaps, neighbours, pairs, scoreboard
from pages.parts.workspace import current

workspace = current()
alternatives.offer_refinements(workspace.source)
item = neighbours.title_and_item(workspace, "Which items are alike?", "Nearest to")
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
takeaway.footer(workspace, [takeaway.COMPARISON, *takeaway.printed(view)], matrices=True)
