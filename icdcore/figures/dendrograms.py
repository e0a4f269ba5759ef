"""Trees: one cut into clusters, or two face to face."""

from typing import Any

import numpy as np

from icdcore.analysis.clustering.clusters import Clusters
from icdcore.analysis.clustering.tanglegram import Tanglegram
from icdcore.analysis.clustering.trees import Tree
from icdcore.common.arrays import Flags, Floats
from icdcore.figures.base import (
    GREY,
    PALETTE,
    Figure,
    axis,
    colour_of,
    figure,
    labels,
    line,
    nth_colour,
    text_width,
    title_of,
    with_gaps,
)

NAMED_LEAVES = 320


def floor_of(tree: Tree) -> float:
    """Where the leaves are drawn. Some measures' merges all lie far above 0, and would be squeezed."""
    low, high = float(tree.merges[0, 2]), float(tree.merges[-1, 2])
    return max(low - 0.1 * (high - low), 0) if high > low else 0


def on_unit_scale(tree: Tree, heights: Floats) -> Floats:
    """From 0 at the leaves to 1 at the root."""
    floor = floor_of(tree)
    return (heights - np.float32(floor)) / np.float32(tree.merges[-1, 2] - floor or 1)


def branches(tree: Tree, chosen: Flags | None = None) -> tuple[Floats, Floats]:
    """The position along the leaves and the height of every corner, for the chosen merges or all.

    A browser takes its time over each stroke. So the pen goes back up each branch, and is seldom lifted.
    """
    count, corners = len(tree.items), list[tuple[float, float]]()
    centres, heights = tree.centres.tolist(), np.maximum(tree.heights, floor_of(tree)).tolist()
    left = [False] * count + ([True] * (count - 1) if chosen is None else chosen.tolist())
    for top in range(2 * count - 2, count - 1, -1):
        waiting: list[int | tuple[float, float]] = [(np.nan, np.nan), top] if left[top] else []
        while waiting:
            if isinstance(node := waiting.pop(), tuple):
                corners.append(node)
            elif left[node]:
                left[node], middle = False, (centres[node], heights[node])
                for child in tree.children[node - count]:
                    elbow, foot = (centres[child], heights[node]), (centres[child], heights[child])
                    waiting += [middle, elbow, child, foot, elbow]
    along, up = np.array(corners, np.float32).reshape(-1, 2).T
    return along, up


def dendrogram(drawn: Clusters | Tree) -> Figure:
    """A bare tree, or one coloured by its clusters."""
    tree = drawn if isinstance(drawn, Tree) else drawn.tree
    count = len(tree.items)
    along_leaves = np.zeros(count, int) if isinstance(drawn, Tree) else drawn.numbers[tree.order]
    starts, stops = np.array(tree.spans[count:]).T
    inside = (along_leaves[starts] == along_leaves[stops - 1]) & (along_leaves[starts] >= 0)
    shades = np.where(inside, along_leaves[starts] % len(PALETTE), -1)
    floor, top = floor_of(tree), float(tree.merges[-1, 2]) or 1.0
    traces = []
    for shade in np.unique(shades):
        along, heights = branches(tree, shades == shade)
        traces.append(line(heights, along, GREY if shade < 0 else PALETTE[shade], 1.6, hoverinfo="skip"))
    traces.append(
        {
            "type": "scatter",
            "mode": "markers",
            "x": np.full(count, floor),
            "y": np.arange(count),
            "marker": {"color": [nth_colour(n) for n in along_leaves], "size": 6 if count < 400 else 2},
            "hovertemplate": "%{y}<extra></extra>",
            "cliponaxis": count > NAMED_LEAVES,
        }
    )
    if isinstance(drawn, Clusters) and drawn.height is not None and drawn.height < tree.merges[-1, 2]:
        # The line stands midway to the next merge, where it hides none.
        level = (max(drawn.height, floor) + float(tree.heights[tree.heights > drawn.height].min())) / 2
        traces.append(line([level, level], [-0.5, count - 0.5], GREY, 1, "dot", hoverinfo="skip"))
    return figure(
        traces,
        _height(count),
        xaxis=axis(
            "distance at which items join",
            range=[top + 0.04 * (top - floor), floor - 0.01 * (top - floor)],
            side="top",
        ),
        yaxis=_leaf_axis(tree, side="right", automargin=False),
        meta={"items": count, "named": ["yaxis"]},
        # Room for the names from the start spares Plotly from measuring each of them.
        margin={"l": 12, "r": 16 + max(text_width(name[:40]) for name in tree.items), "t": 50, "b": 8},
    )


def tanglegram(pair: Tanglegram, measures: tuple[str, str]) -> Figure:
    count = len(pair.left.items)
    places = np.column_stack([np.argsort(pair.left.order), np.argsort(pair.right.order)])
    named = count <= NAMED_LEAVES
    inner = (0.42, 0.58) if named else (0.25, 0.75)
    traces = [
        line(with_gaps([inner] * count), with_gaps(places), "rgba(138,145,156,0.55)", 1, hoverinfo="skip")
    ]
    for side, (tree, measure) in enumerate(zip((pair.left, pair.right), measures, strict=True)):
        along, heights = branches(tree)
        outward = 0.23 * (1 - on_unit_scale(tree, heights))
        traces.append(
            line(1 - outward if side else outward, along, colour_of(measure), 1.4, name=title_of(measure))
        )
        traces[-1]["hoverinfo"] = "skip"
        traces.append(
            {
                "type": "scatter",
                "mode": "markers+text" if named else "markers",
                "x": np.full(count, inner[side]),
                "y": places[:, side],
                "text": labels(tree.items, 24),
                "textposition": "middle right" if side else "middle left",
                "textfont": {"size": 11},
                "marker": {"size": 4, "color": colour_of(measure)},
                "hovertemplate": "%{text}<extra></extra>",
                "showlegend": False,
            }
        )
    traces[0]["showlegend"] = False
    return figure(
        traces,
        _height(count),
        showlegend=True,
        xaxis=axis(range=[-0.01, 1.01], visible=False),
        yaxis=axis(range=[count - 0.3, -0.7], visible=False, fixedrange=named),
    )


def _height(count: int) -> int:
    return max(80 + 14 * count, min(80 + 26 * count, 560), 260) if count <= NAMED_LEAVES else 900


def _leaf_axis(tree: Tree, **settings: Any) -> dict[str, Any]:
    count = len(tree.items)
    aliases = {str(place): name for place, name in enumerate(labels(tree.items[i] for i in tree.order))}
    return axis(
        range=[count - 0.5, -0.5],
        labelalias=aliases,
        tickformat="d",
        hoverformat="d",
        tickfont={"size": 11},
        ticklabelstandoff=6,
        showgrid=False,
        fixedrange=count <= NAMED_LEAVES,
        **settings,
    )
