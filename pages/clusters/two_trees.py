"""Two measures' trees face to face."""

import math

import streamlit as st

from icdcore.analysis.clustering.mantel import mantel
from icdcore.analysis.clustering.tanglegram import untangle
from icdcore.figures import answers, dendrograms
from icdcore.project import costs
from pages.state.workspace import Workspace
from pages.widgets import neighbours, text
from pages.widgets.charts import chart


def show(workspace: Workspace) -> None:
    answer = st.container()
    with st.container(horizontal=True):
        left = workspace.measure("left", default=workspace.measures[0]).select("Left", width=200)
        right = workspace.measure("right").select("Right", width=200)
    if left == right:
        with answer:
            text.say("Both trees are of the same measure. Choose another, here or in the sidebar.")
        return
    results = [workspace.result(left), workspace.result(right)]
    pair = workspace.compute("trees", untangle, *map(workspace.tree, results))
    neighbours.warnings(workspace, results)
    if len(workspace.items) > dendrograms.NAMED_LEAVES:
        text.hint(
            f"Past {dendrograms.NAMED_LEAVES} items there is no room for names. Point at a dot for its name."
        )
    chart(
        "tanglegram",
        "Two trees, with a line from each item in one to the same item in the other",
        lambda: dendrograms.tanglegram(pair, (left, right)),
        key=workspace.key(pair),
    )
    # After the picture, since this is the slower part.
    test = workspace.compute(
        "agreement", mantel, *results, needs=costs.viewing(workspace.table, len(results[0]))
    )
    with answer:
        text.html(answers.sentence(test.sentence))
        if test.patterned and not math.isnan(test.p_value):
            text.caption(
                "Each line joins an item to itself, so level lines mean agreement. "
                f"The correlation is of the distances' ranks (Mantel test, p = {test.p_value:.3f})."
            )
