"""One measure's tree, cut into clusters."""

import math
from dataclasses import dataclass
from typing import Any

import streamlit as st

from icdcore.analysis.clusters import Clusters, cut, silhouettes, stability, suggest_count
from icdcore.analysis.trees import MOST_ORDERED_ITEMS, Tree, linkages_for
from icdcore.figures import cards, dendrograms, maps
from icdcore.figures.base import colour_of
from icdcore.matrix import Distances
from icdcore.script import Name, call
from pages.parts import links, settings, takeaway, text
from pages.parts.cache import on_request
from pages.parts.charts import chart
from pages.parts.settings import Choice, Flag, Number
from pages.parts.views import neighbours
from pages.parts.workspace import Workspace

_OPTIMAL = Flag("optimal", True)
_CUT_BY = Choice("cut", {"count": "Count", "height": "Height"})


@dataclass(frozen=True)
class Cutting:
    """The clusters under the present settings, which the maps show too."""

    result: Distances
    linkage: Choice
    tree: Tree
    scores: dict[int, float]
    count: Number[int]
    height: Number[float]
    where: dict[str, Any]
    clusters: Clusters


def cutting(workspace: Workspace) -> Cutting:
    result = workspace.result(workspace.measure("tree").value)
    linkage = Choice("linkage", {name: name.capitalize() for name in linkages_for(result)})
    tree = workspace.tree(result, linkage.value, _OPTIMAL.value)
    scores = workspace.derive(("silhouettes", linkage.value), [result], lambda _: silhouettes(result, tree))
    suggested = workspace.derive(
        ("suggested", linkage.value), [result], lambda _: suggest_count(tree, scores)
    )
    count = Number("count", 1, len(result), suggested)
    level = float(tree.merges[-suggested, 2])
    height = Number("height", 0.0, float(tree.merges[-1, 2]), level)
    where: dict[str, Any] = {"count": count.value} if _CUT_BY.value == "count" else {"height": height.value}
    what = "cut", linkage.value, _OPTIMAL.value, *where.items()
    clusters = workspace.derive(what, [result], lambda _: cut(result, tree, **where))
    return Cutting(result, linkage, tree, scores, count, height, where, clusters)


def show(workspace: Workspace) -> list[str]:
    now = cutting(workspace)
    result, tree, clusters = now.result, now.tree, now.clusters
    _controls(workspace, now)
    fit = workspace.derive(
        ("cophenetic", now.linkage.value), [result], lambda _: tree.cophenetic_correlation(result)
    )
    facts = {"clusters": f"{len(clusters.members):,}", "silhouette": _score(clusters.silhouette)}
    facts["cophenetic correlation"] = _score(fit)
    if workspace.groups and workspace.table.groups:
        facts["agreement with your groups (ARI)"] = _score(clusters.agreement(workspace.table.groups))
    text.facts(facts)
    text.notes(clusters.notes, "warning")
    neighbours.warnings(workspace, [result])

    key = workspace.key(result), now.linkage.value, _OPTIMAL.value, *now.where.items()
    left, right = st.columns(2, gap="medium")
    with left:
        chart(
            "dendrogram",
            "The tree of the items, coloured by cluster",
            lambda: dendrograms.dendrogram(tree, clusters),
            key=key,
            on_click=lambda point: links.open_pair(*[tree.items[tree.order[round(point["y"])]]] * 2),
        )
    with right:
        _side(workspace, now, key)
    return [
        *script(now),
        "print(tree.cophenetic_correlation(result), clusters.silhouette)",
        *takeaway.printed(["clusters.to_frame()"]),
    ]


def script(now: Cutting) -> list[str]:
    result = Name("result")
    return [
        f"result = results[{now.result.measure!r}]",
        f"tree = {call('icdcore.tree', result, now.linkage.value, optimal_order=_OPTIMAL.value)}",
        f"clusters = {call('icdcore.cut', result, Name('tree'), **now.where)}",
    ]


def _controls(workspace: Workspace, now: Cutting) -> None:
    def forget_cut() -> None:
        settings.forget(lambda key: key in ("count", "height"))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        workspace.measure("tree").select("Measure", forget_cut, width=170)
        now.linkage.select("Linkage", forget_cut, width=140)
        if _CUT_BY.buttons("Cut by") == "count":
            now.count.input(f"Clusters ({now.count.default} suggested)", width=170)
        else:
            now.height.input("Height", step=now.height.high / 50 or 0.1, format="%.4f", width=170)
        too_many = len(now.result) > MOST_ORDERED_ITEMS
        about = f"Puts the closest leaves side by side, for up to {MOST_ORDERED_ITEMS:,} items."
        _OPTIMAL.toggle("Optimal leaf order", disabled=too_many, help=about)


def _side(workspace: Workspace, now: Cutting, key: object) -> None:
    text.caption("Each cluster stands under its most typical item.")
    listing = st.empty()
    with st.container(horizontal=True, gap="xsmall"):
        takeaway.table_buttons("Clusters", "clusters", now.clusters.to_frame)
        takeaway.file_button("Tree (Newick)", "tree.nwk", now.tree.to_newick)
    listing.html(cards.cluster_list(now.clusters))
    text.label("Would other rows give the same clusters?")
    steady = on_request(
        "stability",
        "Test stability",
        ("stability", key),
        lambda p: stability(workspace.table, now.result, now.clusters, now.linkage.value, progress=p),
    )
    if steady is not None:
        listing.html(cards.cluster_list(now.clusters, steady.tolist()))
        text.caption(
            f"Over 20 resamples of the rows, {(steady > 0.75).sum()} of {len(steady)} clusters are stable "
            f"(above 0.75) and {(steady < 0.5).sum()} dissolve (below 0.5). Each one's score is in the list."
        )
    if len(now.scores) > 1:
        text.label("How well each count separates the items")
        curve = maps.silhouette_curve(now.scores, len(now.clusters.members), colour_of(now.result.measure))

        def choose(point: dict[str, float]) -> None:
            _CUT_BY.set("count")
            now.count.set(round(point["x"]))

        chart("silhouette", "The silhouette of each number of clusters", curve, on_click=choose)


def _score(value: float) -> str:
    return "–" if math.isnan(value) else f"{value:.2f}"
