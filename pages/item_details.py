"""Items: one item's neighbours, and why two items are close."""

from pages.parts import takeaway
from pages.parts.settings import tabs
from pages.parts.views import explanation, item_neighbours, neighbours, probes
from pages.parts.workspace import current

TABS = {
    "neighbours": ("Neighbours", item_neighbours.show),
    "pair": ("Explain a pair", explanation.show),
    "disputed": ("Disputed items", item_neighbours.disputed),
    "probes": ("Choose the probes", probes.show),
}

workspace = current()
item = neighbours.title_and_item(workspace, "Why is this item close to those?", "Item")
view = tabs("items.tab", TABS, workspace, item)
takeaway.footer(workspace, view)
