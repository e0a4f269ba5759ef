"""Which measure does best on this data."""

import streamlit as st

from icdcore.analysis.evaluation.quality import scoreboard
from icdcore.common.errors import InputError
from icdcore.figures import comparisons
from pages.state.workspace import TITLES, Workspace
from pages.widgets import text
from pages.widgets.charts import chart

_CLAIMS = {"twin": "finds planted substitutes best", "group": "matches your groups best"}


def show(workspace: Workspace) -> None:
    measures = {measure: workspace.parameters(measure) for measure in workspace.measures}
    try:
        board = workspace.on_request("Score the measures", "scores", scoreboard, workspace.table, measures)
    except InputError as error:
        text.notes([str(error)], "warning")
        return
    if board is None:
        return
    wins = [
        f"{TITLES[str(board[score].idxmax())]} {claim}." for score, claim in _CLAIMS.items() if score in board
    ]
    text.say(" ".join(wins))
    charts = comparisons.scores(board)
    for number, (place, (heading, figure)) in enumerate(
        zip(st.columns(len(charts)), charts.items(), strict=True)
    ):
        with place:
            text.label(heading)
            chart(f"score-{number}", heading, figure)
    text.caption("1 is perfect. ± is the standard deviation over three draws of twins.")
