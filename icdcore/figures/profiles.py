"""Bars: one value an item, or two profiles back to back."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from icdcore.common.arrays import Ints
from icdcore.figures.base import (
    FIRST,
    GREY,
    SECOND,
    Figure,
    axis,
    escape_plotly,
    figure,
    labels,
    line,
    name_axis,
)


def item_bars(
    values: pd.Series, title: str, colour: str | Sequence[str] = FIRST, most: int = 12, form: str = ".3~f"
) -> Figure:
    """The largest of `values`, which is indexed by item."""
    largest = values.nlargest(most)
    shades = (
        colour if isinstance(colour, str) else pd.Series(list(colour), values.index)[largest.index].tolist()
    )
    bars = _bars(largest.to_numpy(float), list(largest.index), shades, form)
    bars |= {"texttemplate": f"%{{x:{form}}}", "textposition": "outside", "cliponaxis": False}
    reach = [0, float(largest.max()) * 1.3 or 1] if len(largest) else [0, 1]
    return figure(
        [bars],
        70 + 22 * len(largest),
        xaxis=axis(title, range=reach, showticklabels=False, showgrid=False),
        yaxis=name_axis(list(largest.index)),
    )


def frequency_curve(counts: Ints) -> Figure:
    """Every item's count against its rank, so that the long tail shows."""
    ranks = np.unique(np.geomspace(1, len(counts), 400).round().astype(int))
    curve = line(
        ranks,
        np.sort(counts)[::-1][ranks - 1],
        FIRST,
        hovertemplate="item %{x:,}: %{y:,} rows<extra></extra>",
    )
    steps = (1,) if counts.max() > 300 * counts.min() else (1, 2, 5)
    ticks = [step * 10**power for power in range(10) for step in steps]
    return figure(
        [curve],
        334,
        xaxis=axis("rank", showgrid=False, tickformat=",d", tickangle=0, nticks=5),
        yaxis=axis("rows", type="log", tickvals=ticks, tickformat=","),
    )


def size_bars(sizes: Ints) -> Figure:
    """How many rows there are of each size. The longest 3% share the last bar."""
    counts = np.bincount(sizes)
    last = max(int(np.searchsorted(np.cumsum(counts), 0.97 * len(sizes))), min(len(counts) - 1, 12))
    heights = np.append(counts[:last], counts[last:].sum())
    first = int(np.flatnonzero(heights)[0]) if heights.any() else 0
    text = [str(size) for size in range(first, last)] + [
        f"{last}{' or more' if last < len(counts) - 1 else ''}"
    ]
    bars = {
        "type": "bar",
        "x": np.arange(first, last + 1),
        "y": heights[first:],
        "customdata": text,
        "marker": {"color": FIRST},
        "hovertemplate": "%{customdata} items: %{y:,} rows<extra></extra>",
    }
    if last < len(counts) - 1:
        bars["marker"] = {"color": [FIRST] * (last - first) + [GREY]}
    title = "items" + (f" (grey: {last} or more)" if last < len(counts) - 1 else "")
    steps = {"dtick": 1} if last - first < 8 else {}
    return figure([bars], 334, xaxis=axis(title, showgrid=False, **steps), yaxis=axis("rows"))


def back_to_back(
    parts: pd.DataFrame, names: tuple[str, str], unit: str, colour: str, most: int = 14
) -> Figure:
    """The first of `parts`: the two profiles outward from the names, and what each line contributes."""
    top = parts.head(most)
    items = list(top["context"])
    both = np.nan_to_num(top[["first", "second"]].to_numpy(float))
    span = [min(float(both.min()), 0) * 1.05, max(float(both.max()), 1e-9) * 1.05] if len(top) else [0, 1]
    gap = 0.02  # Room for both axes' innermost labels.
    titles = labels(names, 30)
    traces = [
        _bars(both[:, 0], items, FIRST) | {"name": titles[0]},
        _bars(both[:, 1], items, SECOND) | {"name": titles[1], "xaxis": "x2"},
        _bars(top["contribution"].to_numpy(), items, colour) | {"name": "contribution", "xaxis": "x3"},
    ]
    zero = {"zeroline": True, "zerolinecolor": GREY, "nticks": 4, "anchor": "y", "tickangle": 0}
    return figure(
        traces,
        120 + 23 * len(top),
        showlegend=True,
        xaxis=axis(domain=[0, 0.355 - gap], range=span[::-1], **zero),
        xaxis2=axis(domain=[0.355 + gap, 0.71], range=span, **zero),
        xaxis3=axis(domain=[0.78, 1], rangemode="tozero", **zero),
        yaxis=name_axis(items),
        margin={"l": 8, "r": 12, "t": 8, "b": 48},
        annotations=[_caption(unit, 0.355), _caption("contribution", 0.89)],
    )


def _caption(text: str, x: float) -> dict[str, Any]:
    place = {
        "xref": "paper",
        "yref": "paper",
        "x": x,
        "y": 0,
        "yshift": -24,
        "yanchor": "top",
        "xanchor": "center",
    }
    return {"text": escape_plotly(text), "showarrow": False} | place


def _bars(values: Any, names: list[str], colour: Any, form: str = ".4~f") -> dict[str, Any]:
    return {
        "type": "bar",
        "orientation": "h",
        "x": values,
        "y": np.arange(len(values)),
        "width": 0.75,
        "customdata": [escape_plotly(name) for name in names],
        "marker": {"color": colour},
        "hovertemplate": f"%{{customdata}}<br><b>%{{x:{form}}}</b><extra></extra>",
    }
