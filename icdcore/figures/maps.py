"""Items in the plane."""

from collections.abc import Mapping, Sequence

import numpy as np

from icdcore.analysis.clustering.maps import Map
from icdcore.common.arrays import Ints
from icdcore.figures.base import GREY, Figure, axis, escape_plotly, figure, labels, text_width

_LONGEST = 28
_SIDES = {-1: "left", 0: "center", 1: "right"}


def item_scatter(
    placed: Map, kinds: Sequence[str | None], colours: Mapping[str, str], weights: Ints
) -> Figure:
    """`kinds` is each item's cluster or group. Where names would collide, the larger weight wins."""
    count = len(placed.items)
    shown, sides = _room_for_names(placed, weights)
    dots = {
        "type": "scatter",
        "mode": "markers",
        "x": placed.points[:, 0],
        "y": placed.points[:, 1],
        "text": [
            f"<b>{escape_plotly(item)}</b><br>{escape_plotly(kind or 'no group')}"
            for item, kind in zip(placed.items, kinds, strict=True)
        ],
        "marker": {
            "color": [colours.get(kind or "", GREY) for kind in kinds],
            "size": 10 if count < 100 else 7 if count < 600 else 4,
            "opacity": 0.85,
        },
        "hovertemplate": "%{text}<extra></extra>",
    }
    names = {
        "type": "scatter",
        "mode": "text",
        "x": placed.points[shown, 0],
        "y": placed.points[shown, 1],
        "text": labels((placed.items[i] for i in shown), _LONGEST),
        # Names at the edge turn inward, or they would be cut off.
        "textposition": [f"top {_SIDES[side]}" for side in sides[shown]],
        "textfont": {"size": 11, "shadow": "auto"},
        "hoverinfo": "skip",
    }
    hidden = {"visible": False, "fixedrange": False}
    return figure(
        [dots, names], 400, xaxis=axis(**hidden), yaxis=axis(scaleanchor="x", **hidden), meta={"aspect": 0.85}
    )


def _room_for_names(placed: Map, weights: Ints) -> tuple[list[int], Ints]:
    """The items to name, and for every item the side of its point on which its name would lie."""
    pixels = placed.points * 360 / (float(np.ptp(placed.points, axis=0).max()) or 1)
    half_widths = np.array([text_width(item[:_LONGEST]) / 2 + 4 for item in placed.items])
    across = pixels[:, 0] - (pixels[:, 0].min() + pixels[:, 0].max()) / 2
    sides = np.where(np.abs(across) + half_widths > 195, -np.sign(across), 0).astype(int)
    pixels[:, 0] += sides * half_widths
    shown: list[int] = []
    for i in np.argsort(-weights, kind="stable")[:400]:
        apart = np.abs(pixels[shown] - pixels[i])
        if not ((apart[:, 0] < half_widths[shown] + half_widths[i]) & (apart[:, 1] < 18)).any():
            shown.append(int(i))
    # Long names hide more of the points, so fewer are shown.
    return [i for i, ink in zip(shown, half_widths[shown].cumsum(), strict=True) if ink < 800], sides
