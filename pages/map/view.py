"""The map, beside the neighbours of the chosen item."""

from functools import partial

import numpy as np
import streamlit as st

from icdcore.analysis.clustering.catalogue import CatalogueMap, catalogue_map
from icdcore.analysis.clustering.traits import plain_title
from icdcore.common.arrays import Ints
from icdcore.figures import cards
from icdcore.figures.base import to_json
from icdcore.figures.catalogues import MOST_CHARTED, catalogue_scatter
from icdcore.measures.model import Model
from icdcore.measures.nearest import WEAK
from icdcore.project import View
from icdcore.table import Table
from pages.clusters.cutting import cutting, forget_cut
from pages.map import canvas
from pages.server.cache import cached
from pages.state import links
from pages.state.screen import screen
from pages.state.settings import Choice
from pages.state.workspace import Workspace
from pages.widgets import downloads, text

_NEIGHBOURS = 8
_BYTES_AN_ITEM = 5000


def show(workspace: Workspace) -> None:
    table = workspace.table
    columns = _colour_columns(table)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        text.page_title("Where does each item lie?")
        titles = {key: plain_title(column or "cluster").capitalize() for key, column in columns.items()}
        column = (
            columns[Choice("colour", titles).select("Colour by", width=170)] if len(columns) > 1 else None
        )
        model = workspace.model(workspace.measure("tree").select("Measure", forget_cut, width=160))
    placed = workspace.compute("layout", catalogue_map, model, needs=_BYTES_AN_ITEM * len(table.items))
    if len(workspace.items) == len(table.items):  # Then the Clusters page has clusters of all the items.
        placed = workspace.compute("placed", placed.with_clusters, cutting(workspace).clusters)
    text.say(placed.sentence)
    left, right = st.columns([3, 1])
    with left:
        choose = workspace.item().set
        key = workspace.key(placed)
        canvas.draw(placed, column, key, lambda at: choose(table.items[at]), partial(_select, workspace))
        _add_to_report(placed, key)
    with right:
        _view(workspace)
        canvas.mark(placed, _neighbours(workspace, model), _lit(workspace))
    with st.container(horizontal=True, vertical_alignment="center"):
        downloads.table_buttons("Places and clusters", "map", placed.to_frame, (len(table.items), 6))
        faint = " Faint dots are rare items, each put by its nearest." * (
            len(placed.shaping) < len(table.items)
        )
        text.hint(f"Scroll to zoom, and drag to move. The sizes of islands and of gaps mean little.{faint}")


def _colour_columns(table: Table) -> dict[str, str | None]:
    """By the word that a link has for each: the clusters, the groups, then other columns of few values."""

    def few_values(_: object) -> list[str]:
        others = table.item_data.drop(columns=["id", *table.levels])
        return [str(name) for name, count in others.nunique().items() if 1 < count <= len(others) / 5]

    others = [*table.levels[1:], *cached(("colour columns", table.digest), few_values)]
    groups = {"group": table.levels[0]} if table.levels else {}
    return {"cluster": None, **groups, **{f"item.{name}": name for name in others}}


def _select(workspace: Workspace, positions: Ints) -> None:
    """By id where that finds the item, since ids make the shorter link."""
    table = workspace.table
    keys = zip(positions, map(str, table.ids[positions]), strict=True)
    workspace.look_at([key if table.find(key) == at else table.items[at] for at, key in keys])


def _lit(workspace: Workspace) -> Ints | None:
    """All that was chosen for the view, even if the charts draw only the most frequent of it."""
    table, view = workspace.table, workspace.view
    if view.group:
        return workspace.members(*view.group)
    if view.kind == "selection":
        return np.array([at for at in map(table.find, view.selection) if at is not None], int)
    return None if view.kind == "top" else workspace.positions


def _view(workspace: Workspace) -> None:
    if workspace.view.kind != "top":
        text.label("In view")
        text.caption(f"Heatmaps and trees now draw {workspace.view_words}.")
        actions = {
            "See their clusters": partial(links.go, "clusters", {"clusters.tab": None}),
            "Clear": partial(workspace.change, view=View()),
        }
        text.buttons("view", "", dict(actions))


def _neighbours(workspace: Workspace, model: Model) -> Ints:
    """Lists them, and gives the positions of the item and of those that are no weak match."""
    item = workspace.item()
    near = workspace.compute("near", model.neighbours, [item.value], _NEIGHBOURS)
    lines = near.to_frame()
    text.label(f"{item.value} has no good match" if near.unmatched else f"Most like {item.value}")
    weak = set(lines.loc[lines["confidence"] == WEAK, "neighbour"])
    markup = cards.item_list(zip(lines["neighbour"], lines["confidence"], strict=True), rare=weak)
    text.clickable("neighbours", markup, item.set)
    text.buttons("item", "", {"Open in Items": partial(links.open_item, item.value)})
    return np.append(near.items, near.positions[(near.positions >= 0) & (near.confidence != WEAK)])


def _add_to_report(placed: CatalogueMap, key: object) -> None:
    if len(placed.points) <= MOST_CHARTED:
        screen().add(
            "chart",
            cached(("map chart", key), lambda _: f'{{"figure":{to_json(catalogue_scatter(placed))}}}'),
        )
