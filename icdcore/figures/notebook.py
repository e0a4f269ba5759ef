"""The dashboard's figures as Plotly objects, for notebooks and scripts."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

import icdcore
from icdcore.analysis.clustering.catalogue import CatalogueMap
from icdcore.analysis.clustering.clusters import Clusters
from icdcore.analysis.clustering.maps import Map
from icdcore.analysis.clustering.tanglegram import Tanglegram
from icdcore.analysis.clustering.trees import Tree
from icdcore.common.errors import InputError
from icdcore.figures.base import Figure, colour_of
from icdcore.figures.catalogues import catalogue_scatter
from icdcore.figures.dendrograms import dendrogram, tanglegram
from icdcore.figures.heatmaps import heatmap
from icdcore.figures.iterations import convergence
from icdcore.figures.maps import item_scatter
from icdcore.measures.icd.run import Run

_MAP_PIXELS, _PIXELS_A_NAME, _NAMED_ITEMS = 760, 11, 100


def plot(result: object) -> Any:
    """Distances, a tree, clusters, two trees, a map or a run, as a Plotly `Figure`."""
    return go.Figure(_standing_alone(_figure_of(result)))


def _figure_of(result: object) -> Figure:
    match result:
        case icdcore.Distances():
            tree = icdcore.tree(result)
            return heatmap(result.values, result.items, tree=tree, colour=colour_of(result.measure))
        case Tree() | Clusters():
            return dendrogram(result)
        case Tanglegram():
            return tanglegram(result, ("left", "right"))
        case Map():
            count = len(result.items)
            return item_scatter(result, [None] * count, {}, np.ones(count, int))
        case CatalogueMap():
            return catalogue_scatter(result)
        case Run():
            return convergence({"run": result})
    raise InputError(f"A {type(result).__name__} has no figure. Plot distances, a tree, a map or a run.")


def _standing_alone(spec: Figure) -> Figure:
    """Settle what `draw.js` settles in a page: the size, the background and which names show."""
    layout = spec["layout"] | {"template": "none", "paper_bgcolor": "white"}
    meta = layout.get("meta", {})
    named, room = meta.get("named", []), layout["height"]
    if len(named) > 1:  # A matrix grows to hold its names.
        room = max(_PIXELS_A_NAME * meta["items"], 300) if meta["items"] <= _NAMED_ITEMS else 500
        layout |= {"width": room + 280, "height": round(1.2 * room) + 220}
    elif "aspect" in meta:
        layout |= {"width": _MAP_PIXELS, "height": round(_MAP_PIXELS * meta["aspect"])}
    for name in named:
        fits = meta["items"] * _PIXELS_A_NAME <= room
        layout[name] = layout[name] | {
            "showticklabels": fits,
            "tickmode": "linear",
            "dtick": 1 if fits else 10**6,
        }
    return {"data": [part for trace in spec["data"] for part in _hoverable(trace)], "layout": layout}


def _hoverable(trace: dict[str, Any]) -> list[dict[str, Any]]:
    """Plotly's pictures ignore an axis's names on hover, so an unseen heatmap lies over the matrix."""
    if trace["type"] != "image" or "x0" not in trace:
        return [trace]
    place = {key: trace[key] for key in ("x0", "y0", "dx", "dy")}
    words = trace["hovertemplate"].replace("customdata", "z")
    values = {"type": "heatmap", "z": trace["customdata"], "hovertemplate": words, "showscale": False}
    return [
        {"type": "image", "source": trace["source"], "hoverinfo": "skip"} | place,
        values | place | {"opacity": 0},
    ]
