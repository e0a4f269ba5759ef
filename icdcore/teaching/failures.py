"""Two ways to be fooled: distances that only measure basket size, and a tree of pure noise."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from icdcore.analysis.clustering.clusters import Clusters, cut
from icdcore.analysis.clustering.maps import Map, item_map
from icdcore.analysis.clustering.trees import Tree, tree
from icdcore.analysis.evaluation.tuning import run_of
from icdcore.common.arrays import Flags, Floats
from icdcore.common.triangles import upper_triangle
from icdcore.groups import Groups
from icdcore.measures import RECOMMENDED, distances
from icdcore.measures.icd.collapse import Collapse
from icdcore.measures.matrix import Distances
from icdcore.samples.simulation import DEPARTMENTS
from icdcore.table import Table
from icdcore.teaching.shops import shop

CONTENDERS: dict[str, tuple[str, dict[str, Any]]] = {
    "ICD as published": ("icd", {"sharpness": 1}),
    "ICD, sharpened": ("icd", {}),
    "Balanced ICD": ("balanced-icd", {}),
}
_LOYALTY = 4


@dataclass(frozen=True, eq=False)
class Trial:
    """One measure on a shop whose departments are known."""

    result: Distances
    departments: list[str]
    collapse: Collapse
    basket_sizes: Floats
    at_home: int  # How many items have their nearest neighbour in their own department.

    @cached_property
    def placed(self) -> Map:
        return item_map(self.result)

    @property
    def size_gaps(self) -> Floats:
        """For each pair, the difference in the mean size of their baskets."""
        return np.asarray(upper_triangle(np.abs(self.basket_sizes[:, None] - self.basket_sizes)))

    @property
    def same_department(self) -> Flags:
        return np.asarray(upper_triangle(np.equal.outer(self.departments, self.departments)))


@dataclass(frozen=True, eq=False)
class Replication:
    """Two samples of one shop, each with its tree and its clusters."""

    trees: list[Tree]
    clusters: list[Clusters]
    agreement: float  # The adjusted Rand index: 1 for the same clusters, about 0 by chance.


def uneven_shop(size_spread: float) -> Table:
    return shop(_LOYALTY, size_spread)


def trial(table: Table, contender: str) -> Trial:
    measure, parameters = CONTENDERS[contender]
    result = distances(table, measure, **parameters)
    assert table.groups is not None
    departments = np.array(table.groups.main(table.items))
    at_home = int((departments[result.nearest_of_all(1)[:, 0]] == departments).sum())
    run = run_of(result)
    return Trial(result, departments.tolist(), run.collapse, run.basket_sizes, at_home)


def replication(loyalty: float, seed: int = 0) -> Replication:
    results = [distances(shop(loyalty, 0, 2 * seed + sample), RECOMMENDED) for sample in (0, 1)]
    trees = [tree(result) for result in results]
    first, second = (cut(result, of, len(DEPARTMENTS)) for result, of in zip(results, trees, strict=True))
    found = Groups.of(
        {item: str(number) for item, number in zip(first.tree.items, first.numbers, strict=True)}
    )
    return Replication(trees, [first, second], second.agreement(found))
