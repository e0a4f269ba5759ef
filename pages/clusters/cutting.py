"""The settings that cut a tree into clusters. The tree's view, the maps and the report all follow them."""

from dataclasses import dataclass
from typing import Any

from icdcore.analysis.clustering.clusters import Clusters, cut, silhouettes, suggest_count
from icdcore.analysis.clustering.trees import linkages_for
from icdcore.measures.matrix import Distances
from pages.state.settings import Choice, Flag, Number
from pages.state.workspace import Workspace

OPTIMAL = Flag("optimal", True)
CUT_BY = Choice("cut", {"count": "Count", "height": "Height"})


@dataclass(frozen=True)
class Cutting:
    result: Distances
    linkage: Choice
    scores: dict[int, float]
    count: Number[int]
    height: Number[float]
    where: dict[str, Any]
    clusters: Clusters


def cutting(workspace: Workspace) -> Cutting:
    result = workspace.result(workspace.measure("tree").value)
    linkage = Choice("linkage", {name: name.capitalize() for name in linkages_for(result)})
    tree = workspace.tree(result, linkage.value, OPTIMAL.value)
    scores = workspace.derive(("silhouettes", linkage.value), [result], lambda _: silhouettes(result, tree))
    suggested = workspace.derive(
        ("suggested", linkage.value), [result], lambda _: suggest_count(tree, scores)
    )
    count = Number("count", 1, len(result), suggested)
    height = Number("height", 0.0, float(tree.merges[-1, 2]), tree.height_for(suggested))
    where: dict[str, Any] = {"count": count.value} if CUT_BY.value == "count" else {"height": height.value}
    what = "cut", linkage.value, OPTIMAL.value, *where.items()
    clusters = workspace.derive(what, [result], lambda _: cut(result, tree, **where))
    return Cutting(result, linkage, scores, count, height, where, clusters)
