"""Lesson 5: when it fails."""

import streamlit as st

from icdcore.figures import lesson_charts
from icdcore.figures.base import colour_of, group_colours
from icdcore.teaching import failures
from pages.learn.frame import Lesson, Step
from pages.server.cache import cached
from pages.state.settings import Number
from pages.widgets import text
from pages.widgets.charts import chart


def _size_spread() -> float:
    about = (
        "At 0 all baskets are one size. Higher, some products go with quick errands and some with big shops."
    )
    return Number("learn.failures.spread", 0.0, 1.0, 0.6).slider(
        "How much basket sizes vary, in a simulated shop", step=0.1, width=450, help=about
    )


def _trial(contender: str, spread: float) -> failures.Trial:
    return cached(
        ("learn trial", contender, spread), lambda _: failures.trial(failures.uneven_shop(spread), contender)
    )


def _colours(trial: failures.Trial) -> list[str]:
    colours = group_colours(trial.departments)
    return [colours[department] for department in trial.departments]


def _at_home(trial: failures.Trial) -> str:
    return f"{trial.at_home} of {len(trial.result)}"


def _collapse() -> None:
    trial = _trial(next(iter(failures.CONTENDERS)), _size_spread())
    text.say(trial.collapse.sentence)
    left, right = st.columns(2, gap="medium")
    with left:
        text.label("ICD as published: a dot a pair", colour_of("icd"))
        dots = lesson_charts.against_size(
            trial.size_gaps, trial.result.condensed(), trial.same_department, colour_of("icd")
        )
        chart("against-size", "Each pair's distance against the difference in its baskets' size", dots)
    with right:
        text.label("Its map: a dot a product, a colour a department")
        placed = lesson_charts.small_map(trial.placed, _colours(trial))
        chart("collapsed-map", "The products on a map, coloured by department", placed)
        cause = " The paper's kernel spreads g so evenly that a smoothed row records little but its own size."
        text.caption(
            f"{_at_home(trial)} products have their nearest neighbour in their own department."
            + (cause if trial.collapse.collapsed else "")
        )


def _balanced() -> None:
    spread = _size_spread()
    text.say(
        "Balanced ICD weighs large baskets down, leaves each item out of its own context, "
        "and compares only what is surprising."
    )
    for number, (contender, place) in enumerate(
        zip(failures.CONTENDERS, st.columns(3, border=True, gap="xsmall"), strict=True)
    ):
        trial = _trial(contender, spread)
        with place, st.container(key=f"contender-{number}", gap="xxsmall"):
            text.label(contender, colour_of(trial.result.measure))
            cells = lesson_charts.small_heatmap(trial.result.values, _colours(trial))
            chart(f"blocks-{number}", f"{contender}: every pair, in order of department", cells)
            rho = f"{trial.collapse.size_correlation:.2f}"
            text.facts({"ρ with size": rho, "nearest in department": _at_home(trial)})
    text.caption(
        "Bright is close, so a bright square is a department. ρ is the rank correlation with basket size."
    )


def _noise() -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        about = "At 0, products are drawn blindly. At 1, a shopper's own department is twice as likely."
        loyalty = Number("learn.failures.loyalty", 0.0, 5.0, 0.0).slider(
            "How much shoppers favour one department", step=0.5, width=450, help=about
        )
        seed = Number("learn.failures.seed", 0, 999, 0).input("Seed", width=130)
    found = cached(("learn noise", loyalty, seed), lambda _: failures.replication(loyalty, seed))
    verdict = (
        "These shoppers have habits" if loyalty else "These baskets are pure noise, and still give a tree"
    )
    text.say(f"{verdict}. The clusters of two samples agree by {found.agreement:.2f}.")
    titles = (
        f"One sample, cut into {len(found.clusters[0].members)} clusters",
        "A second sample, in the first one's colours",
    )
    for number, place in enumerate(st.columns(2, gap="medium")):
        with place:
            text.label(titles[number])
            drawn = lesson_charts.marked_tree(found.trees[number], found.clusters[0])
            chart(f"tree-{number}", titles[number], drawn)
    text.caption(
        "Balanced ICD, average linkage. Agreement is the adjusted Rand index: 0 is chance, 1 a match."
    )


LESSON = Lesson(
    "failures",
    "Failure",
    "A tidy picture can be basket size, or nothing at all",
    {
        "collapse": Step(
            "The collapse",
            _collapse,
            "Slide to 0. The departments were there all along: do the colours find each other?",
        ),
        "balanced": Step(
            "What Balanced ICD changes",
            _balanced,
            "Slide from 0 to 1. How far does sharpening alone get, and does Balanced ICD stay untouched?",
        ),
        "noise": Step(
            "A tree from noise",
            _noise,
            "Raise the slider until the colours line up in both trees. What else gives a real tree away?",
        ),
    },
)
