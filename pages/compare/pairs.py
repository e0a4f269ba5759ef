"""The comparison table: a row a pair."""

import streamlit as st

from icdcore import export
from icdcore.common.arrays import Ints
from icdcore.common.errors import pluralise
from pages.state import links
from pages.state.settings import Choice, Number, Text
from pages.state.workspace import Workspace
from pages.widgets import downloads, tables, text

_SHOWN = 500
_VIEWS = {
    "similar": "Most similar",
    "distant": "Most distant",
    "disagree": "Measures disagree most",
    "substitutes": "Likely substitutes",
    "together": "Bought together",
}


def show(workspace: Workspace) -> None:
    comparison = workspace.comparison()
    offered = {name: title for name, title in _VIEWS.items() if comparison.offers(name)}
    view = Choice("view", offered).buttons("View", label_visibility="collapsed")
    with st.container(horizontal=True):
        search = Text("search").input("Search", placeholder="One name, or two with a comma", type="search")
        by = workspace.measure("by").select(
            "Ranked by", disabled=view not in ("similar", "distant"), width=190
        )
        rare = Number("rare", 0, 10**9, comparison.rare_below).input(
            "Rare below (rows)",
            width=170,
            help="Pairs with a rarer item come last: their distances are noisy.",
        )

    def order(limit: int | None = None) -> Ints:
        return comparison.order(view, by, search=search, rare_below=rare, limit=limit)

    frame = workspace.compute(
        "pairs", comparison.pairs, view, by, search=search, rare_below=rare, limit=_SHOWN
    )
    lift = st.column_config.NumberColumn(
        format="%.2f", help="How many times more often than chance they meet."
    )
    verdict = "What lift's 95% interval says. Only pairs with a similar context can be bought instead."
    # The measure that orders the rows comes first, since long names can push the last out of sight.
    leading = comparison.judge if view == "substitutes" else by
    measures = sorted(comparison.results, key=lambda name: name != leading)
    columns = ["item A", "item B", "shared rows", "lift", "verdict"]
    tables.show(
        "pairs",
        frame[columns + [column for name in measures for column in (name, f"{name} rank")]],
        "Pairs of items with each measure's distance and rank",
        lambda row: links.open_pair(row["item A"], row["item B"]),
        {"lift": lift, "verdict": {"help": verdict}, "shared rows": {"label": "shared"}},
    )
    whole = len(frame) < _SHOWN
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        shown = (
            f"{len(frame):,} of {pluralise(comparison.pair_count, 'pair')}"
            if whole
            else f"The first {_SHOWN} pairs"
        )
        text.caption(f"{shown}. Click a row for its explanation." if len(frame) else "No pair matches.")
        downloads.file_button("All (CSV)", "pairs.csv", lambda: export.to_csv(comparison.in_pieces(order())))
        fits = export.fits_excel(len(frame) if whole else comparison.pair_count, frame.shape[1])
        downloads.file_button(
            "Excel" if fits else "First 50,000 (Excel)",
            "pairs.xlsx",
            lambda: export.to_excel({"pairs": comparison.describe(order(None if fits else 50_000))}),
        )
