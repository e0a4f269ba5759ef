"""The comparison table: a line a pair of the items in view."""

import streamlit as st

from icdcore import export
from icdcore.common.arrays import Ints
from icdcore.figures import answers, cards
from icdcore.figures.tables import Column
from icdcore.project import costs
from pages.state import links
from pages.state.settings import Choice, Number, Text
from pages.state.workspace import TITLES, Workspace
from pages.widgets import downloads, tables, text

_IN_EXCEL = 50_000


def show(workspace: Workspace) -> None:
    comparison = workspace.comparison()
    views = {
        "similar": "Most similar",
        "substitutes": "Likely substitutes",
        "together": workspace.words.together,
        "disagree": "Measures disagree most",
        "distant": "Most distant",
    }
    offered = {name: title for name, title in views.items() if comparison.offers(name)}
    view = Choice("view", offered).buttons("View", label_visibility="collapsed")
    searching, ranking = Text("search"), workspace.measure("by")
    rarity = Number("rare", 0, 10**9, comparison.rare_below)
    search, by, rare = searching.value, ranking.value, rarity.value

    def order(limit: int | None = None) -> Ints:
        return comparison.order(view, by, search=search, rare_below=rare, limit=limit)

    frame = workspace.compute(
        "pairs", comparison.pairs, view, by, search=search, rare_below=rare, limit=tables.MOST_LINES
    )
    if search.strip() or rarity.is_set:
        first = " and ".join(frame.iloc[0, :2]) if len(frame) else ""
        text.say(f"The first of these pairs is {first}." if first else "No pair in view matches.")
    else:
        text.say(workspace.compute("pairs_sentence", comparison.sentence, view, by))
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        hidden = {"label_visibility": "collapsed"}
        searching.input("Search", placeholder="Search one name, or two with a comma", type="search", **hidden)
        with st.popover("Order", icon=":material/sort:"):
            ranking.select("Ranked by", disabled=view not in ("similar", "distant"))
            about = "Their distances are noisy, so these pairs come last."
            rarity.input(f"An item is rare below this many {workspace.words.row}s", help=about)
        whole = len(frame) < tables.MOST_LINES
        shape = len(frame) if whole else comparison.pair_count, frame.shape[1]
        needs, fits = costs.download(*shape), export.fits_excel(*shape)
        downloads.file_button(
            "All (CSV)", "pairs.csv", lambda: export.to_csv(comparison.in_pieces(order())), needs
        )
        downloads.file_button(
            "Excel" if fits else f"First {_IN_EXCEL:,} (Excel)",
            "pairs.xlsx",
            lambda: export.to_excel({"pairs": comparison.describe(order(None if fits else _IN_EXCEL))}),
            needs if fits else costs.download(_IN_EXCEL, shape[1]),
        )
    if not len(frame):
        return
    columns = {
        "item A": Column("Item"),
        "item B": Column("Other item"),
        "shared rows": Column(f"{workspace.words.row.capitalize()}s together", under="verdict"),
        "verdict": Column(form=lambda word: word if word in ("together", "instead") else ""),
        "expected": Column("Expected by chance", answers.expected),
    }
    for name in comparison.results:
        about = f"Its rank among all pairs under {TITLES[name]}, over its distance."
        columns[f"{name} rank"] = Column(TITLES[name], "#{:,.0f}".format, about, under=name)
        columns[name] = Column(form=cards.number)
    tables.show(
        "pairs",
        frame[list(columns)],
        "Pairs of items with each measure's rank and distance",
        lambda row: links.open_pair(row["item A"], row["item B"], by),
        columns,
    )
    text.caption(
        f"Each measure gives the pair's rank among {comparison.pair_count:,}, over its distance."
        + ("" if whole else f" These are the first {len(frame)} pairs.")
    )
