"""The small scripts that run in the browser. None needs a build step."""

from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any

import streamlit as st

from icdcore.figures.assets import DRAW_JS

PLOTLY_NAME = f"plotly-{version('plotly')}.js"

_LOAD_PLOTLY = f"""
window.plotlyLoaded ??= new Promise((resolve, reject) => {{
  const script = Object.assign(document.createElement("script"), {{ onload: resolve, onerror: reject }});
  script.src = "{PLOTLY_NAME}";
  document.head.append(script);
}});
"""
_CHART = DRAW_JS.read_text("utf-8") + _LOAD_PLOTLY + Path(__file__).with_name("chart.js").read_text("utf-8")

# Replacing the address, where Streamlit would add to the history, keeps Back meaning "the page before".
_ADDRESS = """
export default function ({ data }) {
  history.replaceState(history.state, "", location.pathname + (data.query ? `?${data.query}` : ""));
  dispatchEvent(new Event("icd-page-done"));
}
"""
_ITEM_BUTTONS = """
export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector("div");
  if (root.markup !== data.markup) root.innerHTML = root.markup = data.markup;
  root.onclick = ({ target }) => {
    const button = target.closest("button[data-item]");
    if (button) setTriggerValue("item", button.dataset.item);
  };
}
"""

chart = st.components.v2.component(
    "icd_chart", html='<div class="icd-chart"></div>', js=_CHART, isolate_styles=False
)
address = st.components.v2.component("icd_address", js=_ADDRESS, isolate_styles=False)
item_buttons = st.components.v2.component(
    "icd_items", html="<div></div>", js=_ITEM_BUTTONS, isolate_styles=False
)
scrubber = st.components.v2.component(
    "icd_scrubber",
    html='<div class="icd-scrubber"><p><button>Play</button><span></span><output></output></p>'
    '<input type="range" min="0"><nav></nav></div>',
    js=Path(__file__).with_name("scrubber.js").read_text("utf-8"),
    isolate_styles=False,
)
_loader = st.components.v2.component(
    "icd_loader", js=f"{_LOAD_PLOTLY}export default () => {{}};", isolate_styles=False
)


def listening(key: str, **handlers: Callable[[Any], object]) -> dict[str, Any]:
    """A component's arguments, so that each handler gets the value of the event it is named after."""

    def callback(event: str) -> Callable[[], None]:
        def call() -> None:
            if (value := st.session_state[key].get(event)) is not None:
                handlers[event](value)

        return call

    return {"key": key} | {f"on_{event}_change": callback(event) for event in handlers}


def preload() -> None:
    """Start fetching Plotly while the first results are computed."""
    _loader(key="unseen-loader")
