"""The lessons' charts."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from PIL import ImageColor

from icdcore.analysis.clustering.clusters import Clusters
from icdcore.analysis.clustering.maps import Map
from icdcore.analysis.clustering.trees import Tree
from icdcore.common.arrays import Flags, Floats
from icdcore.figures.base import (
    FIRST,
    GREY,
    LOG_FLOOR,
    PALETTE,
    Figure,
    axis,
    figure,
    labels,
    line,
    marker_at,
    nth_colour,
)
from icdcore.figures.colour_scale import Scale, picture
from icdcore.figures.dendrograms import branches, floor_of

HEIGHT = 290


def _dots(x: Any, y: Any, colour: Any, size: float, **settings: Any) -> dict[str, Any]:
    marker = {"color": colour, "size": size}
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, "marker": marker} | settings


def starts(paths: Floats) -> Figure:
    """One pair's distance from each of several starts. The axis stretches the first iterations."""
    places = np.log1p(np.arange(paths.shape[1]))
    traces = []
    for number, path in enumerate(paths):
        trace = line(places, path, nth_colour(number), mode="lines+markers")
        trace |= {"marker": {"size": [9] + [0] * (len(path) - 1)}, "customdata": np.arange(len(path))}
        traces.append(trace | {"hovertemplate": "iteration %{customdata}: %{y:.4f}<extra></extra>"})
    ticks = [tick for tick in (0, 1, 2, 3, 5, 10, 20, 40, 60) if tick < len(places)]
    across = axis("iteration", tickvals=places[ticks].tolist(), ticktext=["start", *map(str, ticks[1:])])
    return figure(traces, HEIGHT, xaxis=across, yaxis=axis("distance", rangemode="tozero"))


def gaps(values: Floats, colour: str, now: int | None = None) -> Figure:
    """A gap that shrinks by orders of magnitude, an iteration at a time."""
    trace = line(np.arange(len(values)), np.maximum(values, LOG_FLOOR), colour, 2.5)
    return figure(
        [trace | {"hovertemplate": "iteration %{x}: %{y:.2g}<extra></extra>"}],
        HEIGHT,
        xaxis=axis("iteration", showgrid=False),
        yaxis=axis("largest gap", type="log", exponentformat="power", nticks=6, minorloglabels="none"),
        shapes=marker_at(now),
    )


def limits(by_sharpness: pd.DataFrame, now: float) -> Figure:
    hover = "sharpness %{x}: %{y:.3f}"
    traces = [
        line(by_sharpness.index.to_numpy(), ends.to_numpy(), colour, 2.5, name=name, hovertemplate=hover)
        for (name, ends), colour in zip(by_sharpness.items(), PALETTE, strict=False)
    ]
    axes = {"xaxis": axis("sharpness", showgrid=False), "yaxis": axis("distance in the limit")}
    return figure(traces, HEIGHT, showlegend=True, shapes=marker_at(now), **axes)


def against_size(size_gaps: Floats, distances: Floats, alike: Flags, colour: str) -> Figure:
    """A dot a pair. Those that should be close are in colour."""
    kinds = {"other pairs": (~alike, "rgba(138,145,156,0.45)", 4), "same department": (alike, colour, 6)}
    traces = [
        _dots(size_gaps[chosen], distances[chosen], shade, size, name=name, hoverinfo="skip")
        for name, (chosen, shade, size) in kinds.items()
    ]
    axes = {
        "xaxis": axis("difference in mean basket size", rangemode="nonnegative"),
        "yaxis": axis("distance", rangemode="tozero"),
    }
    return figure(traces, HEIGHT, showlegend=True, **axes)


def small_map(placed: Map, colours: Sequence[str]) -> Figure:
    x, y = placed.points.T
    dots = _dots(x, y, list(colours), 9, text=labels(placed.items), hoverinfo="text")
    dots["marker"] |= {"opacity": 0.85, "line": {"width": 0}}
    return figure([dots], HEIGHT - 70, xaxis=axis(visible=False), yaxis=axis(visible=False, scaleanchor="x"))


def small_heatmap(values: Floats, colours: Sequence[str]) -> Figure:
    """Coloured by rank, beside a strip that gives each item's colour."""
    scale, count = Scale.by_rank(values), len(values)
    cells = {"type": "image", "source": picture(scale.levels(values), scale.colours()), "hoverinfo": "skip"}
    strip = picture(np.arange(count)[:, None], [ImageColor.getrgb(colour) for colour in colours])
    return figure(
        [cells, cells | {"source": strip, "x0": -3, "dx": 3}],
        185,
        margin={"l": 0, "r": 0, "t": 4, "b": 4},
        xaxis=axis(visible=False, range=[-4.5, count - 0.5], constrain="domain", constraintoward="left"),
        yaxis=axis(visible=False, range=[count - 0.5, -0.5], constrain="domain"),
    )


def marked_tree(tree: Tree, clusters: Clusters) -> Figure:
    """A tree whose leaves are coloured by `clusters`, which may come from another tree."""
    along, heights = branches(tree)
    colours = [nth_colour(number) for number in clusters.numbers[tree.order]]
    leaves = _dots(
        np.arange(len(tree.items)),
        np.full(len(tree.items), floor_of(tree)),
        colours,
        18,
        text=labels(tree.items[i] for i in tree.order),
        hovertemplate="%{text}<extra></extra>",
    )
    leaves["marker"] |= {"symbol": "line-ns", "line": {"color": colours, "width": 6.5}}
    return figure(
        [line(along, heights, GREY, 1.5, hoverinfo="skip"), leaves],
        HEIGHT - 30,
        xaxis=axis(visible=False, range=[-1, len(tree.items)]),
        yaxis=axis("distance", showgrid=False, nticks=4),
    )


def rings(x: float, y: float, outlines: Mapping[str, Floats], reach: float) -> Figure:
    """A point, and under each norm all the points that are as far from the origin as it is."""
    traces = [
        line(ring[:, 0], ring[:, 1], colour, 2.5, name=name, hoverinfo="skip")
        for (name, ring), colour in zip(outlines.items(), PALETTE, strict=False)
    ]
    unlisted = {"showlegend": False, "hoverinfo": "skip"}
    traces.append(line([0, x, x, 0], [0, 0, y, 0], GREY, 1.5, "dot", **unlisted))
    traces.append(_dots([0, x], [0, y], [GREY, FIRST], 13, **unlisted))
    zero = {"zeroline": True, "zerolinecolor": GREY, "dtick": 2, "range": [-reach, reach]}
    return figure(traces, 400, xaxis=axis(**zero), yaxis=axis(scaleanchor="x", **zero))
