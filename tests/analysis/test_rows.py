"""Distances between rows, and between sets of rows."""

import tracemalloc

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import icdcore
from icdcore import InputError, Segment, Table, distances, row_distance
from icdcore.figures import rows as row_cards
from tests import naive
from tests.tables import as_sets, baskets, random_table


@pytest.mark.parametrize("measure", ["icd", "balanced-icd", "probe", "ppmi"])
def test_a_coke_basket_is_nearer_to_pepsi_than_to_mustard(shop_results, measure):
    result = shop_results[measure]
    assert row_distance(result, ["Coke"], ["Pepsi"]) < row_distance(result, ["Coke"], ["Mustard"])


@pytest.mark.parametrize("items", [9, 70])
def test_the_papers_row_distance(items):
    table = random_table(0, 80, items, 3 / items).drop_empty_rows()
    rows = as_sets(table)
    g = naive.shares(naive.icd(rows, items, 4, 2), lambda x: 1 / (1 + x), 4)
    result, vectors = (
        distances(table, "icd", sharpness=4, iterations=3),
        [naive.smoothed(row, g) for row in rows],
    )
    np.testing.assert_allclose(icdcore.smoothed_row(result, table.basket(5)), vectors[5], atol=1e-6)
    others = {frozenset(row): naive.l1(vectors[5], vectors[n]) for n, row in enumerate(rows) if n != 5}
    found = icdcore.nearest_rows(table, result, 5, 6)
    np.testing.assert_allclose(found["distance"], sorted(others.values())[:6], atol=1e-5)


@pytest.mark.parametrize("measure", ["jaccard", "cosine", "correlation", "minkowski"])
def test_overlap_between_rows_against_scipy(measure):
    table = random_table(1, 60, 20).drop_empty_rows()
    x = table.matrix.toarray().astype(bool if measure == "jaccard" else float)
    found = icdcore.nearest_rows(table, distances(table, measure), table.basket(0), 99)
    np.testing.assert_allclose(found["distance"], cdist(x[:1], x, measure)[0, found.index], atol=1e-9)


def test_equal_rows_are_listed_once_and_empty_rows_never():
    table = Table.from_baskets([["a", "b"]] * 500 + [[], ["a"], ["c"]])
    found = icdcore.nearest_rows(table, distances(table, "jaccard"), 0, 5)
    assert found[["basket", "copies"]].to_numpy().tolist() == [[["a", "b"], 499], [["a"], 1], [["c"], 1]]


def test_a_search_of_100_000_rows_holds_no_dense_table():
    rows, items = 100_000, 500
    table = Table.from_baskets(np.random.default_rng(0).integers(items, size=(rows, 5)).tolist())
    result = distances(table, "icd", iterations=2)
    row_distance(result, ["1"], ["2"])  # Compiling takes memory of its own.
    tracemalloc.start()
    found = icdcore.nearest_rows(table, result, table.basket(99_999))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found.index[0] == 99_999 and peak < rows * items / 2


def test_label_accuracy_shares_ties_across_pieces():
    labels = np.random.default_rng(0).integers(3, size=1500)
    table = random_table(2, 1500, 9, labels=labels).drop_empty_rows()
    x = table.matrix.toarray().astype(bool)
    away = cdist(x, x, "jaccard") + 9 * np.eye(len(x))
    tied = np.isclose(away, away.min(axis=1, keepdims=True))
    same = table.labels.codes[:, None] == table.labels.codes
    found = icdcore.label_accuracy(table, distances(table, "jaccard"))
    assert found.accuracy == pytest.approx(((tied & same).sum(axis=1) / tied.sum(axis=1)).mean())


@pytest.mark.parametrize(
    ("file", "label", "least"),
    [
        ("public/mushrooms.csv", "type", 0.99),
        ("public/vote.arff", "Class", 0.9),
        ("prepared/zoo.csv", "class", 0.9),
        ("prepared/soybean.csv", "class", 0.85),
    ],
)
def test_nearest_rows_predict_real_labels(real_data, file, label, least):
    table = icdcore.read(real_data / file, label=label)
    for measure in ("jaccard", "probe", "icd", "balanced-icd"):
        assert icdcore.label_accuracy(table, distances(table, measure), most=500).accuracy > least


