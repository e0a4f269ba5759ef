"""Balanced ICD with one ingredient taken out."""

from collections.abc import Iterator
from typing import Any
from unittest.mock import patch

import numpy as np

from icdcore.measures.balanced import circle, contexts, graph, likeness

# What to replace in which module.
_CHANGES: dict[str, list[tuple[Any, dict[str, Any]]]] = {
    "all rows weigh the same": [(contexts, {"row_weights": lambda sizes: np.ones(len(sizes))})],
    "columns not evened out": [(contexts, {"COLUMN_POWER": 0})],
    "no themes": [(graph, {"THEME_WEIGHT": 0}), (circle, {"THEME_SHARE": 0})],
    "no basket sizes": [(graph, {"SIZE_WEIGHT": 0})],
    "no discount for hubs": [(graph, {"CROWD_WEIGHT": 0})],
    "no discount for rare items": [(likeness, {"RARE": 1e-3})],
}


def ablations() -> Iterator[tuple[str, dict[str, Any]]]:
    """Each name with its parameters. The change is in force until the next is asked for."""
    yield "the whole method", {}
    yield "one turn of the circle", {"iterations": 1}
    for name, changes in _CHANGES.items():
        patches = [patch.multiple(module, **values) for module, values in changes]
        for each in patches:
            each.start()
        yield name, {}
        for each in patches:
            each.stop()


def first_scores(model: Any) -> Any:
    """What the circle starts from, as a sparse matrix of positive values. Larger is nearer."""
    found = model.circle.graph
    return found.matrix(np.exp(found.scores))
