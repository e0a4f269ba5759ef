import re
from itertools import combinations, pairwise, product

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform
from scipy.stats import spearmanr
from sklearn.metrics import adjusted_rand_score, silhouette_score

import icdcore
from icdcore import Distances, InputError, Table, cut, distances, tree
from icdcore.analysis.clustering.trees import linkages_for
from tests.tables import AWKWARD, awkward_table, baskets, random_table


def from_points(points):
    return Distances(squareform(pdist(points)), [str(number) for number in range(len(points))])


def test_distances_are_clustered_as_they_are_and_not_as_coordinates():
    merges = tree(distances(baskets("a,b / a,b / a,c / c"), "jaccard")).merges
    assert merges[:, 2] == pytest.approx([1 / 3, 0.875])


def test_merges_at_height_zero():
    found = tree(distances(baskets("a,b,c / a,b,c / d"), "jaccard"))
    assert found.merges[:, 2].tolist() == [0, 0, 1] and sorted(found.order) == [0, 1, 2, 3]


def test_a_deep_tree():
    result = distances(Table.from_baskets([i] for i in range(1000)), "jaccard")
    found = tree(result)
    assert sorted(found.order) == list(range(1000))
    assert found.to_newick().count("(") == 999
    assert icdcore.untangle(found, found).crossings == 0
    assert len(cut(result, found).members) == 1


def test_ties_in_a_cut_are_reported():
    result = distances(baskets("a / b / c / d"), "jaccard")
    found = cut(result, tree(result), 2)
    assert len(found.members) == 1 and re.search("tie.*made 1 cluster", found.notes[0])
    assert len(cut(result, tree(result), 4).members) == 4


def test_ward_is_only_for_euclidean_measures(shop, shop_results):
    assert [name for name, r in shop_results.items() if "ward" in linkages_for(r)] == [
        "minkowski",
        "balanced-icd",
    ]
    assert "ward" not in linkages_for(distances(shop, "minkowski", p=1))
    with pytest.raises(InputError, match="Euclidean"):
        tree(shop_results["probe"], "ward")


@pytest.mark.parametrize("linkage", ["average", "single"])
@pytest.mark.parametrize("seed", range(6))
def test_the_leaf_order_is_the_best_of_all(seed, linkage):
    result = from_points(np.random.default_rng(seed).random((9, 4)))
    plain = tree(result, linkage, optimal_order=False)

    def length(order):
        return sum(result.values[a, b] for a, b in pairwise(order))

    every = (
        hierarchy.leaves_list(plain.flipped(np.array(f)).merges) for f in product([False, True], repeat=8)
    )
    best = tree(result, linkage)
    assert length(best.order) == pytest.approx(min(map(length, every)))
    assert best.order.tolist() == hierarchy.leaves_list(best.merges).tolist()


@pytest.mark.parametrize("linkage", ["average", "complete", "single", "weighted", "ward"])
def test_cuts_and_their_scores_against_scipy_and_scikit_learn(shop, shop_results, linkage):
    result = shop_results["balanced-icd"]
    ours, theirs = tree(result, linkage), hierarchy.linkage(result.condensed(), linkage)
    assert ours.cophenetic_correlation(result) == pytest.approx(
        hierarchy.cophenet(theirs, result.condensed())[0]
    )
    for count in (2, 7, 20):
        found, labels = cut(result, ours, count), hierarchy.fcluster(theirs, count, "maxclust")
        assert adjusted_rand_score(found.numbers, labels) == 1
        expected = silhouette_score(result.values, labels, metric="precomputed")
        assert found.silhouette == pytest.approx(expected)
        assert found.agreement(shop.groups) == pytest.approx(
            adjusted_rand_score(shop.groups.main(shop.items), labels)
        )
        assert cut(result, ours, height=found.height).members == found.members


def test_the_suggested_count_and_the_typical_items():
    result = from_points([[x + shift] for shift in (0, 100, 200) for x in (0, 2, 1)])
    assert sorted(names[0] for names in cut(result, tree(result)).members) == ["2", "5", "8"]


