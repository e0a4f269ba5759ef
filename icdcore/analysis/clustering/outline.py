"""Clusters under the named splits above them. Of one category, that is its customer decision tree."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from icdcore.analysis.clustering.traits import WORDS, Name, Traits, plain_title
from icdcore.analysis.clustering.trees import Tree
from icdcore.common.arrays import Floats, Ints

_NAMES_A_BRANCH = 0.65  # How well one trait must fit.
_DEEPEST = 3


@dataclass(frozen=True)
class Branch:
    """A cluster, or a part of the tree that holds several. Its name sets it apart within the branch above."""

    name: Name | None
    size: int
    cluster: int | None = None
    branches: list[Branch] = field(default_factory=list)


def outline(of: Tree, numbers: Ints, traits: Traits) -> list[Branch]:
    """The top branches, largest first. A split that no trait explains is left out, and its parts move up."""
    count, tries = len(of.items), 2 * (int(numbers.max()) + 1)
    along = numbers[of.order]
    clustered = np.r_[0, (along >= 0).cumsum()]

    def items(node: int) -> Ints:
        span = slice(*of.spans[node])
        return of.order[span][along[span] >= 0]

    def parts(node: int) -> list[int]:
        """Its two sides, passing over those that hold no cluster."""
        while (ends := along[[of.spans[node][0], of.spans[node][1] - 1]])[0] != ends[1] or ends[0] < 0:
            sides = [side for side in of.children[node - count] if np.ptp(clustered[[*of.spans[side]]])]
            if len(sides) == 2:
                return sides
            (node,) = sides
        return []

    def below(top: int, depth: int) -> list[Branch]:
        nodes = list(parts(top)) or [top]
        for node in nodes:
            nodes += parts(node)
        named = _homes({node: traits.fits(items(node), items(top), tries) for node in nodes})
        found, waiting = [], list(parts(top)) or [top]
        for node in waiting:
            inside = items(node)
            if not parts(node):
                found.append(
                    Branch(traits.name(inside, items(top), tries), len(inside), int(numbers[inside[0]]))
                )
            elif node in named and depth < _DEEPEST:
                name = traits.name(inside, items(top), tries, terms=1)
                found.append(Branch(name, len(inside), None, below(node, depth + 1)))
            else:
                waiting += parts(node)
        return sorted(found, key=lambda branch: -branch.size)

    return below(2 * count - 2, 1) if tries else []


def _homes(fits: dict[int, Floats]) -> set[int]:
    """The nodes whose best trait fits them well, and fits no other node better."""
    best = np.max(list(fits.values()), axis=0)
    leading = {node: own.argmax() for node, own in fits.items() if own.any()}
    return {node for node, trait in leading.items() if fits[node][trait] >= max(best[trait], _NAMES_A_BRANCH)}


def paths(branches: list[Branch]) -> Iterator[tuple[Branch, ...]]:
    """The way down to each cluster."""
    for branch in branches:
        if branch.cluster is not None:
            yield (branch,)
        yield from ((branch, *rest) for rest in paths(branch.branches))


def order_of_choice(branches: list[Branch]) -> list[str]:
    """What divides the items first, and what then, as far as one thing names half of those concerned."""
    order: list[str] = []
    while branches and len(order) < 2:
        sizes = Counter[str]()
        for branch in branches:
            if branch.name and branch.name.share >= 0.5 and branch.name.source != WORDS:
                sizes[plain_title(branch.name.source)] += branch.size
        if not sizes or max(sizes.values()) < sum(branch.size for branch in branches) / 2:
            break
        order.append(max(sizes, key=sizes.__getitem__))
        branches = [part for branch in branches for part in branch.branches]
    return list(dict.fromkeys(order))
