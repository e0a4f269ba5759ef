"""Items: what is like one item, what goes with it, and why."""

from pages.items import answer, disputes, explanation, probes
from pages.state.settings import tabs
from pages.state.workspace import current
from pages.widgets import neighbours

TABS = {
    "neighbours": ("Alike and together", answer.show),
    "pair": ("Explain a pair", explanation.show),
    "disputed": ("Where measures differ", disputes.show),
    "probes": ("Choose the probes", probes.show),
}

workspace = current()
item = neighbours.title_and_item(workspace, "What is like this item?", "Item")
tabs("items.tab", TABS, workspace, item)