def test_holding_a_against_holding_b_is_the_item_distance(shop, shop_results):
    items = ["Coke", "Pepsi", "Mustard"]
    found = icdcore.compare_segments(shop, shop_results["icd"], [Segment(item) for item in items])
    np.testing.assert_allclose(found.to_frame(), shop_results["icd"].to_frame().loc[items, items], atol=1e-9)
    assert found.separating(0, 2)["contribution"].sum() == pytest.approx(found.to_frame().iloc[0, 2])


def test_segments_by_items_and_label():
    table = Table.from_baskets([["a", "b"], ["a"], ["a", "c"], ["b"]], labels=list("xxyy"))
    assert Segment(["a"], ["b"]).rows(table).tolist() == [1, 2]
    assert Segment(["a", "b"]).rows(table).tolist() == [0]
    assert Segment(lacks=["b"], label="y").rows(table).tolist() == [2]
    with pytest.raises(InputError, match="'holds b \\+ c' has no rows"):
        icdcore.compare_segments(table, distances(table, "icd"), [Segment(["b", "c"])])


def test_what_has_no_meaning_is_refused():
    table = baskets("a,b / b,c")
    with pytest.raises(InputError, match="context measure"):
        icdcore.nearest_rows(table, distances(table, "edit"), 0)
    with pytest.raises(InputError, match="no labels"):
        icdcore.label_accuracy(table, distances(table, "icd"))
    with pytest.raises(InputError, match="empty"):
        row_distance(distances(table, "icd"), [], ["a"])


def test_balanced_rows_and_segments_are_cosines_with_half_of_the_weight_kept(shop, shop_results):
    result = shop_results["balanced-icd"]
    others = result.run.g * (1 - np.eye(len(result)))
    g = (np.eye(len(result)) + others / others.sum(axis=1, keepdims=True)) / 2
    held = shop.matrix.toarray() > 0
    smooth = np.array([1 - (1 - g[row]).prod(axis=0) for row in held])
    assert row_distance(result, shop.basket(0), shop.basket(1)) == pytest.approx(
        cdist(smooth[:1], smooth[1:2], "cosine")[0, 0]
    )
    centroids = [smooth[held[:, shop.position(item)]].mean(axis=0) for item in ("Coke", "Eggs")]
    found = icdcore.compare_segments(shop, result, [Segment("Coke"), Segment("Eggs")])
    np.testing.assert_allclose(found.to_frame(), cdist(centroids, centroids, "cosine"), atol=1e-9)


def test_equal_rows_show_their_commonest_label():
    rows = [["a", "b"]] * 4 + [["a"], ["b", "c"]]
    table = Table.from_baskets(rows, labels=["west", "east", None, "east", "west", None])
    result = distances(table, "jaccard")
    found = icdcore.nearest_rows(table, result, ["a", "b"])
    assert found["label"][:2].tolist() == ["east", "west"] and found["with label"].tolist() == [2, 1, 0]
    assert "east (2 of 4)" in row_cards.nearest_rows("jaccard", found, ["a", "b"])


LONG_NAMES = [f"product number {letter}" for letter in "abcdefghij"]


@pytest.mark.parametrize(
    ("row", "query", "shown"),
    [
        (list("abcdefghij"), ["a"], "a, b, c, d, e, f, g, h, i, j"),
        (LONG_NAMES, LONG_NAMES[:-1], "The same + product number j"),
        (LONG_NAMES, [LONG_NAMES[0], "tea"], f"1 of the 2 + {', '.join(LONG_NAMES[1:4])} and 6 more"),
    ],
)
def test_a_row_is_shown_whole_or_by_how_it_differs(row, query, shown):
    table = Table.from_baskets([row, ["tea"]])
    result = distances(table, "jaccard")
    assert f">{shown}<" in row_cards.nearest_rows(
        "jaccard", icdcore.nearest_rows(table, result, query), query
    )