def test_one_outlier_is_not_the_suggested_cut():
    result = from_points([[x + shift] for shift in (0, 10) for x in range(4)] + [[1000]])
    found = cut(result, tree(result))
    assert found.sizes.tolist() == [4, 4] and found.unclustered == ["8"]


def test_real_clusters_are_stable_and_noise_is_not(shop):
    def mean_stability(table):
        result = distances(table, "correlation")
        return icdcore.stability(table, result, cut(result, tree(result), 6), resamples=6).mean()

    assert mean_stability(shop) > 0.85
    assert mean_stability(random_table(0, 2000, 60, 0.08)) < 0.55


def test_newick_holds_any_name_and_the_heights():
    found = tree(distances(awkward_table(), "jaccard"))
    text = found.to_newick()
    quoted = r"'((?:[^']|'')*)'"
    assert [name.replace("''", "'") for name in re.findall(quoted, text)] == [AWKWARD[i] for i in found.order]
    assert re.fullmatch(r"[(),:\d.e\-N]+;\n", re.sub(quoted, "N", text))
    simple = tree(distances(baskets("a,b / a,b / a,c / c"), "jaccard"), optimal_order=False)
    assert simple.to_newick() == "('c':0.875,('a':0.333333333,'b':0.333333333):0.541666667);\n"


def test_untangling_counts_and_lowers_the_crossings(shop_results):
    def crossings(left, right):
        a, b = np.argsort(left.order), np.argsort(right.order)
        return sum((a[i] < a[j]) != (b[i] < b[j]) for i, j in combinations(range(len(a)), 2))

    left, right = tree(shop_results["jaccard"]), tree(shop_results["icd"])
    pair = icdcore.untangle(left, right)
    assert pair.crossings == crossings(pair.left, pair.right) < crossings(left, right)
    scrambled = left.flipped(np.random.default_rng(0).random(len(left.merges)) < 0.5)
    assert icdcore.untangle(left, scrambled).crossings == 0


def test_mantel_against_every_permutation():
    from itertools import permutations

    first, second = (from_points(np.random.default_rng(seed).random((5, 2))) for seed in (1, 2))
    every = [
        spearmanr(first.condensed(), squareform(second.values[np.ix_(p, p)]))[0]
        for p in permutations(range(5))
    ]
    found = icdcore.mantel(first, second, permutations=4000)
    assert found.correlation == pytest.approx(every[0])
    assert found.p_value == pytest.approx(np.mean(np.abs(every) >= abs(every[0]) - 1e-9), abs=0.025)


@pytest.mark.parametrize("count", [1, 4, 20, 61])
def test_subclusters_are_a_finer_cut_nested_in_the_clusters(shop_results, count):
    result = shop_results["balanced-icd"]
    joined = tree(result)
    frame = cut(result, joined, count).to_frame()
    finer = hierarchy.fcluster(joined.merges, round((61 * count) ** 0.5), "maxclust")
    expected = {frozenset(np.array(result.items)[finer == number]) for number in finer}
    assert set(frame.groupby("subcluster")["item"].agg(frozenset)) == expected
    assert frame.groupby("subcluster")["cluster"].nunique().max() == 1 and frame["cluster"].max() == count


def test_stability_is_the_best_jaccard_match_in_a_resample(shop, shop_results):
    result = shop_results["jaccard"]
    clusters = cut(result, tree(result, "complete"), 14)
    rows = np.random.default_rng(5).integers(shop.row_count, size=shop.row_count)
    again = hierarchy.linkage(pdist(shop.matrix.toarray()[rows].T > 0, "jaccard"), "complete")
    numbers = hierarchy.fcluster(again, 14, "maxclust")
    found = [set(np.array(shop.items)[numbers == number]) for number in set(numbers)]
    expected = [
        max(len(own & other) / len(own | other) for other in found) for own in map(set, clusters.members)
    ]
    assert icdcore.stability(shop, result, clusters, resamples=1, seed=5) == pytest.approx(expected)
    assert min(expected) < 1


def test_mantel_counts_the_order_observed_so_p_is_never_zero(shop_results):
    assert icdcore.mantel(shop_results["icd"], shop_results["probe"], permutations=19).p_value == 1 / 20
