"""Clusters: how the items in view group, and how far to trust it."""

from pages.clusters import clusters, two_trees
from pages.state import links
from pages.state.settings import tabs
from pages.state.store import store
from pages.state.workspace import current
from pages.widgets import text

TABS = {"tree": ("Clusters", clusters.show), "two": ("Two trees", two_trees.show)}

# Links to two former tabs lead to where those things are now.
linked = store().get("clusters.tab") if "clusters.tab" in store().unchecked else ""
if linked == "map":
    links.go("map", {"clusters.tab": None})
    links.follow("clusters")
elif linked == "axioms":
    links.go("clusters", {"clusters.tab": None, "details": "1"})
elif store().unchecked & {"linkage", "cut", "optimal"}:
    store().put("details", "1")  # A link that changes the method opens with the method in sight.

workspace = current()
text.page_title("How do the items group?")
tabs("clusters.tab", TABS, workspace)
