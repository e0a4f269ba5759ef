"""How far the measures agree, and how the iterated ones settled."""

import streamlit as st

from icdcore.figures import comparisons, iterations
from icdcore.figures.base import colour_of
from pages.state import links
from pages.state.settings import Choice, Flag
from pages.state.workspace import TITLES, Workspace
from pages.widgets import text
from pages.widgets.charts import chart

METHODS = {"spearman": "Spearman", "pearson": "Pearson"}


def show(workspace: Workspace) -> None:
    comparison, results = workspace.comparison(), workspace.results()
    left, right = st.columns(2, gap="medium")
    with left:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            method = Choice("agreement", METHODS).buttons("Correlation")
            slide = Flag("slide").toggle(
                "The slide's form",
                help="Whole matrices with their diagonals, and Jaccard, cosine and correlation as "
                "similarities. The diagonal inflates the agreement.",
            )
        grid = workspace.compute("agreement", comparison.agreement, method, slide_form=slide)
        chart(
            "agreement",
            "Correlation between the measures",
            comparisons.agreement_grid(grid, 5 if slide else 2),
        )
    with right:
        with st.container(horizontal=True):
            across = workspace.measure("x", default=results[0].measure).select("Across")
            up = workspace.measure("y").select("Up")
        pairs = workspace.derive("sample", results, lambda _: comparison.sample(2000))
        chart(
            "scatter",
            "One measure's distances against another's",
            lambda: comparisons.pair_scatter(pairs, across, up),
            key=(workspace.key(*results), across, up),
            on_click=lambda point: links.open_pair(*pairs.iloc[point["index"], :2]),
        )
        if len(pairs) < comparison.pair_count:
            text.caption(
                f"{len(pairs):,} of {comparison.pair_count:,} pairs: the closest, and a random draw."
            )


def convergence(workspace: Workspace) -> None:
    runs = {result.measure: result.run for result in workspace.results() if result.run}
    if not runs:
        return
    text.heading("Did the iteration settle?")
    left, right = st.columns(2, gap="medium")
    with left:
        chart("convergence", "The largest change in each iteration", iterations.convergence(runs))
    with right:
        for measure, run in runs.items():
            text.label(TITLES[measure], colour_of(measure))
            text.caption(f"{run.sentence} Sharpness {run.sharpness:.4g}. {run.collapse.sentence}")
