"""Which items the heatmaps and trees draw."""

import numpy as np
import streamlit as st

from icdcore.common.errors import pluralise
from icdcore.common.limits import MAX_ITEMS
from icdcore.project import View
from pages.state.binding import bound
from pages.state.items import Item, Items
from pages.state.settings import Number
from pages.state.workspace import Workspace
from pages.widgets import text

_KINDS = {
    "top": "The most frequent items",
    "group": "A group",
    "around": "An item's neighbourhood",
    "selection": "A selection",
}
_MOST_LISTED, _LARGE = 40, 500


def show(workspace: Workspace) -> None:
    table, view = workspace.table, workspace.view
    if len(table.items) < 2:
        return
    kinds = [kind for kind in _KINDS if kind != "group" or table.levels or view.group]
    ties = bound("look", view.kind, lambda kind: workspace.change(view=_first_view(workspace, kind)), kinds)
    about = "What the heatmaps and trees draw. Distances and neighbours always come from the whole table."
    st.selectbox("Look at", kinds, kinds.index(view.kind), _KINDS.__getitem__, help=about, **ties)
    if view.group:
        _group(workspace, *view.group)
    elif view.around is not None:
        around = Item("around", table)
        around.default = ""  # The most frequent item must be written, too.
        around.select("Around")
    elif 0 < len(view.selection) <= _MOST_LISTED:
        Items("selection", table).select("Selected")
    size = View(None, view.group, view.around, view.selection).size
    Number("top", 2, MAX_ITEMS, size).input("Most items drawn", step=10 if view.around else 50)
    words = workspace.view_words
    text.caption(f"{words[0].upper()}{words[1:]}, in {pluralise(table.row_count, workspace.words.row)}")


def _group(workspace: Workspace, level: str, group: str) -> None:
    table, top = workspace.table, workspace.view.top
    if len(levels := list(dict.fromkeys([*table.levels, level]))) > 1:
        ties = bound("level", level, lambda new: workspace.change(view=_group_view(workspace, new)), levels)
        st.selectbox("Level", levels, levels.index(level), **ties)
    sizes = {name: len(members) for name, members in workspace.groups_at(level).items()}
    ties = bound("group", group, lambda new: workspace.change(view=View(top, (level, new))), sizes)
    st.selectbox("Group", list(sizes), list(sizes).index(group), lambda g: f"{g} ({sizes[g]:,})", **ties)


def _first_view(workspace: Workspace, kind: str) -> View:
    """Each kind starts from the item in focus. A selection starts as the items in view, if they are few."""
    table, item = workspace.table, workspace.item().value
    if kind == "group":  # At the middle level. Of two, a large table starts at the finer.
        return _group_view(workspace, table.levels[(len(table.levels) - (len(table.items) < _LARGE)) // 2])
    if kind == "selection":
        few = len(workspace.items) <= _MOST_LISTED
        return View(
            selection=tuple(workspace.items if few else dict.fromkeys([item, *table.by_frequency[:2]]))
        )
    return View(around=item) if kind == "around" else View()


def _group_view(workspace: Workspace, level: str) -> View:
    """The group of the item in focus if that is in view, else of the most frequent item that is."""
    table, view = workspace.table, workspace.view
    focus = table.position(workspace.item().value)
    near = workspace.positions if view.group else np.array([focus])
    ranked = near[np.lexsort((-table.counts[near], near != focus))]
    own = table.item_data[level].iloc[ranked].explode().dropna().astype(str)
    group = next(iter([*own[:1], *workspace.groups_at(level)]), None)
    return View(view.top) if group is None else View(view.top, (level, group))
