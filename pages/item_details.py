"""Items: one item's neighbours, and why two items are close."""

import streamlit as st

from pages.parts import takeaway, text
from pages.parts.settings import tabs
from pages.parts.views import explanation, item_neighbours, probes
from pages.parts.workspace import current

TABS = {
    "neighbours": ("Neighbours", item_neighbours.show),
    "pair": ("Explain a pair", explanation.show),
    "disputed": ("Disputed items", item_neighbours.disputed),
    "probes": ("Choose the probes", probes.show),
}

workspace = current()
with st.container(horizontal=True, vertical_alignment="bottom"):
    text.page_title("Why is this item close to those?")
    item = workspace.item().select("Item", width=300)
view = tabs("items.tab", TABS, workspace, item)
takeaway.python(workspace, view)
