"""Scoring many values of sharpness."""

from dataclasses import replace

import streamlit as st

from icdcore.analysis.evaluation.sweep import sweep
from icdcore.export.script import call
from icdcore.figures import iterations
from pages.parts import takeaway, text
from pages.parts.cache import on_request
from pages.parts.charts import chart
from pages.parts.lab.controls import AUTO, Trial
from pages.parts.workspace import Workspace


def show(workspace: Workspace, trial: Trial) -> list[str]:
    table, kernel = workspace.table, replace(trial, sharpness=AUTO).parameters
    view = [f"swept = {call('icdcore.sweep', takeaway.TABLE, trial.measure, **kernel)}"]
    view += [*takeaway.printed(["swept.points"]), "print(swept.best, swept.best_score)"]
    text.caption(
        "Each sharpness is scored on how well it finds planted substitutes. The best is chosen on two draws "
        "of twins, and reported on three others."
    )
    key = "sweep", table.digest, trial.measure, trial.kernel
    swept = on_request(
        "sweep", "Run the sweep", key, lambda p: sweep(table, trial.measure, progress=p, **kernel)
    )
    if swept is None:
        return view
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
        st.button("Use the best", type="primary", on_click=chosen.apply, args=(workspace,))
    charts = iterations.sweep_charts(swept, trial.measure)
    places = [*st.columns(2), *st.columns(2)]
    for number, (heading, figure) in enumerate(charts.items()):
        with places[number]:
            text.label(heading)
            chart(f"sweep-{number}", f"{heading}, by sharpness", figure)
    return view
