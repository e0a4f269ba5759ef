"""Clusters: how the items group, and how far to trust it."""

from pages.parts import takeaway, text
from pages.parts.settings import tabs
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
view = tabs("clusters.tab", TABS, workspace)
takeaway.footer(workspace, view)
