import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.spatial.distance import pdist, squareform

import icdcore
from icdcore import Cancelled, Table
from icdcore.analysis.evaluation.quality import group_score, twin_test
from icdcore.measures.matrix import pair_positions
from icdcore.reading import read_groups
from icdcore.samples import supermarket
from tests import naive_balanced

PAPER = ["A", "AB", "AC", "BC", "B", "AD", "BE", "F", "G"]
small_baskets = st.lists(st.sets(st.sampled_from("abcdefghij")), min_size=1, max_size=25).filter(
    lambda baskets: len(set().union(*baskets)) > 1
)


def balanced(table, **settings):
    return icdcore.distances(table, "balanced-icd", **settings)


def random_table(seed, rows, items, density):
    return Table.from_matrix(np.random.default_rng(seed).random((rows, items)) < density)


def categorical_table(seed, rows, columns):
    """A few types of row with a little noise, so that many items are almost the same column."""
    random = np.random.default_rng(seed)
    values = random.integers(3, size=(4, columns))[random.integers(4, size=rows)]
    values = np.where(random.random(values.shape) < 0.03, random.integers(3, size=values.shape), values)
    return Table.from_baskets([f"{column}={value}" for column, value in enumerate(row)] for row in values)


def baskets_of(table):
    return [table.basket(row) for row in range(table.row_count)]


@given(small_baskets, st.integers(1, 4))
def test_matches_the_literal_version(baskets, iterations):
    table = Table.from_baskets(baskets)
    expected = naive_balanced.balanced_icd(baskets, table.items, iterations)
    np.testing.assert_allclose(balanced(table, iterations=iterations).values, expected, atol=1e-6)


def test_matches_the_literal_version_in_single_precision():
    table = random_table(0, 150, 70, 0.06)
    result = balanced(table, iterations=3)
    assert result.model.profiles(result.positions).vectors.dtype == np.float32
    expected = naive_balanced.balanced_icd(baskets_of(table), table.items, 3)
    np.testing.assert_allclose(result.values, expected, atol=2e-5)


def test_matches_the_literal_version_with_another_kernel():
    table = random_table(1, 60, 12, 0.3)
    expected = naive_balanced.balanced_icd(baskets_of(table), table.items, 3, lambda x: 1 / (1 + 5 * x))
    result = balanced(table, kernel="inverse", sharpness=5, iterations=3)
    np.testing.assert_allclose(result.values, expected, atol=1e-6)


@pytest.mark.parametrize("items", [12, 500])
def test_is_the_euclidean_distance_between_the_profiles(items):
    result = balanced(random_table(2, 900, items, 4 / items))
    vectors = result.model.profiles(result.positions).vectors.astype(float)
    points = np.hstack([vectors, np.diag(np.sqrt(1 - (vectors**2).sum(axis=1)))])
    np.testing.assert_allclose(result.values, squareform(pdist(points)), atol=1e-5)
    np.testing.assert_array_equal(result.values, result.values.T)


@given(small_baskets)
def test_is_a_metric(baskets):
    d = balanced(Table.from_baskets(baskets)).values
    assert (d == d.T).all()
    assert ((d == 0) == np.eye(len(d))).all()
    assert (d[:, None, :] <= d[:, :, None] + d[None, :, :] + 1e-12).all()


@pytest.mark.parametrize(("items", "tolerance"), [(20, 1e-10), (450, 1e-4)])
def test_the_order_of_rows_and_items_has_no_effect(items, tolerance):
    table = random_table(3, 1500, items, 5 / items)
    random = np.random.default_rng(0)
    rows, columns = random.permutation(table.row_count), random.permutation(len(table.items))
    shuffled = balanced(Table.from_matrix(table.matrix[rows][:, columns]))
    expected = balanced(table).values[np.ix_(columns, columns)]
    np.testing.assert_allclose(shuffled.values, expected, atol=tolerance)


def test_empty_rows_have_no_effect():
    table = random_table(4, 200, 15, 0.1)
    assert (table.sizes == 0).any()
    np.testing.assert_allclose(balanced(table).values, balanced(table.drop_empty_rows()).values, atol=1e-12)


def assert_one_answer(table):
    result = balanced(table, tolerance=1e-4)
    assert result.run.converged
    for seed in range(3):
        other = balanced(table, start="random", seed=seed, tolerance=1e-4)
        assert other.run.converged
        np.testing.assert_allclose(other.values, result.values, atol=1e-3)


