import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.spatial.distance import pdist, squareform

import icdcore
from icdcore import Cancelled, Table
from icdcore.analysis.evaluation.quality import group_score, twin_test
from icdcore.common.triangles import pair_positions
from icdcore.measures import restore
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
    expected = naive_balanced.balanced_icd(table.matrix.toarray(), iterations)
    np.testing.assert_allclose(balanced(table, iterations=iterations).values, expected, atol=1e-6)


@pytest.mark.parametrize("seed", range(6))
def test_matches_the_literal_version_where_every_cut_bites(seed, monkeypatch):
    cuts = 12, 9, 7, 4
    names = "contexts.PROFILE_ENTRIES", "contexts.COLUMN_ENTRIES", "likeness.CANDIDATES", "graph.LINKS"
    for name, cut in zip(names, cuts, strict=True):
        monkeypatch.setattr(f"icdcore.measures.balanced.{name}", cut)
    random = np.random.default_rng(seed)
    owners = random.integers(90, size=250)
    tastes = random.random((90, 30)) < 0.2
    table = Table.from_matrix(random.random((250, 30)) < 0.01 + 0.4 * tastes[owners])
    owners = owners if seed % 2 else None
    expected = naive_balanced.balanced_icd(table.matrix.toarray(), 3, owners=owners, cuts=cuts)
    result = balanced(table.with_row_data(customers=owners), iterations=3)
    np.testing.assert_allclose(result.values, expected, atol=1e-6)


def test_the_themes_of_a_larger_table_are_close_to_the_exact_ones():
    shop = supermarket(0)
    exact = naive_balanced.contexts(shop.matrix.toarray().astype(float), 192, 1000)[1]
    themes = icdcore.fit(shop).circle.graph.themes
    assert np.corrcoef((themes @ themes.T).ravel(), (exact @ exact.T).ravel())[0, 1] > 0.99


def test_matches_the_literal_version_with_another_kernel():
    table = random_table(1, 60, 12, 0.3)
    expected = naive_balanced.balanced_icd(table.matrix.toarray(), 3, lambda x: 1 / (1 + 5 * x))
    result = balanced(table, kernel="inverse", sharpness=5, iterations=3)
    np.testing.assert_allclose(result.values, expected, atol=1e-6)


@pytest.mark.parametrize("items", [12, 500])
def test_is_the_euclidean_distance_between_the_profiles(items):
    result = balanced(random_table(2, 900, items, 4 / items))
    parts = result.model.circle.points
    vectors = np.hstack([parts.neighbourhoods.toarray(), parts.themes])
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


def rivals(guests=0):
    """Each customer buys one kind of thing a trip, so only the customers tell that a1 is like a2."""
    random = np.random.default_rng(0)
    rows = [
        ([f"{'abcdefgh'[customer % 8]}{random.integers(3)}", f"staple {random.integers(6)}"], customer)
        for customer in range(400)
        for _ in range(5)
    ]
    items = sorted({item for basket, _ in rows for item in basket})
    rows += [(random.choice(items, 2), "guest") for _ in range(guests)]
    return Table.from_baskets([basket for basket, _ in rows], customers=[str(owner) for _, owner in rows])


@pytest.mark.parametrize("guests", [0, 1500])
def test_who_buys_an_item_on_other_trips_finds_its_rivals(guests):
    table = rivals(guests)
    frame = icdcore.neighbours(table, count=2, items=[i for i in table.items if "staple" not in i]).to_frame()
    assert (frame["item"].str[0] == frame["neighbour"].str[0]).all()
    assert (frame["confidence"] == "strong").all()


def test_names_have_no_say():
    shop = supermarket(0)
    renamed = Table.from_matrix(shop.matrix, [str(-number) for number in range(len(shop.items))])
    np.testing.assert_array_equal(balanced(renamed).values, balanced(shop).values)


def test_a_stored_state_gives_the_same_numbers_and_damage_is_refused():
    table = rivals()
    model = icdcore.fit(table)
    frame = model.neighbours().to_frame()
    state = model.state()
    assert restore(table, "balanced-icd", {}, state).neighbours().to_frame().equals(frame)
    for name, values in state.items():
        for damaged in values[:-1].ravel()[:0], np.full_like(values, -9):
            if name in ("starts", "others", "trust", "inputs", "companions") or not damaged.size:
                with pytest.raises(ValueError):
                    restore(table, "balanced-icd", {}, state | {name: damaged})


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


@pytest.mark.parametrize("measure", ["balanced-icd", "probe", "ppmi"])
def test_notes_name_only_the_items_asked_for(measure):
    table = Table.from_baskets([["tea", "jam"], ["tea", "bun"], ["jam", "bun", "oat"], ["socks"]])
    assert "socks" not in "".join(icdcore.distances(table, measure, items=["tea", "jam"]).notes)
    assert "socks" in "".join(icdcore.distances(table, measure, items=["tea", "socks"]).notes)
