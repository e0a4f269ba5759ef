"""Clusters: how the items group, and how far to trust it."""

from pages.clusters import axioms, clusters, maps, two_trees
from pages.state.settings import tabs
from pages.state.workspace import current
from pages.widgets import text

TABS = {
    "tree": ("Tree and clusters", clusters.show),
    "map": ("Maps", maps.show),
    "two": ("Two trees", two_trees.show),
    "axioms": ("Metric axioms", axioms.show),
}

workspace = current()
text.page_title("How do the items group?")
tabs("clusters.tab", TABS, workspace)
