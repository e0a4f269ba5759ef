"""Maps, and the metric axioms."""

from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from scipy.spatial.distance import pdist, squareform
from sklearn.manifold import smacof

from icdcore import Distances, check_axioms, distances, item_map
from icdcore.analysis.clustering.maps import Map
from tests.tables import baskets, small_tables


@pytest.mark.parametrize("count", [2, 3, 40, 300])
def test_points_in_a_plane_are_found_again_and_aligned(count):
    points = np.random.default_rng(count).normal(size=(count, 2)) * 50
    points -= points.mean(axis=0)
    names = [str(number) for number in range(count)]
    placed = item_map(Distances(squareform(pdist(points)), names))
    assert placed.stress < 1e-3
    np.testing.assert_allclose(placed.aligned_to(Map(points, names, 0)).points, points, atol=0.2)


@pytest.mark.parametrize("measure", ["jaccard", "icd", "balanced-icd"])
def test_the_stress_is_true_and_as_low_as_scikit_learns(shop_results, measure):
    placed = item_map(shop_results[measure])
    drawn = shop_results[measure].condensed() - placed.floor

    def stress(points):
        return np.linalg.norm(pdist(points) - drawn) / np.linalg.norm(drawn)

    assert drawn.min() > 0 and (placed.floor == 0) == (measure != "jaccard")
    assert placed.stress == pytest.approx(stress(placed.points), abs=1e-5)
    assert placed.stress < stress(smacof(squareform(drawn), n_init=4, random_state=0)[0]) * 1.03


def test_the_corners_of_a_square_keep_their_true_distances():
    corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1.0]])
    placed = item_map(Distances(squareform(pdist(corners)), list("abcd")))
    np.testing.assert_allclose(pdist(placed.points), pdist(corners), atol=1e-3)


def test_identical_items_share_one_point():
    assert not item_map(distances(baskets("a,b,c"), "jaccard")).points.any()


@pytest.mark.parametrize("measure", ["probe", "cosine", "jaccard"])
@given(table=small_tables)
def test_the_axioms_against_every_triple(measure, table):
    result = distances(table, measure)
    d = result.between
    _, zero, _, triangle = check_axioms(result)
    worst = max((d(a, c) - d(a, b) - d(b, c) for a, b, c in permutations(table.items, 3)), default=0)
    assert triangle.holds == (worst < 1e-9)
    if not triangle.holds:
        a, b, c = triangle.witness
        assert d(a, c) - d(a, b) - d(b, c) == pytest.approx(worst)
    assert zero.holds == bool(result.condensed().min() > 0)


def test_one_bad_cell_in_a_large_matrix_is_found():
    values = 1 - np.eye(100)
    values[40, 97] = values[97, 40] = 2.5
    values[3, 4] = -0.1
    found = check_axioms(Distances(values, [str(number) for number in range(100)]))
    assert [axiom.holds for axiom in found] == [False, True, False, False]
    assert found[3].witness[::2] == ("40", "97")
