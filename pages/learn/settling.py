"""Lesson 4: where the iteration ends."""

import streamlit as st

from icdcore.analysis.evaluation.tuning import paths_of
from icdcore.figures import iterations, lesson_charts, worksheets
from icdcore.figures.base import colour_of
from icdcore.teaching import paper, settling
from pages.learn.frame import Lesson, Step
from pages.server.cache import cached
from pages.state.settings import Choice, Number
from pages.widgets import text
from pages.widgets.charts import chart

_SHARPNESS = Number("learn.settling.sharpness", *settling.SHARPNESS_RANGE, 1.0)
_COLOUR = colour_of("icd")


def _sharpness() -> float:
    about = "The kernel is K(x) = 1/(1 + sharpness · x). The paper's is 1."
    return _SHARPNESS.slider("Sharpness", step=0.05, width=300, help=about)


def _groups(groups: list[list[str]]) -> str:
    return ", ".join(" = ".join(group) for group in groups)


def _starts() -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        pair = Choice("learn.settling.pair", settling.PAIRS.keys(), "A – C").select("Pair", width=120)
        starts = Number("learn.settling.starts", 2, 12, 6).slider("Random starts", width=200)
        sharpness = _sharpness()
        seed = Number("learn.settling.seed", 0, 999, 0).input("Seed", width=130)
    given = settling.PAIRS[pair], starts, sharpness, seed
    race = cached(("learn race", given), lambda _: settling.race(*given))
    ending = (
        f"After {paper.MOST_ITERATIONS} iterations they still differ by {race.spreads[-1]:.2g}."
        if race.met_at is None
        else f"From iteration {race.met_at} on, they agree to three decimals on every pair."
    )
    text.say(f"On the nine rows, {starts} random starts begin up to {race.spreads[0]:.2f} apart. {ending}")
    left, right = st.columns([3, 2], gap="medium")
    with left:
        text.label(f"The distance {pair}, from each start")
        chart("starts", "One pair's distance from each random start", lesson_charts.starts(race.paths))
    with right:
        text.label("How far the starts disagree")
        chart("spread", "The largest gap between two starts", lesson_charts.gaps(race.spreads, _COLOUR))


def _beyond() -> None:
    match = paper.match()
    now = Number("learn.settling.iteration", 1, paper.MOST_ITERATIONS, match.best).slider(
        "Iteration", width=450
    )
    end = cached(("learn limit", 1), lambda _: settling.limit(1))
    text.say(
        f"The published table is iteration {match.best}, and the circle goes on: A–B is "
        f"{match.iterate(now)['B']['A']:.3f} at iteration {now}, "
        f"and {end.between('A', 'B'):.3f} in the limit."
    )
    left, right = st.columns(2, gap="medium")
    with left:
        text.label("The gap to the published table")
        gaps = lesson_charts.gaps(match.gaps, _COLOUR, now)
        chart("published-gap", "Each iteration's largest gap to the published table", gaps)
    with right:
        text.label("Distances within the paper's three groups")
        paths = iterations.pair_paths(
            paths_of(match.result, settling.WITHIN_GROUPS), now, lesson_charts.HEIGHT
        )
        chart("within-groups", "Three pairs' distances at each iteration", paths)


def _merging() -> None:
    sharpness = _sharpness()
    end = cached(("learn limit", sharpness), lambda _: settling.limit(sharpness))
    merged = settling.merged(end)
    outcome = f"the limit cannot tell some items apart: {_groups(merged)}" if merged else "no items merge"
    text.say(f"At sharpness {sharpness:g}, {outcome}.")
    left, right = st.columns(2, gap="medium")
    with left:
        text.label("Where three pairs end")
        ends = lesson_charts.limits(settling.limits_by_sharpness(), sharpness)
        chart("limits", "Three pairs' final distances at each sharpness", ends)
    with right:
        text.label(f"The limit at sharpness {sharpness:g}", _COLOUR)
        same = [(a, b) for group in merged for a in group for b in group if a != b]
        st.html(worksheets.sheet(end.to_frame(), _COLOUR, lit=same))
        text.notes(end.notes, "warning")


LESSON = Lesson(
    "settling",
    "Settling",
    "The circle forgets its start, but not its kernel",
    {
        "starts": Step(
            "Random starts meet",
            _starts,
            "Change the seed for new starts. Then hunt for the sharpness at which they are slowest to meet.",
        ),
        "beyond": Step(
            "The published table is not the limit",
            _beyond,
            "Slide on past the dip. What is left of the differences inside each group?",
        ),
        "sharpness": Step(
            "Sharpness decides what merges",
            _merging,
            "Raise the sharpness a notch at a time. Which group is the first to come apart?",
        ),
    },
)
