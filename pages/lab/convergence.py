"""The iteration, step by step and from several starts."""

import streamlit as st

from icdcore.analysis.evaluation.tuning import paths_of, run_of
from icdcore.analysis.pairs.disagreement import common_neighbours
from icdcore.common.errors import pluralise
from icdcore.figures import cards, iterations
from icdcore.figures.colour_scale import Scale
from icdcore.measures import MEASURES
from pages.lab.controls import Trial
from pages.state.items import Items
from pages.state.settings import Choice, Number
from pages.state.workspace import Workspace
from pages.widgets import heatmaps, text
from pages.widgets.charts import chart


def show(workspace: Workspace, trial: Trial) -> None:
    item = workspace.item().value
    left, right = st.columns(2, gap="medium")
    takes_starts = any(parameter.name == "starts" for parameter in MEASURES[trial.measure].parameters)
    start = None
    if takes_starts:
        with right:
            start = Choice("lab.start", {"equal": "Equal distances", "random": "Random"}).buttons(
                "Start from"
            )
    result = trial.result("stepped", start=start, starts=None, keep_steps=True)
    run = run_of(result)
    with left:
        steps = {str(n): f"{n} of {run.iterations}" if n else "the start" for n in range(run.iterations + 1)}
        now = int(Choice("lab.step", steps, str(run.iterations)).scrubber("Iteration", playable=True))
        key = workspace.key(result), now
        scale = Scale.by_rank(result.values)
        heatmaps.matrix("step", run.steps[now], result.items, trial.order(), key, zoom="lab", scale=scale)
    with right:
        # From the automatic result, so that the choice stays put while the kernel moves.
        automatic = common_neighbours(trial.automatic(), item, trial.table.counts)
        first = [automatic[0], automatic[len(automatic) // 2], automatic[-1]]
        others = Items("lab.paths", trial.table, dict.fromkeys(first)).select("Follow its distance to")
        paths = workspace.compute("paths", paths_of, result, [(item, other) for other in others])
        chart("paths", "The distances of the chosen pairs", iterations.pair_paths(paths, now))
        text.notes([run.sentence], "note" if run.converged else "warning")
    if takes_starts:
        _starts(trial)


def _starts(trial: Trial) -> None:
    text.heading("Do random starts meet?")
    left, right = st.columns(2, gap="medium")
    with right:
        starts = Number("lab.starts", 2, 10, 4).input("Random starts", width=160)
        several = run_of(trial.result("several", start=None, starts=starts))
        ends = several.fixed_points
        text.say(f"{starts} starts ended on {pluralise(len(ends), 'point')}.")
        rows = [
            [
                ", ".join(str(n + 1) for n in end.starts),
                f"{end.variance:.5f}",
                "yes" if end.converged else "no",
            ]
            for end in ends
        ]
        text.html(cards.table(["Starts", "Variance", "Converged"], rows))
        text.caption("Where they differ, the paper keeps the one with the largest variance.")
    with left:
        chart(
            "starts",
            "The change in each iteration, from each start",
            iterations.convergence({trial.measure: several}),
        )
