"""Clusters: how the items group, and how far to trust it."""

from pages.parts import takeaway, text
from pages.parts.settings import Choice
from pages.parts.views import axioms, clusters, maps, two_trees
from pages.parts.workspace import current

TABS = {
    "tree": ("Tree and clusters", clusters.show),
    "map": ("Maps", maps.show),
    "two": ("Two trees", two_trees.show),
    "axioms": ("Metric axioms", axioms.show),
}

workspace = current()
text.page_title("How do the items group?")
tab, place = Choice("clusters.tab", {name: title for name, (title, _) in TABS.items()}).tabs()
with place:
    view = TABS[tab][1](workspace)
takeaway.python(workspace, view)
