"""Putting a figure on the page."""

import json
from collections.abc import Callable, Hashable
from typing import Any

from icdcore.figures.base import Figure, to_json
from pages.server.cache import cached
from pages.state.screen import screen
from pages.static import frontend

Handler = Callable[[Any], object]


def chart(
    name: str,
    description: str,
    figure: Figure | Callable[[], Figure],
    *,
    key: Hashable = None,
    on_click: Handler | None = None,
    on_zoom: Handler | None = None,
) -> None:
    """`name` is unique on the page and names a saved picture. `description` is for screen readers.

    With a `key` that holds everything the figure depends on, it is built only once. `on_click` gets the
    point's `trace`, `index`, `x` and `y`; `on_zoom` gets left, right, top and bottom.
    """
    handlers = {event: handler for event, handler in (("click", on_click), ("zoom", on_zoom)) if handler}

    def encode(_: object = None) -> bytes:
        about = json.dumps({"name": name, "description": description, "events": list(handlers)})
        return f'{about[:-1]},"figure":{to_json(figure() if callable(figure) else figure)}}}'.encode()

    data = encode() if key is None else cached(("chart", name, description, *handlers, key), encode)
    screen().add("chart", data)
    frontend.chart(data=data, **frontend.listening(f"chart-{name}", **handlers))
