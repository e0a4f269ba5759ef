"""One item under every measure, and the items that the measures dispute."""

import streamlit as st

from icdcore.analysis.pairs.association import INSTEAD, TOGETHER
from icdcore.analysis.pairs.disagreement import disputed_items, neighbour_table, rank_moves
from icdcore.figures import cards, comparisons
from icdcore.figures.base import FIRST, SECOND
from pages.state import links
from pages.state.workspace import TITLES, Workspace
from pages.widgets import downloads, neighbours, tables, text
from pages.widgets.charts import chart

_RANKS = 8


def show(workspace: Workspace, item: str) -> None:
    results = workspace.results()
    ranks = rank_moves(results, item, _RANKS)
    text.caption(
        f"The neighbours of {item} under each measure. A line follows one item; click it for the reason."
    )
    chart(
        "ranks",
        "Each neighbour's rank under each measure",
        comparisons.rank_lines(ranks, _RANKS),
        on_click=lambda point: links.open_pair(item, ranks.index[point["trace"]]),
    )
    neighbours.warnings(workspace, results)
    neighbours.item_cards(
        "partners", item, [_partners(workspace, item, verdict) for verdict in (INSTEAD, TOGETHER)]
    )
    with st.container(horizontal=True, gap="xsmall"):
        downloads.table_buttons(
            "Neighbours", "neighbours", lambda: neighbour_table(results, item, len(results[0]))
        )


def _partners(workspace: Workspace, item: str, verdict: str) -> str:
    comparison = workspace.comparison()
    found = comparison.partners(item, verdict)
    title = f"Bought {verdict}"
    more = f" The first {_RANKS} of {len(found):,}." if len(found) > _RANKS else ""
    if verdict == TOGETHER:
        about = f"They meet more often than chance.{more}" if len(found) else "None that the data is sure of."
    elif comparison.judge is None:
        about = "This needs a context measure. Add one in the sidebar."
    elif len(found):
        about = f"Close under {TITLES[comparison.judge]}, and they meet less often than chance.{more}"
    else:
        found, title = comparison.partners(item), "Nothing is surely bought instead"
        about = (
            f"These are the closest under {TITLES[comparison.judge]}, so the likeliest to stand in for it. "
            "A lift over 1 means that they are also bought together."
        )
    lines = [
        (name, f"lift {lift:.2f} ({low:.2f} to {high:.2f})")
        for name, lift, low, high in found[["item", "lift", "lift low", "lift high"]].head(_RANKS).to_numpy()
    ]
    body = cards.item_list(lines, rare=comparison.rare if verdict == INSTEAD else ())
    return cards.card(title, about, body, FIRST if verdict == INSTEAD else SECOND, key=verdict)


def disputed(workspace: Workspace, _: str) -> None:
    results, rare = workspace.results(), workspace.comparison().rare_below
    frame = workspace.derive(
        "disputed", results, lambda _: disputed_items(results, workspace.table.counts, rare)
    )
    text.caption(
        "Items by how few of their five nearest neighbours the measures share, with each measure's nearest. "
        f"Items in fewer than {rare:,} rows come last. Click a row to see that item."
    )
    shared = st.column_config.ProgressColumn(
        "shared", format="percent", min_value=0, max_value=1, step=0.01, width=90
    )
    tables.show(
        "disputed",
        frame,
        "The items on which the measures disagree most",
        lambda row: links.open_item(row["item"]),
        {"overlap": shared},
        rows=14,
    )
    with st.container(horizontal=True, gap="xsmall"):
        downloads.table_buttons("Disputed items", "disputed", lambda: frame)
