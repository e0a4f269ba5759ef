"""Lesson 2: the same pair, judged by the company it keeps."""

import streamlit as st

from icdcore.figures import worksheets
from icdcore.measures import MEASURES, distances
from icdcore.teaching.pairs import company, standing
from pages.learn import baskets
from pages.learn.frame import Lesson, Step, maths
from pages.state.settings import Several
from pages.widgets import text


def _show() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        table = baskets.editor()
        first, second = baskets.pair(table)
        others = [item for item in table.items if item not in (first, second)]
        probes = Several("learn.probes.chosen", others).select("Probes", placeholder="Every other item")
    found, jaccard = company(table, first, second, probes), distances(table, "jaccard")
    text.say(
        f"By their company, {first} and {second} are {found.standing.words}. "
        f"By Jaccard, {standing(jaccard, first, second).words}."
    )
    left, right = st.columns(2, gap="medium")
    with left:
        st.html(worksheets.probe_bars(found.probes, (first, second), found.totals, found.distance))
        maths(f"d(A, B) = {MEASURES['probe'].formula}")
    with right:
        baskets.grid(table, (first, second))
        text.caption(
            f"A probe is any other item C. P(C | A) is the share of the {first} baskets that hold it."
        )
    text.notes(found.result.notes)


LESSON = Lesson(
    "probes",
    "Probes",
    "Items are alike when they keep the same company",
    {
        "pair": Step(
            "",
            _show,
            "Make item B Mustard, and watch the bars part. Which single probe hides the difference best?",
        )
    },
    borrows=(baskets.NAME,),
)
