"""What a researcher asks about a tree: its method, its scores, and whether the measures are metrics."""

import math

import streamlit as st

from icdcore.analysis.clustering.axioms import check_axioms
from icdcore.analysis.clustering.trees import MOST_ORDERED_ITEMS
from icdcore.figures import cards
from icdcore.groups import Groups
from pages.clusters.cutting import OPTIMAL, Cutting, forget_cut
from pages.state.workspace import TITLES, Workspace
from pages.widgets import downloads, text


def show(workspace: Workspace, now: Cutting) -> None:
    with st.container(border=True):
        _method(now)
        _scores(workspace, now)
        _axioms(workspace)


def _method(now: Cutting) -> None:
    tree = now.clusters.tree
    with st.container(horizontal=True, vertical_alignment="bottom"):
        now.linkage.select("Linkage", forget_cut, width=145)
        step = float(tree.merges[-1, 2] - tree.merges[0, 2]) / 50 or 0.1
        now.height.input(
            "Height of the cut", lambda: now.cut_by("height"), step=step, format="%.4f", width=165
        )
        now.smallest.input("Fewest items in a cluster", width=175)
        downloads.file_button("Newick", "tree.nwk", tree.to_newick)
        about = f"Puts the closest leaves side by side, for up to {MOST_ORDERED_ITEMS:,} items."
        OPTIMAL.toggle("Optimal leaf order", disabled=len(tree.items) > MOST_ORDERED_ITEMS, help=about)


def _scores(workspace: Workspace, now: Cutting) -> None:
    clusters = now.clusters
    fit = workspace.compute("cophenetic", clusters.tree.cophenetic_correlation, clusters.result)
    scores = {"silhouette": clusters.silhouette, "cophenetic correlation": fit}
    if workspace.groups and len(set(workspace.groups)) > 1:
        groups = {item: group for item, group in zip(workspace.items, workspace.groups, strict=True) if group}
        scores["agreement with your groups (ARI)"] = clusters.agreement(Groups.of(groups))
    text.facts({name: "–" if math.isnan(score) else f"{score:.2f}" for name, score in scores.items()})


def _axioms(workspace: Workspace) -> None:
    results = workspace.results()
    checks = [workspace.compute("axioms", check_axioms, result) for result in results]
    rows = [
        [same[0].name, *("✓ holds" if a.holds else "✗ fails" for a in same)]
        for same in zip(*checks, strict=True)
    ]
    text.html(cards.table(["Metric axiom", *map(cards.heading_of, results)], rows))
    failures = [
        f"{TITLES[result.measure]}, {axiom.name.lower()}: {axiom.detail}."
        for result, axioms in zip(results, checks, strict=True)
        for axiom in axioms
        if not axiom.holds
    ]
    text.notes(failures or ["Every measure is a metric on these items: every pair and triple was checked."])
