"""Whose neighbours differ between two periods, or two kinds of row."""

from functools import partial

import pandas as pd
import streamlit as st

from icdcore.analysis.rows.changes import FEWEST_CUSTOMERS, NeighbourChanges, compare_neighbours
from icdcore.analysis.rows.segments import Segment, two_halves
from icdcore.common.errors import InputError, pluralise
from icdcore.figures import answers, rows
from icdcore.figures.tables import Column
from icdcore.project import costs
from pages.rows import choices
from pages.server.cache import cached
from pages.state import links
from pages.state.items import Item
from pages.state.settings import Choice, Text
from pages.state.workspace import Workspace
from pages.widgets import downloads, tables, text

_PERIOD, _ITEM = "time", "id"  # No column that sorts rows has these names.
_LISTS = ("nearer in first", "nearer in second")


def show(workspace: Workspace) -> None:
    table, answer = workspace.table, st.container()
    with st.container(horizontal=True):
        first, second = _sides(workspace)
    model = choices.leading(workspace)
    call = "changes", compare_neighbours, table, model, first, second
    needs = costs.fitting(table, model.measure)
    found: NeighbourChanges | None
    try:
        small = choices.is_small(workspace)
        found = (workspace.compute if small else partial(workspace.on_request, "Compare them"))(
            *call, needs=needs
        )
    except InputError as refusal:  # On a small table, even the first choice may leave too few rows.
        found = None
        text.notes(refusal.args, "warning")
    if found is None:
        with answer:
            text.say("Which items keep other company in one period, or one kind of row, than in another?")
        return
    with answer:
        text.html(answers.sentence(found.sentence, found.to_frame()["item"][:1]))
    _lists(workspace, found)


def _sides(workspace: Workspace) -> tuple[Segment, Segment]:
    table, kinds = workspace.table, choices.kinds_of_row(workspace)
    timed = table.times is not None and table.times.min() < table.times.max()
    ways = {_PERIOD: "Period"} if timed else {}
    ways |= {name: name for name in kinds} | {_ITEM: "With or without an item"}
    way = Choice("changes.by", ways).select("Compare by", width=230)
    if way == _ITEM:
        item = Item("changes.item", table, workspace.item().value).select("Item", width=workspace.menu_width)
        return Segment(holds=item), Segment(lacks=item)
    if way != _PERIOD:
        first, second = (
            Choice(f"changes.{side}", kinds[way], value).select(side.capitalize(), width=230)
            for side, value in zip(("first", "second"), kinds[way], strict=False)
        )
        return Segment(where=(way, first)), Segment(where=(way, second))
    halves = cached(("halves", table.digest), lambda _: two_halves(table))

    def period(side: str, half: Segment) -> Segment:
        start = Text(f"changes.{side}.from", half.start).input(f"{side.capitalize()} from", width=150)
        end = Text(f"changes.{side}.to", half.end).input("to", width=150)
        return Segment(start=start.strip() or None, end=end.strip() or None)

    return period("first", halves[0]), period("second", halves[1])


def _lists(workspace: Workspace, found: NeighbourChanges) -> None:
    def as_text(frame: pd.DataFrame, most: int, between: str) -> pd.DataFrame:
        return frame.assign(**{name: [between.join(each[:most]) for each in frame[name]] for name in _LISTS})

    if not (changed := found.to_frame()).empty:
        tables.show(
            "changes",
            as_text(changed, 3, ", ")[["item", *_LISTS]],
            "The items whose neighbours changed",
            lambda line: links.open_item(line["item"]),
            {name: Column(f"nearer in {side}") for name, side in zip(_LISTS, found.names, strict=True)},
        )
    for side, only in zip(found.names, (found.only_first, found.only_second), strict=True):
        if only:
            text.html(rows.folded(f"{pluralise(len(only), 'item')} only in “{side}”", only))
    unit = f"{workspace.words.row}s" if workspace.table.customers is None else "customers"
    text.caption(
        f"{found.sizes[0]:,} {workspace.words.row}s against {found.sizes[1]:,}. Compared: the most "
        f"frequent items with at least {FEWEST_CUSTOMERS} {unit} on both sides. "
        "Being more or less frequent is no change."
    )
    with st.container(horizontal=True):
        downloads.table_buttons("Every item compared", "changes", lambda: as_text(found.compared, 5, " | "))
