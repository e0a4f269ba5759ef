"""The settings that cut a tree into clusters: as suggested, or by the count or height last set."""

from dataclasses import dataclass

from icdcore.analysis.clustering.clusters import Clusters, cut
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
    smallest: Number[int]
    clusters: Clusters

    def cut_by(self, what: str) -> None:
        """From a callback. What was too small to be a cluster stays so, or strays would use up the count."""
        CUT_BY.set(what)
        chosen = what == "height" or self.count.is_set
        store().put("smallest", str(self.clusters.smallest) if chosen else None)


def cutting(workspace: Workspace) -> Cutting:
    """Whichever of the count and the height was not set shows what the other gives."""
    result = workspace.result(workspace.measure("tree").value)
    linkage = Choice("linkage", {name: name.capitalize() for name in linkages_for(result)})
    tree = workspace.tree(result, linkage.value, OPTIMAL.value)
    clusters = workspace.compute("clusters", cut, result, tree)
    suggested = len(clusters.sizes)
    count = Number("count", 1, len(result), suggested)
    level = max(tree.height_for(suggested, clusters.smallest), 0.0)
    height = Number("height", 0.0, float(tree.merges[-1, 2]), level)
    by_height = CUT_BY.value == "height"
    smallest = Number("smallest", 1, len(result), 1 if by_height or count.is_set else clusters.smallest)
    if by_height:
        clusters = workspace.compute("clusters", cut, result, tree, None, height.value, smallest.value)
        count.set(None)
        count.default = max(len(clusters.sizes), 1)
    elif count.is_set or smallest.is_set:
        wanted = count.value if count.is_set else None
        clusters = workspace.compute("clusters", cut, result, tree, wanted, None, smallest.value)
        count.default = suggested if count.is_set else len(clusters.sizes)
        height.default = level if clusters.height is None else clusters.height
    if not by_height:
        height.set(None)
    return Cutting(linkage, suggested, count, height, smallest, clusters)


def forget_cut() -> None:
    store().forget(lambda key: key in ("cut", "count", "height", "smallest"))
