"""Data: how the file was read, what it holds, and which part of it is measured."""

import streamlit as st

from pages.data import contents, reading
from pages.state import sources
from pages.state.workspace import current, loaded
from pages.widgets import text

text.page_title("Was the data read right?")
if failure := sources.files().failure:
    reading.failed(*failure)
workspace = loaded()
if workspace is None:
    reading.ways_in()
    if sources.choice().value != sources.OWN or sources.awaited():
        current()
else:
    if workspace.source.sample:
        reading.ways_in()
    contents.counts(workspace)
    reading.account(workspace, controls=failure is None)
    contents.charts(workspace)
    text.heading("Which part is measured?", "These choices hold on every page.")
    contents.filters(workspace)
    left, right = st.columns(2, gap="medium")
    with left:
        contents.near_duplicate_names(workspace)
    with right:
        contents.groups(workspace)
    if not workspace.source.sample:
        text.heading("Open other data", "It stays in this visit. Nobody else can see it.")
        reading.ways_in()
