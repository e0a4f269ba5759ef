"""Which measure does best on this data."""

import streamlit as st

from icdcore.analysis.evaluation.quality import scoreboard
from icdcore.common.errors import InputError
from icdcore.figures import comparisons
from pages.state.workspace import Workspace
from pages.widgets import text
from pages.widgets.charts import chart


def show(workspace: Workspace) -> None:
    text.caption(
        "The test splits some items in two, like a brand and its small rival, and sees which measure finds "
        "them again. Neighbours are also scored against any groups in the data."
    )
    measures = {measure: workspace.parameters(measure) for measure in workspace.measures}
    try:
        board = workspace.on_request("Score the measures", "scores", scoreboard, workspace.table, measures)
    except InputError as error:
        text.notes([str(error)], "warning")
        return
    if board is None:
        return
    text.say(board.attrs["sentence"])
    charts = comparisons.scores(board)
    for number, (place, (heading, figure)) in enumerate(
        zip(st.columns(len(charts)), charts.items(), strict=True)
    ):
        with place:
            text.label(heading)
            chart(f"score-{number}", heading, figure)
    text.caption("1 is perfect. ± is the standard deviation over three draws of twins.")
