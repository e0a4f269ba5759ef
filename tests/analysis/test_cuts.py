"""The suggested cut, and cuts that leave small parts out."""

from itertools import product

import numpy as np
import pytest

import icdcore
from icdcore import InputError, Table, cut, tree
from icdcore.analysis.clustering.modularity import best_branches, links_among, modularities
from tests.analysis.test_trees import from_points


def leaves_of(joined, node):
    return joined.order[slice(*joined.spans[node])]


def test_modularity_by_its_definition(shop_results):
    result = shop_results["probe"]
    joined, (first, second, weights) = tree(result), links_among(result)
    first[:5] = second[:5]  # The map's leaves are patches, which have links inside them.
    links = np.zeros(result.shape)
    np.add.at(links, (first, second), weights)
    links += links.T
    surplus = (links - np.outer(links.sum(0), links.sum(0)) / links.sum()) / links.sum()
    expected = [surplus[np.ix_(*[leaves_of(joined, node)] * 2)].sum() for node in range(2 * len(result) - 1)]
    assert modularities(joined, first, second, weights) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("seed", range(10))
def test_no_other_choice_of_branches_is_worth_more(seed):
    random = np.random.default_rng(seed)
    joined, worth = tree(from_points(random.random((6, 2)))), random.normal(0.2, 1, 11)
    sets = [frozenset(leaves_of(joined, node)) for node in range(11)]
    choices = (np.flatnonzero(chosen) for chosen in product([0, 1], repeat=11))
    apart = (n for n in choices if sum(len(sets[i]) for i in n) == len(set().union(*(sets[i] for i in n))))
    best = max(apart, key=lambda nodes: worth[nodes].sum())
    numbers = best_branches(joined, worth)
    found = {frozenset(np.flatnonzero(numbers == number)) for number in range(numbers.max() + 1)}
    assert found == {sets[node] for node in best}


@pytest.fixture(scope="module")
def with_rare_items(shop):
    """The supermarket, and 60 items that were each bought twice, in baskets drawn at random."""
    random = np.random.default_rng(0)
    baskets = [
        [shop.items[i] for i in row] for row in np.split(shop.matrix.indices, shop.matrix.indptr[1:-1])
    ]
    for number, row in enumerate(random.choice(len(baskets), 120, replace=False)):
        baskets[row].append(f"rare {number // 2}")
    return icdcore.distances(Table.from_baskets(baskets), "balanced-icd")


def test_items_with_no_evidence_are_no_clusters_and_pad_none(with_rare_items):
    found = cut(with_rare_items, tree(with_rare_items))
    assert 5 <= len(found.members) <= 12 and found.sizes.min() >= 3
    assert all(name.startswith("rare") for name in found.unclustered) and len(found.unclustered) >= 40
    frame = found.to_frame()
    assert sorted(frame["item"]) == sorted(with_rare_items.items)
    assert frame.loc[frame["cluster"] == 0, "item"].tolist() == found.unclustered
    assert f"{len(found.unclustered)} left over" in found.sentence


@pytest.mark.parametrize("count", [2, 5, 9])
def test_strays_do_not_use_up_a_count(with_rare_items, count):
    found = cut(with_rare_items, tree(with_rare_items), count, smallest=3)
    assert len(found.sizes) == count and found.sizes.min() >= 3 and not found.notes
    assert sum(branch.size for branch in found.outline) == found.sizes.sum()


def test_more_clusters_than_there_can_be_and_none_at_all():
    result = from_points([[0], [1], [10], [11], [50]])
    found = cut(result, tree(result), 4, smallest=2)
    assert found.notes == ["A cluster needs 2 items, so no cut gives 4. This one made 2 clusters."]
    nothing = cut(result, tree(result), height=0.5, smallest=2)
    assert nothing.sentence == "The 5 items are in no cluster." and set(nothing.to_frame()["cluster"]) == {0}
    with pytest.raises(InputError, match="only 5 items"):
        cut(result, tree(result), smallest=6)


def test_a_tree_starts_with_its_tighter_half():
    for sign in 1, -1:
        result = from_points([[sign * x] for x in (0, 1, 2, 3, 30, 70, 150)])
        assert tree(result).order.tolist() == [*range(7)]
