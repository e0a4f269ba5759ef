"""The scripts of this folder as Streamlit components, and the style sheet."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import streamlit as st

from icdcore.figures import assets


def _read(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")


def _component(name: str, js: str, html: str | None = None) -> Any:
    return st.components.v2.component(f"icd_{name}", html=html, js=js, isolate_styles=False)


PLOTLY_NAME = f"plotly-{version('plotly')}.js"
STYLE = assets.STYLE.read_text("utf-8") + _read("style.css")
LOAD_PLOTLY = f"""
window.plotlyLoaded ??= new Promise((resolve, reject) => {{
  const script = Object.assign(document.createElement("script"), {{ onload: resolve, onerror: reject }});
  script.src = "{PLOTLY_NAME}";
  document.head.append(script);
}});
"""

chart = _component(
    "chart",
    assets.DRAW_JS.read_text("utf-8") + LOAD_PLOTLY + _read("chart.js"),
    '<div class="icd-chart"></div>',
)
address = _component("address", _read("address.js"))
item_buttons = _component("items", _read("items.js"), "<div></div>")
scrubber = _component(
    "scrubber",
    _read("scrubber.js"),
    '<div class="icd-scrubber"><p><button>Play</button><span></span><output></output></p>'
    '<input type="range" min="0"><nav></nav></div>',
)
search = _component(
    "search",
    _read("search.js"),
    '<div class="icd-search"><p></p><div><span></span><input role="combobox" aria-autocomplete="list" '
    'autocomplete="off" spellcheck="false"></div><ul role="listbox" hidden></ul></div>',
)
_loader = _component("loader", f"{LOAD_PLOTLY}export default () => {{}};")


def listening(key: str, **handlers: Callable[[Any], object]) -> dict[str, Any]:
    """A component's arguments, so that each handler gets the value of the event it is named after."""

    from pages.server.visits import callback  # It brings in NumPy, which the first paint does without.

    def call(event: str) -> None:
        if (value := st.session_state[key].get(event)) is not None:
            handlers[event](value)

    return {"key": key} | {f"on_{e}_change": callback(f"{key} {e}", partial(call, e)) for e in handlers}


def preload() -> None:
    """Style the page, and start fetching Plotly while the first results are computed."""
    st.html(f"<style>{STYLE}</style>")
    _loader(key="unseen-loader")
