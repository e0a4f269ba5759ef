"""A map of the items for each measure, all turned the same way."""

from functools import partial

from icdcore.analysis.maps import item_map
from icdcore.figures import maps
from icdcore.figures.base import GREY, colour_of, group_colours, nth_colour
from pages.parts import links, text
from pages.parts.charts import chart
from pages.parts.settings import Choice
from pages.parts.views import clusters, heatmaps
from pages.parts.workspace import TITLES, Workspace

_IN_LEGEND = 12


def show(workspace: Workspace) -> list[str]:
    now, results, items = clusters.cutting(workspace), workspace.results(), workspace.table.items
    offered = {"cluster": f"{TITLES[now.result.measure]}'s clusters", "group": "Your groups"}
    largest = sorted(range(len(now.clusters.members)), key=lambda n: -len(now.clusters.members[n]))[
        :_IN_LEGEND
    ]
    if workspace.groups and Choice("colour", offered).buttons("Colour by") == "group":
        legend = group_colours(workspace.groups)
        kinds = [group or "no group" for group in workspace.groups]
        colours = [legend.get(kind, GREY) for kind in kinds]
    else:
        legend = {f"cluster of {now.clusters.members[n][0]}": nth_colour(n) for n in largest}
        kinds = [f"cluster of {now.clusters.members[n][0]}" for n in now.clusters.numbers]
        colours = [nth_colour(n) for n in now.clusters.numbers]
    text.legend(legend)
    leading = workspace.derive("map", [now.result], partial(item_map, now.result))
    for result, place in zip(results, heatmaps.grid(len(results)), strict=True):
        placed = workspace.derive("map", [result], partial(item_map, result)).aligned_to(leading)
        with place:
            text.label(f"{heatmaps.title(result)}: stress {placed.stress:.2f}", colour_of(result.measure))
            chart(
                f"map-{result.measure}",
                f"A map of the items under {TITLES[result.measure]}",
                maps.item_scatter(placed, colours, kinds, workspace.table.counts),
                on_click=lambda point: links.open_pair(*[items[point["index"]]] * 2),
            )
    text.caption(
        "Stress is the error in the map's distances, as a share of the true ones: above 0.2, trust only the "
        "broad layout. The maps are turned to match. Hover for a name, and click for its neighbours."
    )
    return ["for name, result in results.items():", "    print(name, icdcore.item_map(result).stress)"]
