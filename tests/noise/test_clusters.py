"""A tree, a cut and a map can be made of anything. Of noise, nothing may be said of them."""

import numpy as np
import pytest

import icdcore
from icdcore import cut, distances, tree
from icdcore.analysis.clustering.stability import stability_sentence
from icdcore.figures.outlines import outline
from tests.noise.shuffles import NOISE, shuffled, with_random_groups


@pytest.mark.parametrize("measure", ["jaccard", "icd", "balanced-icd"])
@pytest.mark.parametrize("kind", NOISE)
@pytest.mark.parametrize("seed", range(3))
def test_no_clusters_are_suggested(kind, seed, measure):
    result = distances(NOISE[kind](seed), measure)
    found = cut(result, tree(result))
    assert len(found.members) == 1 and found.sentence.startswith("No clusters") and not outline(found)


@pytest.mark.parametrize("kind", [*NOISE, "shuffled shop"])
def test_nothing_is_said_of_a_forced_cut_two_trees_strays_or_a_map(kind, shop):
    table = with_random_groups(NOISE[kind]()) if kind in NOISE else shuffled(shop)
    result = distances(table, "jaccard")
    forced = cut(result, tree(result), 5)
    assert "means nothing" in forced.sentence
    scores = icdcore.stability(table, result, forced, resamples=2)
    assert stability_sentence(forced, scores).startswith("There is nothing to be stable")
    agreement = icdcore.mantel(result, distances(table, "cosine"), permutations=99)
    assert agreement.correlation > 0.5 and agreement.sentence.startswith("There is nothing to agree on")
    assert icdcore.strays(result).to_frame().empty
    placed = icdcore.catalogue_map(result.model)
    assert placed.sentence.startswith("No clusters") and not placed.regions


def test_a_view_of_a_shuffled_catalogue_with_customers_and_times():
    table = shuffled(icdcore.samples.superstore(baskets=15_000))
    result = distances(table, "cosine", items=table.groups.members(table.items)["Yogurt"])
    assert cut(result, tree(result)).sentence.startswith("No clusters")


@pytest.mark.parametrize("seed", range(5))
def test_random_groups_name_no_real_cluster(shop, seed):
    numbered = icdcore.Table(shop.matrix, [str(number) for number in range(len(shop.items))])
    result = distances(with_random_groups(numbered, seed), "balanced-icd")
    found = cut(result, tree(result))
    assert np.max(found.numbers) > 3 and not any(branch.name for branch in found.outline)
    assert "divide" not in found.sentence and icdcore.strays(result).to_frame().empty
