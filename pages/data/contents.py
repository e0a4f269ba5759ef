"""What the table holds, and the choices that narrow it."""

from functools import partial

import pandas as pd
import streamlit as st

from icdcore.common.errors import pluralise
from icdcore.figures import profiles
from pages.state.items import Items
from pages.state.settings import Flag, Number
from pages.state.workspace import Workspace
from pages.widgets import text
from pages.widgets.charts import chart


def counts(workspace: Workspace) -> None:
    table = workspace.shaped
    text.facts(
        {
            "rows": f"{table.row_count:,}",
            "items": f"{len(table.items):,}",
            "purchases" if workspace.words.row == "basket" else "entries": f"{table.matrix.nnz:,}",
            "of the cells filled": f"{table.density:.{2 if table.density < 0.01 else 0}%}",
            "items a row": f"{table.mean_size:.1f}",
            "items measured": f"{len(workspace.table.items):,}",
        }
    )


def charts(workspace: Workspace) -> None:
    table = workspace.shaped
    if not table.items:
        return
    text.heading("What does it hold?")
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
