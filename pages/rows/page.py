"""Rows: the paper's other two distances, between rows and between sets of rows."""

from pages.rows import labels, nearest, segments
from pages.state.settings import tabs
from pages.state.workspace import current
from pages.widgets import text

TABS = {
    "nearest": ("Nearest rows", nearest.show),
    "segments": ("Segments", segments.show),
    "labels": ("Compare labels", labels.show),
}

workspace = current()
text.page_title("Which rows are alike?")
tabs("rows.tab", TABS, workspace)
