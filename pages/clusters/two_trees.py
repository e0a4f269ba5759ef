"""Two measures' trees face to face."""

import math

import streamlit as st

from icdcore.analysis.clustering.tanglegram import mantel, untangle
from icdcore.figures import dendrograms
from pages.state.workspace import Workspace
from pages.widgets import neighbours, text
from pages.widgets.charts import chart


def show(workspace: Workspace) -> None:
    with st.container(horizontal=True):
        left = workspace.measure("left", default=workspace.measures[0]).select("Left", width=200)
        right = workspace.measure("right").select("Right", width=200)
    results = [workspace.result(left), workspace.result(right)]
    pair = workspace.derive("untangle", results, lambda _: untangle(*map(workspace.tree, results)))
    facts = st.empty()
    neighbours.warnings(workspace, results[: 1 + (left != right)])
    chart(
        "tanglegram",
        "Two trees, with a line from each item in one to the same item in the other",
        lambda: dendrograms.tanglegram(pair, (left, right)),
        key=workspace.key(*results),
    )
    # After the picture, since this is the slower part.
    test = workspace.derive("mantel", results, lambda p: mantel(results[0], results[1], progress=p))
    known = not math.isnan(test.correlation)
    with facts:
        text.facts(
            {
                "Mantel correlation (Spearman)": f"{test.correlation:.2f}" if known else "–",
                f"p, from {test.permutations} shuffles": f"{test.p_value:.3f}" if known else "–",
                "crossings after untangling": f"{pair.crossings:,}",
            }
        )
