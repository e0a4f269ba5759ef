"""A distance matrix, under its dendrogram."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PIL import ImageColor

from icdcore.analysis.clustering.trees import Tree
from icdcore.common.arrays import Floats, Ints
from icdcore.figures.base import GREY, Figure, axis, escape_plotly, figure, group_colours, labels, line
from icdcore.figures.colour_scale import LEVELS, Scale, picture
from icdcore.figures.dendrograms import branches, on_unit_scale

Window = tuple[float, float, float, float]  # Left, right, top and bottom, in positions along the order.
MOST_CELLS = 500
_VALUE = " %{customdata:.4~f}</b><extra></extra>"


def block_size(span: float) -> int:
    """How many items a side one pixel averages. It is odd, so that a block's centre is an item."""
    return int(np.ceil(span / MOST_CELLS)) | 1


def heatmap(
    values: Floats,
    items: Sequence[str],
    order: Ints | None = None,
    *,
    tree: Tree | None = None,
    groups: Sequence[str | None] | None = None,
    window: Window | None = None,
    scale: Scale | None = None,
    colour: str = GREY,
    quantity: str = "distance",
) -> Figure:
    """In the order of `tree`, drawn on top, or in `order`.

    Past `MOST_CELLS` items a side it shows block means; ask again with a `window` to see into them.
    """
    count = len(items)
    order = tree.order if tree else np.arange(count) if order is None else order
    left, right, top, bottom = window or (-0.5, count - 0.5, -0.5, count - 0.5)
    columns, rows = (_covering(a, b, count) for a, b in ((left, right), (top, bottom)))
    block = block_size(max(len(columns), len(rows)))
    cells = _block_means(values, order[rows], order[columns], block)
    scale = scale or Scale.by_rank(values if block == 1 else cells)
    about = "" if block == 1 else f"mean of {block} × {block} items around<br>"
    traces: list[dict[str, Any]] = [
        {
            "type": "image",
            "source": picture(scale.levels(cells), scale.colours()),
            "x0": columns.start + block // 2,
            "y0": rows.start + block // 2,
            "dx": block,
            "dy": block,
            "customdata": cells,
            "hovertemplate": about + "%{y}<br>%{x}<br><b>" + quantity + _VALUE,
        },
        {
            "type": "image",
            "source": picture(np.arange(LEVELS)[:, None], scale.colours()),
            "xaxis": "x2",
            "yaxis": "y3",
            "hoverinfo": "skip",
        },
    ]
    names = labels(items[i] for i in order.tolist())
    aliases = {str(place): name for place, name in enumerate(names + names[-1:] * (block // 2))}
    shared: dict[str, Any] = {
        "labelalias": aliases,
        "tickformat": "d",
        "hoverformat": "d",
        "tickfont": {"size": 11},
    }
    shared |= {
        "showgrid": False,
        "fixedrange": False,
        "ticks": "",
        "minallowed": -0.5,
        "maxallowed": count - 0.5,
    }
    height = 1 - (0.15 if tree else 0) - (0.03 if groups else 0)
    marks = np.linspace(0, LEVELS - 1, 5)
    layout = {
        "xaxis": axis(range=[left, right], domain=[0.035, 1], anchor="y", tickangle=-90, **shared),
        "yaxis": axis(range=[bottom, top], domain=[0, height], anchor="x", side="right", **shared),
        "xaxis2": axis(range=[-0.5, 0.5], domain=[0, 0.02], anchor="y3", visible=False),
        "yaxis3": axis(
            range=[LEVELS - 0.5, -0.5],
            domain=[0, height],
            anchor="x2",
            showgrid=False,
            automargin=False,
            ticks="",
            tickvals=marks.tolist(),
            ticktext=[_short(edge) for edge in np.interp(marks, range(LEVELS), scale.edges).round(9) + 0],
            tickfont={"size": 11},
        ),
    }
    if tree or groups:
        traces += _header(tree, None if groups is None else [groups[i] for i in order.tolist()], colour)
        reach = [-0.22 if groups else 0, 1.03 if tree else 0]
        layout["yaxis2"] = axis(range=reach, domain=[height + 0.004, 1], anchor="x", visible=False)
    for name in ("yaxis", "yaxis2", "yaxis3"):
        layout.get(name, {})["scaleanchor"] = False  # A picture would otherwise force square pixels.
    meta = {"aspect": 0.9 / height, "items": count, "named": ["xaxis", "yaxis"]}
    return figure(traces, 460, margin={"l": 44, "r": 4, "t": 8, "b": 8}, meta=meta, **layout)


def _short(value: float) -> str:
    """Three digits, or four where the third would hide a distance's last step to 1."""
    if 0.9995 <= value < 0.99995:
        return f"{value:.4f}"
    return (
        f"{value:.0f}"
        if value >= 100
        else np.format_float_positional(round(value, 4), 3, fractional=False, trim="-")
    )


def _covering(start: float, stop: float, count: int) -> range:
    """The positions to draw. A small matrix is drawn whole, so that panning needs nothing more."""
    if count <= MOST_CELLS:
        return range(count)
    first = min(max(int(start + 0.5), 0), count - 1)
    return range(first, min(max(int(np.ceil(stop + 0.5)), first + 1), count))


def _block_means(values: Floats, rows: Ints, columns: Ints, block: int) -> Floats:
    if block == 1:
        return values[rows][:, columns].astype(np.float32)
    bands = np.array([values[rows[top : top + block]].mean(axis=0) for top in range(0, len(rows), block)])
    starts = np.arange(0, len(columns), block)
    sums = np.add.reduceat(bands[:, columns], starts, axis=1)
    return np.asarray(sums / np.diff(starts, append=len(columns)), np.float32)


def _header(tree: Tree | None, groups: Sequence[str | None] | None, colour: str) -> list[dict[str, Any]]:
    traces = []
    if tree:
        along, heights = branches(tree)
        traces.append(line(along, on_unit_scale(tree, heights), colour, 1, yaxis="y2", hoverinfo="skip"))
    if groups:
        colours = group_colours(groups)
        codes = {group: code for code, group in enumerate(colours)}
        palette = [ImageColor.getrgb(shade) for shade in (*colours.values(), GREY)]
        traces.append(
            {
                "type": "image",
                "source": picture([[codes.get(group or "", len(codes)) for group in groups]], palette),
                "yaxis": "y2",
                "y0": -0.12,
                "dy": 0.18,
                "customdata": [[escape_plotly(group or "no group") for group in groups]],
                "hovertemplate": "%{x}<br><b>%{customdata}</b><extra></extra>",
            }
        )
    return traces
