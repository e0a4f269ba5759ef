"""The map of a whole catalogue: as data for the dashboard's canvas, and as a plain chart."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from icdcore.analysis.clustering.catalogue import CatalogueMap
from icdcore.common.arrays import Ints
from icdcore.figures.base import GREY, Figure, axis, escape_plotly, figure, labels, nth_colour

_EXTENT = 100_000  # Whole numbers up to this are short to send, and fine enough for any zoom.
MOST_CHARTED = 5000  # Plotly draws more only with WebGL.


def canvas_data(placed: CatalogueMap, column: str | None = None) -> dict[str, Any]:
    """Coloured by a column of the items' data, or by cluster. The most frequent come first, to be named."""
    table, order = placed.table, placed.table.frequency_order
    kinds, legend = _colouring(placed, column)
    scale = _EXTENT / (float(np.abs(placed.points).max()) or 1)
    x, y = (placed.points[order] * scale).round().astype(int).T.tolist()
    names, ids = [table.items[i] for i in order], list(map(str, table.ids[order]))

    def colour_in(items: Ints) -> str:
        kind = Counter(kinds[items].tolist()).most_common(1)[0][0]
        return GREY if kind < 0 else str(legend[kind]["colour"])

    regions = [
        {"name": region.name, "colour": colour_in(region.items)}
        | {key: round(getattr(region, key) * scale) for key in ("x", "y", "radius")}
        for region in placed.regions
    ]
    items = {"x": x, "y": y, "counts": table.counts[order].tolist(), "kinds": kinds[order].tolist()}
    about = {"names": names, "ids": None if ids == names else ids, "legend": legend, "regions": regions}
    return items | about | {"grey": GREY, "shaping": len(placed.shaping)}


def catalogue_scatter(placed: CatalogueMap) -> Figure:
    """Coloured by cluster, with the names of the largest regions."""
    kinds, legend = _colouring(placed, None)
    dots = {
        "type": "scatter" if len(kinds) <= MOST_CHARTED else "scattergl",
        "mode": "markers",
        "x": placed.points[:, 0],
        "y": placed.points[:, 1],
        "text": list(map(escape_plotly, placed.table.items)),
        "marker": {
            "color": [GREY if kind < 0 else legend[kind]["colour"] for kind in kinds],
            "size": float(np.clip(200 / len(kinds) ** 0.5, 2, 10)),
        },
        "hovertemplate": "%{text}<extra></extra>",
    }
    room, shown = np.ptp(placed.points, axis=0) / [5, 20], placed.regions[:0]
    for region in placed.regions[:100]:
        if all(abs(region.x - other.x) > room[0] or abs(region.y - other.y) > room[1] for other in shown):
            shown.append(region)
    texts = labels((region.name for region in shown), 26)
    names = [
        {"x": r.x, "y": r.y, "text": text, "showarrow": False} for r, text in zip(shown, texts, strict=True)
    ]
    hidden = {"visible": False, "fixedrange": False}
    axes = {"xaxis": axis(**hidden), "yaxis": axis(scaleanchor="x", autorange="reversed", **hidden)}
    return figure([dots], 600, annotations=names, meta={"aspect": 0.8}, **axes)


def _colouring(placed: CatalogueMap, column: str | None) -> tuple[Ints, list[dict[str, str]]]:
    """Each item's entry in the legend, or −1. A cluster keeps the colour that it has in its tree."""
    if column is None:
        kinds, names = placed.numbers, placed.names
    else:
        values = placed.table.item_data[column].explode().groupby(level=0).first()  # Of tags, the first.
        by_size = values.value_counts().index
        kinds, names = by_size.get_indexer(pd.Index(values)), list(map(str, by_size))
    return kinds, [{"name": name, "colour": nth_colour(kind)} for kind, name in enumerate(names)]
