"""Lesson 3: the paper's nine rows, through its seven steps."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from icdcore.figures import worksheets
from icdcore.figures.base import GREY, colour_of
from icdcore.teaching import paper
from icdcore.teaching.circle import turn
from pages.learn.frame import Lesson, Step, maths
from pages.state.settings import Choice, Number
from pages.widgets import text

_ITERATION = Number("learn.circle.iteration", 1, paper.MOST_ITERATIONS, 1)
_COLUMN = Choice("learn.circle.column", paper.ITEMS, "B")
_COLOUR = colour_of("icd")


@dataclass(frozen=True)
class _Words:
    title: str
    makes: str
    says: str
    try_this: str


_WORDS = {
    1: _Words(
        "Start",
        "Distances d",
        "Begin with a guess at the distances. The paper draws the first ones at random; here they are equal.",
        "Raise the iteration: each one starts from the distances that the last one ended on.",
    ),
    2: _Words(
        "Normalise",
        "Normalised d",
        "Rescale the distances to a mean of 1, so that the kernel always works on the same scale.",
        "Click any cell on the right. The numbers that went into it light up.",
    ),
    3: _Words(
        "Stand-ins",
        "Stand-ins g",
        "Each item shares itself out: how content would a buyer of A be with B instead?",
        "Add up a row. Then go to iteration 5, and see where A's weight has gone.",
    ),
    4: _Words(
        "Rows",
        "Smoothed rows f(t)",
        "Smooth each row: an item is partly there when something that stands in for it is there.",
        "Click a cell in row t1, then one in t2. A second item can only add evidence.",
    ),
    5: _Words(
        "Centroids",
        "Centroids c",
        "Average the smoothed rows that hold an item. That centroid is its typical customer.",
        "Compare the rows of A and B, then those of A and F.",
    ),
    6: _Words(
        "L1",
        "Centroid distances Δ",
        "Two items are as far apart as their typical customers: add up the gaps between the centroids.",
        "Click row D, column E, and raise the iteration. They never meet, so why do they grow alike?",
    ),
    7: _Words(
        "Again",
        "The new d",
        "These are the new distances. The largest change is {change:.4f}, {verdict}.",
        "Go round again a few times, and watch groups form along the diagonal.",
    ),
}


def _step(step: int) -> None:
    now, words = turn(_ITERATION.value), _WORDS[step]
    made = now.sheets[step]
    # The smoothed rows have lines of their own, so that choice is kept apart.
    row = (
        Choice("learn.circle.t", list(made.index), "t2")
        if step == 4
        else Choice("learn.circle.row", paper.ITEMS)
    )
    working = now.working(step, row.value, _COLUMN.value)

    def clicked(cell: str) -> None:
        for setting, name in zip((row, _COLUMN), cell.split(), strict=True):
            setting.set(name)

    verdict = "so it has settled" if now.run.converged else "so go round again"
    text.say(words.says.format(change=now.run.history[-1], verdict=verdict))
    data, before, after = st.columns([1, 2, 2], gap="small")
    with data:
        text.label("The nine rows")
        st.html(worksheets.sheet(now.data, GREY, lit=working.ones, digits=0))
    with before:
        if step == 1:
            text.label("The circle")
            stations = ["distances between items", "stand-ins", "smoothed rows", "typical customers"]
            st.html(worksheets.ring(stations, f"iteration {now.number}"))
        else:
            text.label(f"{_WORDS[step - 1].makes}, from step {step - 1}")
            st.html(worksheets.sheet(now.sheets[step - 1], GREY, lit=working.sources))
    with after:
        text.label(words.makes, _COLOUR)
        text.clickable(
            "circle-sheet", worksheets.sheet(made, _COLOUR, chosen=(row.value, _COLUMN.value)), clicked
        )
    with st.container(horizontal=True, key="circle-working", vertical_alignment="center", gap="xsmall"):
        with st.container(gap="xxsmall", key="circle-maths"):
            maths(working.formula)
            maths(working.arithmetic)
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", width="content"):
            row.select("Row", width=75)
            _COLUMN.select("Column", width=75)
            _ITERATION.input("Iteration", width=125)
            if step == 7:
                last = now.number == paper.MOST_ITERATIONS
                st.button("Go round again", on_click=_ITERATION.set, args=(now.number + 1,), disabled=last)


def _published() -> None:
    match = paper.match()
    setting = Number("learn.circle.compared", 1, paper.MOST_ITERATIONS, match.best)
    gap = match.gaps[setting.value]
    verdict = (
        "No iteration comes closer." if setting.value == match.best else f"Iteration {match.best} is closer."
    )
    text.say(
        f"After iteration {setting.value}, every cell is within {gap:.4f} of the paper's table. {verdict}"
    )
    printed, computed = st.columns(2, gap="medium")
    with printed:
        text.label("Printed in Das and Mannila (2000)")
        st.html(worksheets.sheet(paper.PRINTED, GREY, lit=[paper.MISPRINT]))
        (a, b), cells = paper.MISPRINT, paper.PRINTED
        text.caption(
            f"The marked cell is a misprint: {a}–{b} is printed as {cells[b][a]:.3f}, but {b}–{a} as "
            f"{cells[a][b]:.3f}. The comparison uses the second."
        )
    with computed, st.container(key="circle-computed", gap="xsmall"):
        text.label(f"Computed here: iteration {setting.value}", _COLOUR)
        st.html(worksheets.sheet(match.iterate(setting.value), _COLOUR))
        setting.slider("Iteration")


LESSON = Lesson(
    "circle",
    "The circle",
    "Items are alike if their rows are, and rows if their items are",
    {
        **{str(n): Step(f"{n} {w.title}", partial(_step, n), w.try_this) for n, w in _WORDS.items()},
        "published": Step("The paper's table", _published, "Move one iteration either way, and watch A–B."),
    },
)
