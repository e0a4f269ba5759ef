"""The clusters of the items in view, by name, beside their tree."""

import streamlit as st

from icdcore import export
from icdcore.analysis.clustering.clusters import Clusters
from icdcore.analysis.clustering.stability import stability, stability_sentence
from icdcore.analysis.clustering.strays import strays
from icdcore.figures import answers, cards, dendrograms, outlines
from icdcore.project import costs
from pages.clusters import details
from pages.clusters.cutting import cutting, forget_cut
from pages.state import links
from pages.state.settings import Flag
from pages.state.workspace import Workspace
from pages.widgets import downloads, neighbours, text
from pages.widgets.charts import chart

_UNSCROLLED_LEAVES = 70
_STRAYS_LISTED = 12


def show(workspace: Workspace) -> None:
    now = cutting(workspace)
    clusters, table = now.clusters, workspace.table
    text.html(answers.sentence(clusters.sentence))
    if len(workspace.items) < len(table.items):
        text.caption(f"In view: {workspace.view_words}.")
    detailed = Flag("details")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        workspace.measure("tree").select("Measure", forget_cut, width=160)
        now.count.input(f"Clusters ({now.suggested} suggested)", lambda: now.cut_by("count"), width=165)
        downloads.table_buttons("Clusters", "clusters", clusters.to_frame)
        detailed.toggle("Details", help="Linkage, scores, the metric axioms and the tree as a Newick file.")
    if detailed.value:
        details.show(workspace, now)
    text.notes(clusters.notes, "warning")
    neighbours.warnings(workspace, [clusters.result])

    left, right = st.columns(2, gap="medium")
    with left:
        _named(workspace, clusters)
    with right:
        _tree(workspace, clusters)
    if table.levels and clusters.patterned:
        with left:
            _strays(workspace, clusters)


def _named(workspace: Workspace, clusters: Clusters) -> None:
    if not clusters.patterned:
        text.caption("More rows may show a pattern. The tree is drawn all the same, and means nothing.")
        return
    table, result = workspace.table, clusters.result
    place = st.container()
    needs = costs.fitting(table, result.measure) + costs.viewing(table, len(result))
    scores = None
    if len(clusters.members) > 1:
        scores = workspace.on_request(
            "Test stability", "stability", stability, table, result, clusters, needs=needs
        )
    with place:
        text.label("What each cluster's items have in common")
        markup = outlines.outline(clusters, None if scores is None else scores.tolist())
        text.clickable("clusters", markup, links.open_item)
    if scores is not None:
        text.say(workspace.compute("verdict", stability_sentence, clusters, scores))


def _tree(workspace: Workspace, clusters: Clusters) -> None:
    count = len(clusters.numbers)
    text.label("The whole tree")
    scrolled = _UNSCROLLED_LEAVES < count <= dendrograms.NAMED_LEAVES
    with st.container(height=760 if scrolled else "content", border=False):
        chart(
            "dendrogram",
            "The tree of the items, coloured by cluster",
            lambda: dendrograms.dendrogram(clusters),
            key=workspace.key(clusters),
            on_click=lambda point: links.open_item(clusters.tree.item_at(point["y"])),
        )
    if count > dendrograms.NAMED_LEAVES:
        text.hint("There is no room for so many names. Drag over a part of the tree to read them.")


def _strays(workspace: Workspace, clusters: Clusters) -> None:
    found = workspace.compute("strays", strays, clusters.result)
    lines = found.to_frame()
    text.heading("Far from their own group")
    text.say(found.sentence)
    if len(lines) > 1:
        rows = lines[["item", "group", "sits with"]].head(_STRAYS_LISTED).to_numpy().tolist()
        text.html(cards.table(["Item", "Its group", "Sits with"], rows))
        downloads.file_button(f"All {len(lines):,} (CSV)", "strays.csv", lambda: export.to_csv(lines))
