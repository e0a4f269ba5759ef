"""What every figure shares: safe text, colours, and the way to the browser."""

import html
import json
from base64 import b64encode
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any

import numpy as np

from icdcore.measures import MEASURES

Figure = dict[str, Any]

# Every colour here reads on both a light and a dark background.
GREY, FAINT = "#8a919c", "rgba(138,145,156,0.22)"
FIRST, SECOND = "#2a9db5", "#e0783a"
PALETTE = (
    *("#3b86d1", "#e8892b", "#2fa66a", "#dd5560", "#9670d6", "#c9a91e"),
    *("#22a9b8", "#dc72b4", "#8aab32", "#b07a56", "#6674e0", "#6f9b94"),
    *("#b5476f", "#7cc4f0", "#b85c1c", "#74d1a0", "#a84fb8", "#f2a39a"),
)
LOG_FLOOR = 1e-12  # A log axis cannot show 0.


def escape_plotly(text: object) -> str:
    """Text that Plotly shows as it is, rather than as tags, mathematics or a template."""
    return html.escape(str(text), quote=False).replace("$", "&#36;").replace("%", "&#37;")


def shortened(names: Iterable[object], longest: int) -> list[str]:
    """Names cut in the middle. Where that would make two alike, they keep the place at which they differ."""
    full, tail = [str(name) for name in names], longest // 3

    def cut(name: str) -> str:
        return name if len(name) <= longest else f"{name[: longest - tail - 1]}…{name[-tail:]}"

    alike: dict[str, set[str]] = {}
    for name in full:
        alike.setdefault(cut(name), set()).add(name)
    short = {name: words for words, group in alike.items() for name in group}
    for group in (sorted(group) for group in alike.values() if len(group) > 1):
        start = next(at for at in count() if group[0][at : at + 1] != group[-1][at : at + 1])
        start = max(group[0].rfind(" ", 0, start) + 1, start - tail // 2, 1)
        rests = shortened((name[start:] for name in group), max(longest - tail - 1, 6))
        short |= {name: f"{name[:tail]}…{rest}" for name, rest in zip(group, rests, strict=True)}
    return [short[name] for name in full]


def labels(names: Iterable[object], longest: int = 40) -> list[str]:
    """`shortened` names for Plotly."""
    return [escape_plotly(name) for name in shortened(names, longest)]


def text_width(text: str) -> int:
    """Roughly, in pixels at size 11. Shop systems often write names in capitals, which are wider."""
    return round(sum(7 if letter.isupper() else 5.4 for letter in text))


def title_of(measure: str) -> str:
    return MEASURES[measure].title if measure in MEASURES else escape_plotly(measure)


def colour_of(measure: str) -> str:
    return MEASURES[measure].colour if measure in MEASURES else GREY


def nth_colour(number: int) -> str:
    """Grey for −1, which stands for none."""
    return PALETTE[number % len(PALETTE)] if number >= 0 else GREY


def group_colours(groups: Iterable[str | None]) -> dict[str, str]:
    """The largest groups get a colour each. The rest stay grey."""
    sizes = Counter(group for group in groups if group is not None)
    return dict(zip(sorted(sizes, key=lambda group: (-sizes[group], group)), PALETTE, strict=False))


def axis(title: str = "", /, **settings: Any) -> dict[str, Any]:
    """Always numeric, so that no name can change an axis's type."""
    base = {"type": "linear", "gridcolor": FAINT, "zeroline": False, "fixedrange": True, "automargin": True}
    base["ticklabeloverflow"] = "allow"  # Plotly's check takes seconds on a few hundred names.
    return (
        base | ({"title": {"text": title, "standoff": 8, "font": {"size": 13}}} if title else {}) | settings
    )


def name_axis(names: Sequence[object], upright: bool = True, **settings: Any) -> dict[str, Any]:
    """A few names at 0, 1, 2, …; from the top down if `upright`."""
    ticks = {"tickvals": list(range(len(names))), "ticktext": labels(names, 30), "ticklabelstandoff": 5}
    span = [-0.6, len(names) - 0.4]
    return axis(**ticks | {"range": span[::-1] if upright else span, "showgrid": False} | settings)


def marker_at(x: float | None) -> list[dict[str, Any]]:
    """A layout's `shapes`: an upright dotted line, or none."""
    style = {"color": GREY, "dash": "dot", "width": 1.5}
    shape = {"type": "line", "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1, "line": style}
    return [] if x is None else [shape]


def figure(traces: list[dict[str, Any]], height: int, **layout: Any) -> Figure:
    # Plotly draws a figure again each time that it has to widen a margin, so these start wide enough.
    titled = {side: "title" in layout.get(name, {}) for side, name in (("l", "yaxis"), ("b", "xaxis"))}
    below = titled["b"] and layout["xaxis"].get("side") != "top"
    base = {
        "height": height,
        "margin": {
            "l": 62 if titled["l"] else 8,
            "r": 12,
            "t": 32 if layout.get("showlegend") else 8,
            "b": 50 if below else 8,
        },
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "showlegend": False,
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": "#22272e", "bordercolor": "#22272e", "font": {"color": "#fff"}},
    }
    return {"data": traces, "layout": base | layout}


def line(
    x: Any, y: Any, colour: str, width: float = 2, dash: str = "solid", **settings: Any
) -> dict[str, Any]:
    style = {"color": colour, "width": width, "dash": dash, "simplify": False}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": style} | settings


def with_gaps(strokes: Any) -> Any:
    """One trace for many strokes, given a row each: far faster to draw than a trace apiece."""
    strokes = np.asarray(strokes, np.float32)
    return np.column_stack([strokes, np.full(len(strokes), np.nan, np.float32)]).ravel()


def to_json(spec: Figure) -> str:
    """With numeric arrays in Plotly's binary form. It is safe inside a script element."""

    def encode(value: Any) -> Any:
        array = np.asarray(value)
        if array.dtype.kind not in "iuf" or array.ndim == 0 or array.size == 0:
            return array.tolist()
        array = np.ascontiguousarray(array, "<f4" if array.dtype == np.float32 else "<f8")
        shape = ",".join(map(str, array.shape))
        return {"dtype": array.dtype.str[1:], "bdata": b64encode(array.data).decode(), "shape": shape}

    return json.dumps(spec, default=encode, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")