@pytest.mark.parametrize(
    "table",
    [
        Table.from_baskets(map(list, PAPER)),
        Table.from_baskets([["a", "b"]]),
        Table.from_baskets([list("abcdefghijklmnopq")] * 3),
        random_table(5, 40, 30, 0.9),
        random_table(6, 300, 120, 0.02),
        categorical_table(7, 200, 30),
        supermarket(0),
    ],
    ids=["paper", "two items", "equal rows", "dense", "sparse", "categorical", "supermarket"],
)
def test_every_start_reaches_the_same_answer(table):
    assert_one_answer(table)


@given(small_baskets)
def test_every_start_reaches_the_same_answer_on_tiny_tables(baskets):
    assert_one_answer(Table.from_baskets(baskets))


@pytest.mark.parametrize("kernel", ["inverse", "exponential", "gaussian"])
@pytest.mark.parametrize("sharpness", [1e-3, "auto", 1e9])
def test_g_shares_out_each_items_weight(kernel, sharpness):
    result = balanced(random_table(8, 300, 80, 0.05), kernel=kernel, sharpness=sharpness, iterations=3)
    assert result.run.g.min() >= 0
    np.testing.assert_allclose(result.run.g.sum(axis=1), 1, atol=1e-5)
    assert np.isfinite(result.values).all()


@pytest.mark.parametrize("seed", range(10))
def test_cokes_nearest_are_the_other_colas(seed):
    assert set(balanced(supermarket(seed)).neighbours("Coke", 2)["item"]) == {"Pepsi", "RC Cola"}


def test_finds_the_substitute_in_three_baskets():
    table = Table.from_baskets([["coke", "chips"], ["pepsi", "chips"], ["mustard", "sausage"]])
    assert balanced(table).neighbours("coke", 1)["item"].item() == "pepsi"


def test_items_without_context_are_unrelated_to_all_and_named():
    table = Table.from_baskets(baskets_of(supermarket(0)) + [["stamp"], ["ticket"]] * 50)
    result = balanced(table)
    for item in "stamp", "ticket":
        others = np.delete(result.values[result.position(item)], result.position(item))
        np.testing.assert_allclose(others, np.sqrt(2))
    assert result.between("stamp", "ticket") > np.quantile(result.condensed(), 0.2)
    assert any("'stamp', 'ticket'" in note for note in result.notes)


def test_a_table_without_any_context_has_equal_distances():
    np.testing.assert_allclose(balanced(Table.from_baskets([["a"], ["b"], ["c"]])).condensed(), np.sqrt(2))


def test_rare_items_do_not_fill_the_top_of_lists():
    """Thirty pairs of items, each pair in the same one to three random rows, so that its contexts agree."""
    shop = supermarket(0)
    random = np.random.default_rng(0)
    noise = np.zeros((shop.row_count, 60), int)
    for pair in range(30):
        noise[random.choice(shop.row_count, 1 + pair % 3), 2 * pair : 2 * pair + 2] = 1
    result = balanced(Table.from_matrix(sparse.hstack([shop.matrix, sparse.csr_array(noise)])))
    real = len(shop.items)
    assert np.max(pair_positions(np.argsort(result.condensed())[:30], len(result))) < real
    assert max(result.nearest(item)[:3].max() for item in range(real)) < real


def test_can_be_cancelled():
    with pytest.raises(Cancelled):
        balanced(supermarket(0), progress=lambda _, text: text == "Iteration 2")


@pytest.mark.parametrize("name", ["soybean", "zoo"])
def test_one_answer_on_real_categorical_tables(real_data, name):
    assert_one_answer(icdcore.read(real_data / f"prepared/{name}.csv", layout="categorical", label="class"))


def test_beats_ppmi_on_groceries(real_data):
    table = icdcore.read(real_data / "prepared/groceries.csv")
    groups = read_groups(real_data / "prepared/groceries-groups.csv", item="item", group=["level1", "level2"])
    for together in False, True:
        ours, rival = (twin_test(table, name, together=together).mean for name in ("balanced-icd", "ppmi"))
        assert ours > 2 * rival
    result = balanced(table)
    assert group_score(result, groups).mean > group_score(icdcore.distances(table, "ppmi"), groups).mean
    assert not result.run.collapse.collapsed
