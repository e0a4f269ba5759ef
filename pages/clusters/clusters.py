"""One measure's tree, cut into clusters."""

import math

import streamlit as st

from icdcore.analysis.clustering.clusters import stability
from icdcore.analysis.clustering.trees import MOST_ORDERED_ITEMS
from icdcore.figures import cards, dendrograms, maps
from icdcore.figures.base import colour_of
from pages.clusters.cutting import CUT_BY, OPTIMAL, Cutting, cutting
from pages.server.cache import on_request
from pages.state import links
from pages.state.store import store
from pages.state.workspace import Workspace
from pages.widgets import downloads, neighbours, text
from pages.widgets.charts import chart


def show(workspace: Workspace) -> None:
    now = cutting(workspace)
    result, tree, clusters = now.result, now.clusters.tree, now.clusters
    _controls(workspace, now)
    fit = workspace.derive(
        ("cophenetic", now.linkage.value), [result], lambda _: tree.cophenetic_correlation(result)
    )
    facts = {"clusters": f"{len(clusters.members):,}", "silhouette": _score(clusters.silhouette)}
    facts["cophenetic correlation"] = _score(fit)
    if workspace.groups and workspace.table.groups:
        facts["agreement with your groups (ARI)"] = _score(clusters.agreement(workspace.table.groups))
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        text.facts(facts)
        downloads.table_buttons("Hierarchy", "clusters", clusters.to_frame)
        downloads.file_button("Newick", "tree.nwk", tree.to_newick)
    text.notes(clusters.notes, "warning")
    neighbours.warnings(workspace, [result])

    key = workspace.key(result), now.linkage.value, OPTIMAL.value, *now.where.items()
    left, right = st.columns(2, gap="medium")
    with left:
        chart(
            "dendrogram",
            "The tree of the items, coloured by cluster",
            lambda: dendrograms.dendrogram(clusters),
            key=key,
            on_click=lambda point: links.open_item(tree.item_at(point["y"])),
        )
    with right:
        _side(workspace, now, key)


def _controls(workspace: Workspace, now: Cutting) -> None:
    def forget_cut() -> None:
        store().forget(lambda key: key in ("count", "height"))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        workspace.measure("tree").select("Measure", forget_cut, width=170)
        now.linkage.select("Linkage", forget_cut, width=140)
        if CUT_BY.buttons("Cut by") == "count":
            now.count.input(f"Clusters ({now.count.default} suggested)", width=170)
        else:
            now.height.input("Height", step=now.height.high / 50 or 0.1, format="%.4f", width=170)
        too_many = len(now.result) > MOST_ORDERED_ITEMS
        about = f"Puts the closest leaves side by side, for up to {MOST_ORDERED_ITEMS:,} items."
        OPTIMAL.toggle("Optimal leaf order", disabled=too_many, help=about)


def _side(workspace: Workspace, now: Cutting, key: object) -> None:
    if len(now.scores) > 1:
        text.label("How well each count separates the items")
        curve = maps.silhouette_curve(now.scores, len(now.clusters.members), colour_of(now.result.measure))

        def choose(point: dict[str, float]) -> None:
            CUT_BY.set("count")
            now.count.set(round(point["x"]))

        chart("silhouette", "The silhouette of each number of clusters", curve, on_click=choose)
    with st.container(horizontal=True, vertical_alignment="center"):
        text.label("Clusters, under their most typical items")
        steady = on_request(
            "stability",
            "Test stability",
            ("stability", key),
            lambda p: stability(workspace.table, now.result, now.clusters, progress=p),
        )
    if steady is not None:
        text.caption(
            f"Over 20 resamples of the rows, {(steady > 0.75).sum()} of {len(steady)} clusters are stable "
            f"(above 0.75) and {(steady < 0.5).sum()} dissolve (below 0.5)."
        )
    text.html(cards.cluster_list(now.clusters, None if steady is None else steady.tolist()))


def _score(value: float) -> str:
    return "–" if math.isnan(value) else f"{value:.2f}"
