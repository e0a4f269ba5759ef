"""The group score: are an item's neighbours in its own group?"""

from collections.abc import Callable, Sequence

import numpy as np

from icdcore.analysis.evaluation.scores import Score
from icdcore.common.arrays import Floats
from icdcore.common.errors import InputError, pluralise
from icdcore.groups import Groups, GroupsLike
from icdcore.measures.matrix import Distances

NEIGHBOURS = 10


def group_score(distances: Distances, groups: GroupsLike) -> Score:
    """nDCG@10 of each item's neighbours. Items without a group take no part.

    Relevance is the share of a hierarchy's levels that two items have in common, or the Jaccard
    similarity of their tags. Tied neighbours share their places equally.
    """
    groups = Groups.of(groups)
    known = [position for position, item in enumerate(distances.items) if item in groups.labels]
    relevance_to = _relevance([groups.labels[distances.items[position]] for position in known], groups.nested)
    discounts = 1 / np.log2(np.arange(min(NEIGHBOURS, len(known) - 1)) + 2)
    scores, chances, strangers = [], [], np.random.default_rng(0).permutation(known)
    for index, position in enumerate(known):
        relevance = np.delete(relevance_to(index), index)
        best = np.sort(relevance)[::-1][: len(discounts)] @ discounts
        if best > 0:
            lists = (np.delete(distances.values[row, known], index) for row in (position, strangers[index]))
            scores.append(
                [_nearest_gains(away, relevance, len(discounts)) @ discounts / best for away in lists]
            )
            chances.append(relevance.mean() * discounts.sum() / best)
    if not scores:
        raise InputError(
            f"The groups name {len(known):,} of {pluralise(len(distances.items), 'item')}, and no two of "
            "those share a group. Check that the names are spelt as in the data."
        )
    return Score.of([np.transpose(scores)], chance=float(np.mean(chances)))


def _marks(labels: tuple[str, ...], nested: bool) -> set[tuple[str, ...]]:
    """What an item can share. A level counts with its parents: "other" under two headings is two groups."""
    return {labels[: level + 1] if nested else (label,) for level, label in enumerate(labels)}


def share_a_group(groups: Groups, items: Sequence[str]) -> bool:
    marks = [mark for item in items for mark in _marks(groups.labels.get(item, ()), groups.nested)]
    return len(set(marks)) < len(marks)


def _relevance(labels: Sequence[tuple[str, ...]], nested: bool) -> Callable[[int], Floats]:
    """Gives one item's relevance to all, so that no second square array is held."""
    marks = [_marks(own, nested) for own in labels]
    holders: dict[tuple[str, ...], list[int]] = {}
    for index, own in enumerate(marks):
        for mark in own:
            holders.setdefault(mark, []).append(index)
    holder_arrays = {mark: np.array(indices) for mark, indices in holders.items()}
    sizes = np.array([len(own) for own in marks])

    def relevance_to(index: int) -> Floats:
        shared = np.zeros(len(labels))
        for mark in marks[index]:
            shared[holder_arrays[mark]] += 1
        shared /= np.maximum(sizes, sizes[index]) if nested else sizes + sizes[index] - shared
        return shared

    return relevance_to


def _nearest_gains(away: Floats, relevance: Floats, count: int) -> Floats:
    """The relevance at each of the `count` nearest places. Tied items all carry their mean."""
    near = away <= np.partition(away, count - 1)[count - 1]
    _, tie, tie_sizes = np.unique(away[near], return_inverse=True, return_counts=True)
    return np.repeat(np.bincount(tie, relevance[near]) / tie_sizes, tie_sizes)[:count]
