"""Each measure against its literal version, SciPy, and published figures."""

import math

import numpy as np
import pytest
from hypothesis import given
from scipy.spatial.distance import pdist

import icdcore
from icdcore import InputError, Table, distances
from icdcore.measures.counts import shared_rows
from tests import naive
from tests.tables import as_sets, baskets, random_table, small_tables

COUNTING = ["jaccard", "cosine", "correlation", "minkowski", "probe", "ppmi"]


def check(table, measure, **parameters):
    expected = getattr(naive, measure)(as_sets(table), len(table.items), **parameters)
    np.testing.assert_allclose(distances(table, measure, **parameters).values, expected, atol=1e-12)


@pytest.mark.parametrize("measure", COUNTING)
@given(table=small_tables)
def test_small_tables_match_the_literal_version(measure, table):
    check(table, measure)


@pytest.mark.parametrize("measure", COUNTING)
def test_a_table_wider_than_one_tile_matches_the_literal_version(measure):
    check(random_table(1, 50, 67, 0.1), measure)


@pytest.mark.parametrize("p", [0.5, 1, 3, math.inf])
def test_minkowski_orders(p):
    check(random_table(2), "minkowski", p=p)


@pytest.mark.parametrize("p", [0, -1, float("nan"), "two", 1e-9])
def test_a_bad_order_is_refused(p):
    with pytest.raises(InputError, match="p is"):
        distances(random_table(2), "minkowski", p=p)


@pytest.mark.parametrize("measure", ["jaccard", "cosine", "correlation", "minkowski"])
def test_against_scipy(measure):
    table = random_table(3, 500, 450, 0.05)
    columns = table.matrix.toarray().T
    expected = pdist(columns.astype(bool if measure == "jaccard" else float), measure)
    np.testing.assert_allclose(distances(table, measure).condensed(), expected, atol=1e-12)


@pytest.mark.parametrize(
    ("rows", "items", "density"), [(40_000, 300, 0.03), (30_000, 90, 0.6), (3, 200, 0.5)]
)
def test_pair_counts_on_sparse_and_dense_tables(rows, items, density):
    table = random_table(4, rows, items, density)
    np.testing.assert_array_equal(shared_rows(table), (table.matrix.T @ table.matrix).toarray())


def test_chosen_probes():
    table = random_table(5)
    result = distances(table, "probe", probes=["item 6", "item 2", "item 6"])
    np.testing.assert_allclose(result.values, naive.probe(as_sets(table), 9, [2, 6]), atol=1e-12)
    with pytest.raises(InputError, match="probes is empty"):
        distances(table, "probe", probes=[])


def test_edit_distance():
    names = ["Mayonaise", "mayonnaise", "kitten", "sitting", "crème", "🙂x"]
    expected = [[naive.levenshtein(a, b) for b in names] for a in names]
    assert distances(Table.from_baskets([names]), "edit").values.tolist() == expected


def test_an_item_without_variance_is_named():
    table = baskets("bag,tea,jam / bag,jam / bag,bun")
    result = distances(table, "correlation")
    assert "'bag'" in result.notes[0] and result.between("bag", "tea") == 1
    assert distances(table, "jaccard").between("bag", "jam") == pytest.approx(1 / 3)


def test_items_without_context_are_not_alike_under_ppmi_and_are_named_under_probe():
    table = baskets("a,b / a,c / y / z")
    assert distances(table, "ppmi").between("y", "z") == 1
    assert "'y', 'z'" in distances(table, "probe").notes[0]


@pytest.mark.parametrize(
    ("slide_form", "expected"), [(True, [-0.36364, -0.34927, 0.98819]), (False, [0.28059, 0.23463, 0.61631])]
)
def test_the_slides_correlations(real_data, slide_form, expected):
    table = icdcore.read(real_data / "public" / "retail.dat").keep(min_count=1001).drop_empty_rows()
    assert table.matrix.shape == (78_137, 56)
    results = [distances(table, measure) for measure in ("probe", "correlation", "jaccard")]
    grid = icdcore.Comparison(table, results).agreement("pearson", slide_form=slide_form).to_numpy()
    assert grid[np.triu_indices(3, 1)].round(5).tolist() == expected


def test_an_icd_model_says_what_its_result_says():
    model = icdcore.fit(Table.from_baskets([["tea", "jam"]] * 3), "icd")
    assert model.notes == model.distances().notes and "same centroid" in model.notes[0]
