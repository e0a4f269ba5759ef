"""How far the measures agree, and how the iterated ones settled."""

import streamlit as st

from icdcore.figures import comparisons, iterations
from icdcore.figures.base import colour_of
from pages.state import links
from pages.state.settings import Choice, Flag
from pages.state.workspace import TITLES, Workspace
from pages.widgets import text
from pages.widgets.charts import chart

METHODS = {"spearman": "Ranks", "pearson": "Distances"}


def show(workspace: Workspace) -> None:
    comparison, results = workspace.comparison(), workspace.results()
    correlation, form = Choice("agreement", METHODS), Flag("slide")
    method, slide = correlation.value, form.value
    text.say(workspace.compute("agreement_sentence", comparison.agreement_sentence, method))
    left, right = st.columns(2, gap="medium", vertical_alignment="bottom")
    with left:
        with st.popover(
            f"Correlation of the {METHODS[method].lower()}", icon=":material/tune:", key="panel-agreement"
        ):
            correlation.buttons("Correlate the", help="Spearman's correlation, or Pearson's.")
            form.toggle(
                "Whole matrices, as published",
                help="With their diagonals, and with Jaccard, cosine and correlation as similarities. "
                "The diagonal inflates the agreement.",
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
        pairs = workspace.derive("sample", results, lambda _: comparison.sample(1000))
        chart(
            "scatter",
            "One measure's distances against another's",
            lambda: comparisons.pair_scatter(pairs, across, up),
            key=(workspace.key(*results), across, up),
            on_click=lambda point: links.open_pair(*pairs.iloc[point["index"], :2]),
        )
    if len(pairs) < comparison.pair_count:
        text.caption(
            f"The dots are {len(pairs):,} of {comparison.pair_count:,} pairs: the closest, and a random draw."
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
            text.caption(run.sentence + f" {run.collapse.sentence}" * run.collapse.collapsed)
