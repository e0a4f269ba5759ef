"""Probe distance from a chosen point of view."""

import streamlit as st

from icdcore.analysis.pairs.disagreement import change_between
from icdcore.common.errors import pluralise
from icdcore.figures import cards
from pages.state.items import Items
from pages.state.settings import Several
from pages.state.workspace import Workspace
from pages.widgets import neighbours, text

_SHOWN = 10


def show(workspace: Workspace, item: str) -> None:
    text.caption(
        "Probes are the items that others are judged by: a point of view. The choice holds on every page."
    )
    table = workspace.table
    members = table.groups.members(table.items) if table.groups else {}
    by_item, by_group = Items("probes", table), Several("probe.groups", members.keys())
    with st.container(horizontal=True):
        by_item.select("Probes by item", placeholder="All items")
        by_group.select(
            "Probes by group", placeholder="Any group" if members else "No groups", disabled=not members
        )
    everything, chosen = workspace.result("probe", {}), workspace.result("probe")
    change = change_between(everything, chosen, item, _SHOWN)
    probes = chosen.parameters.get("probes")
    title = f"By {pluralise(len(probes), 'chosen probe')}" if probes else "By your probes (none chosen yet)"
    lists = [
        cards.neighbours(everything, item, _SHOWN, dict.fromkeys(change.lost, "lost"), "By all items"),
        cards.neighbours(chosen, item, _SHOWN, dict.fromkeys(change.gained, "gained"), title),
    ]
    neighbours.item_cards("probes", item, lists)
    if probes:
        text.caption(f"Over all pairs, the two rankings correlate at {change.rank_agreement:.2f}.")
    neighbours.warnings(workspace, [chosen])
