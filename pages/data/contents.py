"""What the table holds, and the choices that narrow it."""

from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from icdcore.common.errors import pluralise
from icdcore.figures import profiles
from icdcore.figures.base import group_colours
from icdcore.reading import near_duplicates
from pages.server.cache import cached
from pages.state import sources
from pages.state.items import Items
from pages.state.settings import Flag, Number
from pages.state.workspace import Workspace
from pages.widgets import text
from pages.widgets.charts import chart
from pages.widgets.uploads import uploader

_SHOWN_DUPLICATES = 4


def counts(workspace: Workspace) -> None:
    table = workspace.shaped
    text.facts(
        {
            "rows": f"{table.row_count:,}",
            "items": f"{len(table.items):,}",
            "ones": f"{table.matrix.nnz:,}",
            "density": f"{table.density:.{2 if table.density < 0.01 else 0}%}",
            "items a row": f"{table.mean_size:.1f}",
            "items measured": f"{len(workspace.table.items):,}",
        }
    )


def charts(workspace: Workspace) -> None:
    table = workspace.shaped
    if not table.items:
        return
    key = workspace.data.key, repr(workspace.filters)
    frequent, spread, sizes = st.columns([4, 3, 3], gap="medium")
    with frequent:
        text.label("The most frequent items")
        bars = partial(profiles.item_bars, pd.Series(table.counts, table.items), "rows", form=",")
        chart("frequent", "The most frequent items", bars, key=key)
    with spread:
        text.label("All items, by frequency")
        chart(
            "frequencies", "Every item's frequency", partial(profiles.frequency_curve, table.counts), key=key
        )
    with sizes:
        text.label("Basket sizes")
        chart(
            "sizes",
            "How many rows hold each number of items",
            partial(profiles.size_bars, table.sizes),
            key=key,
        )


def filters(workspace: Workspace) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        Number("min_count", 1, 10**9, 1).input("Fewest rows for an item")
        Number("min_size", 0, 10**6, 0).input("Smallest basket")
        Number("max_size", 0, 10**6, 0).input("Largest basket (0: any)")
        Flag("transpose").toggle("Transpose", help="Compare the rows, as if they were the items.")
    always, without = Items("always", workspace.shaped), Items("without", workspace.shaped)
    with st.container(horizontal=True):
        always.select("Items always kept", placeholder="However rare")
        without.select("Items removed", placeholder="Such as carrier bags")
    kept, total = len(workspace.table.items), pluralise(len(workspace.shaped.items), "item")
    text.caption(f"That leaves {kept:,} of {total}.")


def near_duplicate_names(workspace: Workspace) -> None:
    source, merged = workspace.data, list(workspace.filters.merges)
    text.heading("Names a slip apart")
    found = cached(("duplicates", source.key), lambda _: near_duplicates(source.table), "Comparing names")
    waiting = found[~found["merge"].isin([old for old, _ in merged])]
    if not len(found):
        text.caption("No two names are within a typing slip of each other.")
    for number, (keep, merge, kept_rows, merged_rows, _) in enumerate(
        waiting.head(_SHOWN_DUPLICATES).to_numpy()
    ):
        with st.container(horizontal=True, vertical_alignment="center", gap="small"):
            st.button(
                "Merge",
                f"merge-{number}",
                on_click=partial(_set_merges, workspace),
                args=([*merged, (merge, keep)],),
            )
            text.caption(f"“{merge}” ({pluralise(merged_rows, 'row')}) into “{keep}” ({kept_rows:,})")
    if len(waiting) > _SHOWN_DUPLICATES:
        with st.popover(f"All {len(waiting):,} pairs"):
            st.dataframe(
                waiting,
                hide_index=True,
                key="duplicates",
                on_select=partial(_merge_rows, workspace, waiting, merged),
            )
            st.caption("Tick a row to merge it, or the top box to merge them all.")
    if merged:
        st.button(
            f"Undo {pluralise(len(merged), 'merge')}", on_click=partial(_set_merges, workspace), args=([],)
        )


def _set_merges(workspace: Workspace, merges: list[tuple[str, str]]) -> None:
    workspace.change(filters=replace(workspace.filters, merges=merges))


def _merge_rows(workspace: Workspace, waiting: pd.DataFrame, merged: list[tuple[str, str]]) -> None:
    chosen = waiting.iloc[st.session_state["duplicates"]["selection"]["rows"]]
    _set_merges(workspace, [*merged, *zip(chosen["merge"], chosen["keep"], strict=True)])
    st.session_state["duplicates"] = {"selection": {"rows": []}}


def groups(workspace: Workspace) -> None:
    text.heading("Item groups")
    if workspace.groups:
        known = sum(group is not None for group in workspace.groups)
        text.caption(f"{known:,} of the {pluralise(len(workspace.groups), 'measured item')} have a group.")
        text.legend(group_colours(workspace.groups))
    elif workspace.source.groups:
        text.notes([f"{workspace.source.groups} names none of these items. Check the spelling."], "warning")
    else:
        text.caption("Groups colour the charts, and let the measures be scored against what you know.")
    text.notes(filter(None, [sources.refusal("groups")]), "error")
    uploader("A file with an item and its group on each line", "groups", partial(sources.attach, "groups"))
    if sources.attachment("groups"):
        st.button("Remove these groups", on_click=sources.attach, args=("groups", None))
