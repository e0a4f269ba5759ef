"""Rows: what is like a basket, and how sets of rows differ."""

from pages.rows import changes, labels, nearest, segments
from pages.state.settings import tabs
from pages.state.workspace import current
from pages.widgets import text

TABS = {
    "nearest": ("Nearest rows", nearest.show),
    "segments": ("Segments", segments.show),
    "labels": ("Compare labels", labels.show),
    "changes": ("What changed", changes.show),
}

workspace = current()
text.page_title("Which rows are alike?")
tabs("rows.tab", TABS, workspace)
