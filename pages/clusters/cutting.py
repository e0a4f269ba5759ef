"""The settings that cut a tree into clusters: by count, or by height if that was set last."""

from dataclasses import dataclass

from icdcore.analysis.clustering.clusters import Clusters, cut, suggested_count
from icdcore.analysis.clustering.trees import linkages_for
from pages.state.settings import Choice, Flag, Number
from pages.state.store import store
from pages.state.workspace import Workspace

OPTIMAL = Flag("optimal", True)
CUT_BY = Choice("cut", ("count", "height"))


@dataclass(frozen=True)
class Cutting:
    linkage: Choice
    suggested: int
    count: Number[int]
    height: Number[float]
    clusters: Clusters


def cutting(workspace: Workspace) -> Cutting:
    """Whichever of the count and the height was not set shows what the other gives."""
    result = workspace.result(workspace.measure("tree").value)
    linkage = Choice("linkage", {name: name.capitalize() for name in linkages_for(result)})
    tree = workspace.tree(result, linkage.value, OPTIMAL.value)
    suggested = workspace.derive(("count", linkage.value), [result], lambda _: suggested_count(result, tree))
    count = Number("count", 1, len(result), suggested)
    height = Number("height", 0.0, float(tree.merges[-1, 2]), max(tree.height_for(suggested), 0.0))
    if CUT_BY.value == "height":
        clusters = workspace.compute("clusters", cut, result, tree, height=height.value)
        count.set(None)
        count.default = len(clusters.members)
    else:
        clusters = workspace.compute("clusters", cut, result, tree, count=count.value)
        height.set(None)
        height.default = clusters.height
    return Cutting(linkage, suggested, count, height, clusters)


def forget_cut() -> None:
    store().forget(lambda key: key in ("cut", "count", "height"))
