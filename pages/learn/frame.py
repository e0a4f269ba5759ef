"""What surrounds every lesson: the way between lessons and steps, the claim, the prompt and the reset."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path

import streamlit as st

from icdcore.common.errors import InputError
from pages.state.settings import Choice, Text
from pages.state.store import store
from pages.widgets import text

_STYLE = Path(__file__).with_name("style.css").read_text("utf-8")
_LESSON, _STEP = "learn.lesson", "learn.step"


@dataclass(frozen=True)
class Step:
    title: str
    show: Callable[[], None]
    try_this: str


@dataclass(frozen=True)
class Lesson:
    """Its settings are named `learn.NAME.…`. A reset also clears those under the names in `borrows`."""

    name: str
    title: str
    claim: str
    steps: Mapping[str, Step]
    borrows: tuple[str, ...] = ()


def show(lessons: Sequence[Lesson]) -> None:
    st.html(f"<style>{_STYLE}</style>")
    picker = Choice(_LESSON, {lesson.name: f"{n} {lesson.title}" for n, lesson in enumerate(lessons, 1)})
    lesson = next(lesson for lesson in lessons if lesson.name == picker.value)
    steps = Choice(_STEP, {name: step.title for name, step in lesson.steps.items()})
    step = lesson.steps[steps.value]
    route = [(each.name, name) for each in lessons for name in each.steps]
    here = lesson.name, steps.value
    with st.container(key="lesson", gap="xsmall"):
        with st.container(horizontal=True, gap="xsmall"):
            picker.buttons("Lesson", lambda: steps.set(None), label_visibility="collapsed")
            st.space("stretch")
            _ways_on(lesson, route, route.index(here))
        text.page_title(lesson.claim)
        if len(lesson.steps) > 1:
            steps.buttons("Step", label_visibility="collapsed")
        _show_step(step, "-".join(here))
        st.html(f'<p class="icd-try"><b>Try this</b> {escape(step.try_this)}</p>')


def _show_step(step: Step, name: str) -> None:
    with st.container(key=f"step-{name}", gap="xsmall"):
        try:
            step.show()
        except InputError as error:
            text.notes(error.args, "warning")


def _ways_on(lesson: Lesson, route: Sequence[tuple[str, str]], here: int) -> None:
    """Previous and Next go through every step of every lesson, so one button gives the whole talk."""
    own = tuple(f"learn.{name}." for name in (lesson.name, *lesson.borrows))

    def go(place: int) -> None:
        for key, name in zip((_LESSON, _STEP), route[place], strict=True):
            Text(key).set(name)

    def reset() -> None:
        store().forget(lambda key: key.startswith(own))

    st.button("Reset", type="tertiary", icon=":material/restart_alt:", on_click=reset, key="lesson-reset")
    st.button("Previous", on_click=go, args=(here - 1,), disabled=here == 0, key="lesson-previous")
    st.button(
        "Next",
        type="primary",
        on_click=go,
        args=(here + 1,),
        disabled=here == len(route) - 1,
        key="lesson-next",
    )


def short_text(key: str, default: str, most: int) -> Text:
    """A box can limit what is typed into it, but not what a link brings."""

    def check(typed: str) -> None:
        if len(typed) > most:
            raise ValueError(f"there is room for {most:,} characters")

    return Text(key, default, check)


def maths(latex: str) -> None:
    """Inline, since that form breaks a long sum across lines. Never for users' text."""
    st.markdown(rf"$\displaystyle {latex}$")
