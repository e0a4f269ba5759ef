"""A map of the items for each measure, all turned the same way."""

from collections.abc import Sequence
from functools import partial

from icdcore.analysis.clustering.maps import item_map
from icdcore.figures import cards, maps
from icdcore.figures.base import cluster_colours, colour_of, group_colours
from pages.clusters.cutting import cutting
from pages.state import links
from pages.state.settings import Choice
from pages.state.workspace import TITLES, Workspace
from pages.widgets import heatmaps, text
from pages.widgets.charts import chart


def show(workspace: Workspace) -> None:
    now, results, items = cutting(workspace), workspace.results(), workspace.table.items
    offered = {"cluster": f"{TITLES[now.result.measure]}'s clusters", "group": "Your groups"}
    kinds: Sequence[str | None]
    if workspace.groups and Choice("colour", offered).buttons("Colour by") == "group":
        kinds, legend = workspace.groups, group_colours(workspace.groups)
    else:
        kinds, legend = (
            now.clusters.typical_items,
            cluster_colours(now.clusters.typical_items, now.clusters.numbers),
        )
        text.caption(f"Colours are {offered['cluster']}, each named by its most typical item.")
    text.legend(legend)
    leading = workspace.derive("map", [now.result], partial(item_map, now.result))
    for result, place in zip(results, heatmaps.grid(len(results)), strict=True):
        placed = workspace.derive("map", [result], partial(item_map, result)).aligned_to(leading)
        with place:
            above = f", for the part above {placed.floor:.2f}" if placed.floor else ""
            text.label(
                f"{cards.heading_of(result)}: stress {placed.stress:.2f}{above}", colour_of(result.measure)
            )
            chart(
                f"map-{result.measure}",
                f"A map of the items under {TITLES[result.measure]}",
                maps.item_scatter(placed, kinds, legend, workspace.table.counts),
                on_click=lambda point: links.open_item(items[point["index"]]),
            )
    text.caption(
        "Stress is the error in the map's distances, as a share of the true ones: above 0.2, trust only the "
        "broad layout. Where all distances lie far above 0, their common part is left out. The maps "
        "are turned to match. Hover for a name, and click for its neighbours."
    )
