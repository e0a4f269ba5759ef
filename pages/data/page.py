"""Data: how the file was read, what it holds, and which part of it is measured."""

import streamlit as st

from icdcore.reading import ReadingError
from pages.data import contents, merges, products, reading, roles
from pages.state import sources
from pages.state.workspace import Workspace, current, loaded
from pages.widgets import text


def _describe(workspace: Workspace, can_change: bool) -> None:
    if workspace.source.sample:
        reading.ways_in()
    contents.counts(workspace)
    reading.account(workspace, can_change)
    if not workspace.source.sample or sources.attachment("products"):
        products.show(workspace)
    contents.charts(workspace)
    text.heading("Which part is measured?", "These choices hold on every page.")
    contents.filters(workspace)
    left, right = st.columns(2, gap="medium")
    with left:
        merges.show(workspace)
    with right:
        products.groups(workspace)
    if not workspace.source.sample:
        text.heading("Open other data", "It stays in this visit. Nobody else can see it.")
        reading.ways_in()


st.html(roles.STYLE)
failure = sources.files().failure
if failure and isinstance(failure[1], ReadingError) and failure[1].choices:
    reading.question(failure[0], failure[1])
else:
    text.page_title("Was the data read right?")
    if failure:
        reading.failed(*failure)
    if workspace := loaded():
        _describe(workspace, can_change=failure is None)
    else:
        reading.ways_in()
        if sources.choice().value != sources.OWN or sources.awaited():
            current()
