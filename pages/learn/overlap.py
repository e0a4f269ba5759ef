"""Lesson 1: why overlap fails."""

import streamlit as st

from icdcore.common.errors import pluralise
from icdcore.figures.base import colour_of, title_of
from icdcore.measures import MEASURES
from icdcore.teaching.pairs import overlap
from pages.learn import baskets
from pages.learn.frame import Lesson, Step, maths
from pages.widgets import text


def _show() -> None:
    left, right = st.columns(2, gap="medium", vertical_alignment="center")
    with right, st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        table = baskets.editor()
        first, second = baskets.pair(table)
    found = overlap(table, first, second)
    with left:
        baskets.grid(table, (first, second))
    with right:
        counts = {"baskets, n": found.rows, "with A, f(A)": found.first, "with B, f(B)": found.second}
        text.facts({name: str(count) for name, count in (counts | {"with both, f(AB)": found.both}).items()})
        shared = pluralise(found.both, "basket") if found.both else "no basket"
        text.say(
            f"{first} and {second} share {shared}. These three measures see only the four counts, "
            "and never what else is in the baskets."
        )
    for worked, place in zip(found.measures, st.columns(3, border=True, gap="xsmall"), strict=True):
        with place, st.container(key=f"worked-{worked.measure}", gap="xxsmall"):
            text.label(f"{title_of(worked.measure)} distance", colour_of(worked.measure))
            maths(rf"\footnotesize {MEASURES[worked.measure].formula}")
            maths(rf"{worked.arithmetic} = \mathbf{{{worked.distance:.3f}}}")
            text.caption(f"{worked.standing.words.capitalize()}.")
    text.notes(found.notes)


LESSON = Lesson(
    "overlap",
    "Overlap",
    "Rivals seldom share a basket, so overlap calls them strangers",
    {
        "pair": Step(
            "",
            _show,
            "Make item B Mustard: can Jaccard tell it from Pepsi? "
            "Then click the dots, to put Coke and Pepsi in one basket.",
        )
    },
    borrows=(baskets.NAME,),
)
