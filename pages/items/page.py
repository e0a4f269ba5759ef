"""Items: one item's neighbours, and why two items are close."""

from pages.items import explanation, item_neighbours, probes
from pages.state.settings import tabs
from pages.state.workspace import current
from pages.widgets import neighbours

TABS = {
    "neighbours": ("Neighbours", item_neighbours.show),
    "pair": ("Explain a pair", explanation.show),
    "disputed": ("Disputed items", item_neighbours.disputed),
    "probes": ("Choose the probes", probes.show),
}

workspace = current()
item = neighbours.title_and_item(workspace, "Why is this item close to those?", "Item")
tabs("items.tab", TABS, workspace, item)
