"""Rows: the paper's other two distances, between rows and between sets of rows."""

from pages.parts import takeaway, text
from pages.parts.settings import Choice
from pages.parts.views import rows, segments
from pages.parts.workspace import current

TABS = {
    "nearest": ("Nearest rows", rows.show),
    "segments": ("Segments", segments.show),
    "labels": ("Predicting labels", rows.accuracy),
}

workspace = current()
text.page_title("Which rows are alike?")
tab, place = Choice("rows.tab", {name: title for name, (title, _) in TABS.items()}).tabs()
with place:
    view = TABS[tab][1](workspace)
takeaway.python(workspace, view)
