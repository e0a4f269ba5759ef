"""One item's neighbours under every measure, and the items that the measures dispute."""

import streamlit as st

from icdcore.analysis.pairs.disagreement import DEEPEST, disputed_items, neighbour_table, rank_moves
from icdcore.common.errors import pluralise
from icdcore.figures import answers
from icdcore.figures.rank_lines import rank_lines
from icdcore.figures.tables import Column
from pages.state import links
from pages.state.workspace import Workspace
from pages.widgets import downloads, neighbours, tables, text


def show(workspace: Workspace, item: str) -> None:
    if len(workspace.measures) < 2:
        text.say("It takes two measures to disagree. Add another in the sidebar.")
        return
    _ranks(workspace, item)
    _disputed(workspace)


def _ranks(workspace: Workspace, item: str) -> None:
    models, count = [workspace.model(measure) for measure in workspace.measures], neighbours.SHOWN
    ranks = workspace.compute("ranks", rank_moves, models, item, count)
    agreed = int((ranks <= count).all(axis=1).sum())
    if ranks.empty:
        text.say(f"No measure finds an item near {item}.")
        return
    listed = min(count, int(ranks.to_numpy().max()))
    shared = f"{agreed} are" if agreed > 1 else "one is" if agreed else "none is"
    words = f"Of the {listed} nearest to {item}, {shared} on every measure's list."
    text.html(answers.sentence(words, [item]))
    text.clickable("ranks", rank_lines(ranks, count, DEEPEST), lambda other: links.open_pair(item, other))
    text.hint("A line follows one item from measure to measure. Point at a name for its ranks, or click it.")
    neighbours.warnings(workspace, models)
    with st.container(horizontal=True, gap="xsmall"):
        downloads.table_buttons("Neighbours", "neighbours", lambda: neighbour_table(models, item, DEEPEST))


def _disputed(workspace: Workspace) -> None:
    comparison = workspace.comparison()
    rare = comparison.rare_below
    frame = workspace.compute("disputed", disputed_items, workspace.results(), comparison.counts, rare)
    text.heading("The most disputed items")
    text.say(
        f"Over {workspace.view_words}, two measures share on average {frame['overlap'].mean():.0%} of an "
        "item's five nearest."
    )
    tables.show(
        "disputed",
        frame,
        "The items on which the measures disagree most",
        lambda row: links.go("items", {"item": row["item"], "other": None}),
        {
            "item": Column("Item"),
            "rows": Column(f"{workspace.words.row.capitalize()}s"),
            "overlap": Column("Shared", "{:.0%}".format),
        },
    )
    few = pluralise(rare, workspace.words.row)
    text.caption(f"Each measure's column has the item's nearest. Items in fewer than {few} come last.")
    with st.container(horizontal=True, gap="xsmall"):
        downloads.table_buttons("Disputed items", "disputed", lambda: frame)
