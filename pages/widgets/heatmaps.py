"""Clustered heatmaps."""

from collections.abc import Hashable, Sequence
from typing import Any

import streamlit as st

from icdcore.common.arrays import Floats, Ints
from icdcore.figures import cards, heatmaps
from icdcore.figures.base import colour_of, group_colours
from pages.state import links
from pages.state.settings import Choice, Text
from pages.state.workspace import TITLES, Workspace
from pages.widgets import text
from pages.widgets.charts import chart


def side_by_side(workspace: Workspace) -> None:
    results = workspace.results()
    orders = {"own": "Each its own"} | {result.measure: TITLES[result.measure] for result in results}
    leader = Choice("order", orders).buttons("Order of the items") if len(results) > 1 else "own"
    with st.container(key="heatmaps"):
        for result, place in zip(results, grid(len(results)), strict=True):
            ordered_by = result if leader == "own" else workspace.result(leader)
            tree = workspace.tree(ordered_by)
            with place:
                text.label(cards.heading_of(result), colour_of(result.measure))
                matrix(
                    result.measure,
                    result.values,
                    result.items,
                    tree.order,
                    workspace.key(result, ordered_by),
                    zoom=ordered_by.measure,
                    tree=tree,
                    groups=workspace.groups,
                    colour=colour_of(ordered_by.measure),
                )
    if workspace.groups:
        text.legend(group_colours(workspace.groups))
    count, block = len(workspace.items), heatmaps.block_size(len(workspace.items))
    if block > 1:
        text.caption(
            f"With {count:,} items, each cell is the mean of {block} × {block} pairs until you zoom in."
        )


def grid(count: int) -> list[Any]:
    """Places for `count` square charts: three across if that fills the rows, else two."""
    across = 3 if count % 3 == 0 or count > 4 else 2
    return [place for _ in range(0, count, across) for place in st.columns(across)][:count]


def matrix(
    name: str, values: Floats, items: Sequence[str], order: Ints, key: Hashable, zoom: str = "", **look: Any
) -> None:
    """A heatmap whose cells lead to their pair's explanation. Those with the same `zoom` zoom together.

    `key` holds everything that `values`, `order` and `look` depend on.
    """
    whole = (-0.5, len(items) - 0.5) * 2

    def parse(words: str) -> Any:
        try:
            left, right, top, bottom = map(float, words.split("_"))
            if whole[0] <= left < right <= whole[1] and whole[0] <= top < bottom <= whole[1]:
                return left, right, top, bottom
        except ValueError:
            pass
        raise ValueError("that is no part of this heatmap")

    def write(edges: Sequence[float]) -> str:
        return "_".join(f"{min(max(edge, whole[0]), whole[1]):.2f}" for edge in edges)

    setting = Text(f"zoom.{zoom or name}", write(whole), parse)
    window = parse(setting.value)

    def clicked(point: dict[str, Any]) -> None:
        if point["trace"] == 0:
            row, column = (order[min(max(round(point[side]), 0), len(items) - 1)] for side in "yx")
            links.open_pair(items[row], items[column], name if name in TITLES else None)

    chart(
        f"heatmap-{name}",
        f"Heatmap of the distances between {len(items):,} items",
        lambda: heatmaps.heatmap(values, items, order, window=window, **look),
        key=(key, window),
        on_click=clicked,
        on_zoom=lambda edges: setting.set(write(edges)),
    )
