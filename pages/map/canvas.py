"""The map's canvas as a component. It numbers the items from the most frequent."""

import json
from collections.abc import Callable, Hashable
from hashlib import sha256
from pathlib import Path

import numpy as np
import streamlit as st

from icdcore.analysis.clustering.catalogue import CatalogueMap
from icdcore.common.arrays import Ints
from icdcore.figures.catalogues import canvas_data
from pages.server.cache import cached
from pages.static import frontend


def _read(*names: str) -> str:
    return "".join(Path(__file__).with_name(name).read_text("utf-8") for name in names)


_canvas = st.components.v2.component(
    "icd_map",
    html=_read("map.html"),
    css=_read("map.css"),
    js=_read("paint.js", "camera.js", "search.js", "map.js"),
    isolate_styles=False,
)
_MARKS = """
export default function ({ data }) {
  window.icdMapMarks = data;
  window.icdMapMarked?.();
}
"""
_marks = st.components.v2.component("icd_map_marks", js=_MARKS, isolate_styles=False)


def draw(
    placed: CatalogueMap,
    column: str | None,
    key: Hashable,
    on_click: Callable[[int], object],
    on_lasso: Callable[[Ints], object],
) -> None:
    """`key` holds all that the map depends on. The handlers get positions, the most frequent first."""

    def encode(_: object) -> bytes:
        body = json.dumps(canvas_data(placed, column) | {"layout": _layout(placed)}, separators=(",", ":"))
        return (sha256(body.encode()).hexdigest() + body).encode()

    def positions(numbers: object) -> Ints:
        order = placed.table.frequency_order
        return order[np.isin(np.arange(len(order)), np.asarray(numbers))]

    events = frontend.listening(
        "map",
        item=lambda number: [on_click(int(position)) for position in positions(number)],
        lasso=lambda numbers: on_lasso(positions(numbers)),
    )
    _canvas(data=cached(("canvas", key, column), encode, hold="canvas"), **events)


def mark(placed: CatalogueMap, chosen: Ints, view: Ints | None) -> None:
    """`chosen` is an item and then its neighbours. Items outside a `view` are faint."""
    numbers = np.argsort(placed.table.frequency_order)
    marks = {"chosen": numbers[chosen].tolist(), "view": None if view is None else numbers[view].tolist()}
    _marks(data=marks | {"layout": _layout(placed)}, key="unseen-marks")


def _layout(placed: CatalogueMap) -> str:
    """The camera stays where it is for as long as this does."""
    return sha256(placed.points.tobytes()).hexdigest()
