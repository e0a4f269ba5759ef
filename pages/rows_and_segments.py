"""Rows: the paper's other two distances, between rows and between sets of rows."""

from pages.parts import takeaway, text
from pages.parts.settings import tabs
from pages.parts.views import labels, rows, segments
from pages.parts.workspace import current

TABS = {
    "nearest": ("Nearest rows", rows.show),
    "segments": ("Segments", segments.show),
    "labels": ("Compare labels", labels.show),
}

workspace = current()
text.page_title("Which rows are alike?")
view = tabs("rows.tab", TABS, workspace)
takeaway.footer(workspace, view)
