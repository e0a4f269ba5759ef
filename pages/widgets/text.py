"""Words on the page and in its report. Streamlit reads most strings as Markdown, but not these."""

from collections.abc import Callable, Iterable, Mapping
from html import escape

import streamlit as st

from icdcore.figures import cards
from pages.state.screen import screen
from pages.static import frontend


def html(markup: str) -> None:
    """Safe HTML, such as that of `icdcore.figures.cards`."""
    screen().add("markup", markup)
    st.html(markup)


def page_title(question: str, about: str = "") -> None:
    screen().add("title", question)
    st.title(question, anchor=False)
    if about:
        caption(about)


def heading(words: str, about: str = "") -> None:
    """A section's heading and its one-line explanation."""
    under = f'<p class="icd-caption">{escape(about)}</p>' if about else ""
    html(f'<h2 class="icd-heading">{escape(words)}</h2>{under}')


def label(words: str, colour: str = "") -> None:
    """A small heading, over a chart or a list."""
    screen().add("label", cards.label(words, colour))
    st.html(cards.label(words, colour))


def say(words: str) -> None:
    html(f'<p class="icd-say">{escape(words)}</p>')


def caption(words: str) -> None:
    html(f'<p class="icd-caption">{escape(words)}</p>')


def hint(words: str) -> None:
    """A caption about using the page, which the report leaves out."""
    st.html(f'<p class="icd-caption icd-hint">{escape(words)}</p>')


def notes(lines: Iterable[str], kind: str = "note") -> None:
    """`kind` is "note", "warning" or "error". With no lines it still holds its place, unseen."""
    if markup := cards.notes(lines, kind):
        html(markup)
    else:
        st.empty()


def error(message: str) -> None:
    notes([message], "error")


def facts(values: Mapping[str, str]) -> None:
    """A row of large figures, each over its name."""
    html(cards.facts(values))


def legend(colours: Mapping[str, str]) -> None:
    html(cards.legend(colours))


def clickable(name: str, markup: str, on_click: Callable[[str], object]) -> None:
    """Safe HTML in which a click on a button passes its `data-item` to `on_click`."""
    clickable_cards(name, markup, lambda item, _: on_click(item))


def clickable_cards(name: str, markup: str, on_click: Callable[[str, str], object]) -> None:
    """As `clickable`, and `on_click` also gets the key of the card that the button is in."""
    screen().add("markup", markup)
    _listen(name, markup, on_click)


def buttons(name: str, lead: str, actions: Mapping[str, Callable[[], object]]) -> None:
    """A row of buttons whose words stay literal, unlike those of Streamlit's own."""
    row = "".join(f'<button data-item="{escape(words)}">{escape(words)}</button>' for words in actions)
    markup = f'<div class="icd-buttons"><span>{escape(lead)}</span>{row}</div>'
    _listen(name, markup, lambda words, _: words in actions and actions[words]())


def _listen(name: str, markup: str, on_click: Callable[[str, str], object]) -> None:
    events = frontend.listening(f"clickable-{name}", item=lambda value: on_click(*map(str, value)))
    frontend.item_buttons(data={"markup": markup}, **events)
