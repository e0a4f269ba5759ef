"""The data, what to look at, which rows count, and the measures."""

from functools import partial

import streamlit as st

from icdcore.common.errors import pluralise
from icdcore.measures import DEFAULT_MEASURES
from icdcore.samples import SAMPLES
from pages.state import sources
from pages.state.settings import Several
from pages.state.workspace import TITLES, Workspace
from pages.widgets import parameters, row_filters, text, view_chooser
from pages.widgets.uploads import uploader


def show(workspace: Workspace | None) -> None:
    with st.sidebar:
        sources.choice().select("Data set", sources.switched)
        with st.container(gap="xsmall"):
            if workspace:
                _about(workspace)
                view_chooser.show(workspace)
                row_filters.show(workspace)
        with st.container(gap="xsmall"):
            Several("measures", TITLES, DEFAULT_MEASURES).select("Measures", placeholder="Choose measures")
            if workspace:
                parameters.panel(workspace)
        uploader("Open your own file", "sidebar")
        if workspace and not workspace.source.sample:
            _products(workspace)


def _about(workspace: Workspace) -> None:
    if name := workspace.source.sample:
        text.caption(f"{SAMPLES[name].description} {SAMPLES[name].credit}.")
    elif reading := workspace.data.reading:
        count = len(workspace.original.notes)
        text.caption(reading.sentence + (f" The Data page has {pluralise(count, 'note')}." if count else ""))


def _products(workspace: Workspace) -> None:
    about = "A line an item: its id, with any of its name, groups, brand and size."
    uploader("Add a products file", "products", partial(sources.attach, "products"), help=about)
    if refusal := sources.refusal("products"):
        text.error(f"{refusal} The Data page has its options.")
    elif workspace.source.products:
        text.caption(f"Names and groups come from {workspace.source.products}.")
