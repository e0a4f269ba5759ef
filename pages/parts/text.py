"""Words on the page. Streamlit reads most strings as Markdown, so any with a name goes through here."""

from collections.abc import Callable, Iterable, Mapping
from html import escape

import streamlit as st

from icdcore.figures import cards
from pages.parts import frontend


def page_title(question: str, about: str = "") -> None:
    st.title(question, anchor=False)
    if about:
        caption(about)


def heading(words: str, about: str = "") -> None:
    """A section's heading and its one-line explanation."""
    under = f'<p class="icd-caption">{escape(about)}</p>' if about else ""
    st.html(f'<h2 class="icd-heading">{escape(words)}</h2>{under}')


def label(words: str, colour: str = "") -> None:
    """A small heading, over a chart or a list."""
    st.html(cards.label(words, colour))


def say(words: str) -> None:
    st.html(f'<p class="icd-say">{escape(words)}</p>')


def caption(words: str) -> None:
    st.html(f'<p class="icd-caption">{escape(words)}</p>')


def notes(lines: Iterable[str], kind: str = "note") -> None:
    """`kind` is "note", "warning" or "error". With no lines it still holds its place, unseen."""
    if markup := cards.notes(lines, kind):
        st.html(markup)
    else:
        st.empty()


def error(message: str) -> None:
    notes([message], "error")


def facts(values: Mapping[str, str]) -> None:
    """A row of large figures, each over its name."""
    st.html(cards.facts(values))


def clickable(name: str, markup: str, on_click: Callable[[str], object]) -> None:
    """Safe HTML in which a click on a button passes its `data-item` to `on_click`."""
    events = frontend.listening(f"clickable-{name}", item=lambda value: on_click(str(value)))
    frontend.item_buttons(data={"markup": markup}, **events)


def buttons(name: str, lead: str, actions: Mapping[str, Callable[[], object]]) -> None:
    """A row of buttons whose words stay literal, unlike those of Streamlit's own."""
    row = "".join(f'<button data-item="{escape(words)}">{escape(words)}</button>' for words in actions)
    markup = f'<div class="icd-buttons"><span>{escape(lead)}</span>{row}</div>'
    clickable(name, markup, lambda words: words in actions and actions[words]())


def legend(colours: Mapping[str, str]) -> None:
    st.html(cards.legend(colours))
