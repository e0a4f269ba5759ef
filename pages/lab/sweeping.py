"""Scoring many values of sharpness."""

from dataclasses import replace

import streamlit as st

from icdcore.analysis.evaluation.sweep import sweep
from icdcore.figures import iterations
from pages.lab.controls import AUTO, Trial
from pages.state.binding import button
from pages.state.workspace import Workspace
from pages.widgets import text
from pages.widgets.charts import chart


def show(workspace: Workspace, trial: Trial) -> None:
    table, kernel = trial.table, replace(trial, sharpness=AUTO).parameters
    text.caption(
        "Each sharpness is scored on how well it finds planted substitutes. The best is chosen on two draws "
        "of twins, and reported on three others."
    )
    swept = workspace.on_request("Run the sweep", "swept", sweep, table, trial.measure, **kernel)
    if swept is None:
        return
    text.say(swept.sentence)
    best, auto = swept.best_score, swept.auto_score
    with st.container(horizontal=True, vertical_alignment="center"):
        text.facts(
            {
                "best sharpness": f"{swept.best:g}",
                "its score on new twins": f"{best.mean:.2f} ± {best.spread:.2f}",
                "auto, on the same twins": f"{auto.mean:.2f} ± {auto.spread:.2f}",
                "chance": f"{best.chance:.2f}",
            }
        )
        chosen = replace(trial, sharpness=f"{swept.best:g}")
        if swept.improves:
            button("Use the best", "lab-best", chosen.apply, type="primary")
    charts = iterations.sweep_charts(swept, trial.measure)
    places = [*st.columns(2), *st.columns(2)]
    for number, (heading, figure) in enumerate(charts.items()):
        with places[number]:
            text.label(heading)
            chart(f"sweep-{number}", f"{heading}, by sharpness", figure)
