"""The data set, how many items to keep, and the measures."""

import streamlit as st

from icdcore.common.errors import pluralise
from pages.parts import filter_settings, parameters, sources, text
from pages.parts.workspace import CHOSEN, TITLES, Workspace


def show() -> None:
    st.session_state["workspace"] = None
    source = sources.current()
    with st.sidebar:
        sources.choice().select("Data set", sources.switched)
        about = st.empty()
        filter_settings.TOP.input("Most frequent items to keep", step=50)
        kept = st.empty()
        CHOSEN.select("Measures", placeholder="Choose measures")
        details = st.container()
        sources.uploader("Open your own file", "sidebar")
    if source is None:
        return
    workspace = st.session_state["workspace"] = Workspace(source, *filter_settings.filtered(source))
    with about:
        if source.sample:
            text.caption(f"{source.sample.description} {source.sample.credit}.")
        elif source.reading:
            notes = (
                f" The Data page has {pluralise(len(source.table.notes), 'note')}."
                if source.table.notes
                else ""
            )
            text.caption(source.reading.sentence + notes)
    with kept:
        items = f"{len(workspace.table.items):,} of {pluralise(len(workspace.all_items.items), 'item')}"
        text.caption(f"{items}, in {pluralise(workspace.table.row_count, 'row')}")
    with details:
        _measure_settings(workspace)


def _measure_settings(workspace: Workspace) -> None:
    for measure in CHOSEN.value:
        if parameters.has_controls(measure):
            panel = st.expander(f"{TITLES[measure]} settings", key=f"panel-{measure}", on_change="rerun")
            if panel.open:
                with panel:
                    parameters.controls(measure, workspace.preset(measure))
    # A setting away from its default changes every page, so it is always in sight.
    for measure in CHOSEN.value:
        if given := workspace.parameters(measure):
            text.caption(f"{TITLES[measure]}: {parameters.describe(given)}")
