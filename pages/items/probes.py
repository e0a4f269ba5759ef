"""Probe distance from a chosen point of view."""

import pandas as pd
import streamlit as st

from icdcore.analysis.pairs.disagreement import neighbour_table
from icdcore.common.errors import pluralise
from icdcore.figures import cards
from icdcore.figures.base import colour_of
from pages.state.items import Items
from pages.state.settings import Several
from pages.state.workspace import Workspace
from pages.widgets import neighbours, text

_SHOWN = 10


def show(workspace: Workspace, item: str) -> None:
    text.caption(
        "The probe measure judges two items by how often other items, the probes, come with them. "
        "Choosing the probes chooses a point of view, and it holds on every page."
    )
    table = workspace.table
    members = table.groups.members(table.items) if table.groups else {}
    by_item, by_group = Items("probes", table), Several("probe.groups", members.keys())
    with st.container(horizontal=True):
        by_item.select("Probes by item", placeholder="All items")
        by_group.select(
            "Probes by group", placeholder="Any group" if members else "No groups", disabled=not members
        )
    chosen = workspace.model("probe")
    before, after = (
        workspace.compute(name, neighbour_table, [model], item, _SHOWN)
        for name, model in (("by_all", workspace.model("probe", {})), ("by_probes", chosen))
    )
    probes = chosen.parameters.get("probes")
    title = f"By {pluralise(len(probes), 'chosen probe')}" if probes else "By your probes (none chosen yet)"
    neighbours.item_cards(
        "probes", item, [_card("By all items", before, after, "lost"), _card(title, after, before, "gained")]
    )
    if probes:
        kept = int(after["item"].isin(before["item"]).sum())
        text.say(f"Of the {len(before)} nearest to {item}, {kept or 'none'} stay under your probes.")
    neighbours.warnings(workspace, [chosen])


def _card(title: str, own: pd.DataFrame, other: pd.DataFrame, mark: str) -> str:
    marks = dict.fromkeys(set(own["item"]) - set(other["item"]), mark)
    lines = zip(own["item"], map(cards.number, own["distance"]), strict=True)
    return cards.card(title, "", cards.item_list(lines, marks), colour_of("probe"))
