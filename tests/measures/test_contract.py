"""What holds for every measure in the registry."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform
from sklearn.cluster import DBSCAN, AgglomerativeClustering

import icdcore
from icdcore import MEASURES, InputError, Table, distances
from tests.tables import awkward_table, baskets, random_table, small_tables

every_measure = pytest.mark.parametrize("measure", MEASURES)


@every_measure
@given(table=small_tables)
def test_a_labelled_symmetric_matrix_with_a_zero_diagonal(measure, table):
    result = distances(table, measure)
    values = result.values
    assert (result.items, result.measure, values.dtype) == (table.items, measure, np.float64)
    assert np.isfinite(values).all() and (values >= 0).all()
    assert (values == values.T).all() and not values.diagonal().any()
    if MEASURES[measure].metric:
        assert (values[:, None, :] <= values[:, :, None] + values[None] + 1e-6).all()


@every_measure
@pytest.mark.parametrize(("seed", "items"), [(0, 5), (1, 12), (2, 70)])
def test_the_order_of_rows_and_items_has_no_effect(measure, seed, items):
    table = random_table(seed, 300, items, 0.15)
    random = np.random.default_rng(seed)
    order = random.permutation(items)
    shuffled = Table.from_matrix(
        table.matrix[random.permutation(300)][:, order], np.array(table.items)[order]
    )
    expected = distances(table, measure).values[np.ix_(order, order)]
    np.testing.assert_allclose(distances(shuffled, measure).values, expected, atol=1e-4)


@pytest.mark.parametrize("measure", ["jaccard", "cosine", "correlation", "probe", "ppmi", "icd", "edit"])
@given(table=small_tables)
def test_doubling_every_row_has_no_effect(measure, table):
    doubled = table.take_rows(np.tile(np.arange(table.row_count), 2))
    np.testing.assert_allclose(
        distances(doubled, measure).values, distances(table, measure).values, atol=1e-9
    )


@every_measure
@pytest.mark.parametrize("rows", [[], [[]], [[], []], [["a"]], [["a"], ["a"]]])
def test_under_two_items_are_refused(measure, rows):
    with pytest.raises(InputError, match="too few items"):
        distances(Table.from_baskets(rows), measure)


@every_measure
@pytest.mark.parametrize("text", ["a,b", "a / b", "a,b / a", "a,b / a,b"])
def test_two_items_get_an_answer(measure, text):
    assert distances(baskets(text), measure).neighbours("a")["item"].tolist() == ["b"]


@every_measure
def test_an_unknown_parameter_is_named(measure):
    with pytest.raises(InputError, match="no parameter 'sharp'"):
        distances(baskets("a,b"), measure, sharp=1)


def test_an_unknown_measure_lists_the_choices():
    with pytest.raises(InputError, match="'jaccard'"):
        distances(baskets("a,b"), "jacard")


def test_too_many_items_are_refused_with_the_way_out():
    with pytest.raises(InputError, match=r"at most 10,000.*keep\(top"):
        distances(Table.from_baskets([i] for i in range(10_001)), "icd")


@pytest.mark.parametrize("measure", [name for name in MEASURES if name != "edit"])
def test_progress_can_cancel(measure, shop):
    with pytest.raises(icdcore.Cancelled):
        distances(shop, measure, progress=lambda done, text: True)


def test_results_fit_scipy_and_scikit_learn(shop_results):
    result = shop_results["icd"]
    np.testing.assert_array_equal(result.condensed(), squareform(result.values))
    ours = hierarchy.fcluster(hierarchy.linkage(result.condensed(), "average"), 5, "maxclust")
    theirs = AgglomerativeClustering(5, metric="precomputed", linkage="average").fit_predict(result)
    assert len(set(zip(ours, theirs, strict=True))) == 5
    assert len(DBSCAN(metric="precomputed").fit_predict(result)) == len(result.items)


def test_the_notebook_display_keeps_names_as_text_and_says_if_unconverged():
    shown = distances(awkward_table(), "icd", iterations=1)._repr_html_()
    assert "&lt;b&gt;x&lt;/b&gt;" in shown and "<b>" not in shown and "Not converged" in shown


@every_measure
def test_a_result_survives_pickling(measure, shop_results):
    again = pickle.loads(pickle.dumps(shop_results[measure]))
    assert again.neighbours("Coke").equals(shop_results[measure].neighbours("Coke"))


def test_arguments_in_the_wrong_place_are_named(shop, shop_results):
    result = shop_results["jaccard"]
    for mistake in (
        lambda: distances(shop.matrix),
        lambda: icdcore.tree(shop),
        lambda: icdcore.cut(icdcore.tree(result), result),
        lambda: icdcore.cut(distances(shop.keep(top=9)), icdcore.tree(result)),
        lambda: icdcore.export.to_excel({"a/b": result}),
    ):
        with pytest.raises(InputError):
            mistake()


def test_tied_neighbours_go_by_name():
    result = distances(baskets("z / y / a,x / w"), "jaccard")
    assert result.neighbours("a", 3)["item"].tolist() == ["x", "w", "y"]
    assert result.nearest_of_all(3).tolist() == [result.nearest(i)[:3].tolist() for i in range(5)]
