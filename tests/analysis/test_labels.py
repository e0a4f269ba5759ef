from itertools import permutations

import numpy as np
import pytest
from scipy import stats

import icdcore
from icdcore import InputError, Table, compare_labels, distances
from tests.tables import random_table


def labelled(table, labels):
    return Table.from_matrix(table.matrix, table.items, labels=labels)


@pytest.fixture(scope="module")
def regions():
    """Three regions that differ only in that the north eats more squash."""
    random = np.random.default_rng(0)
    labels = np.repeat(["east", "north", "west"], [150, 200, 250])
    chances = np.full((600, 5), 0.3)
    chances[labels == "north", 0] = 0.7
    return Table.from_matrix(random.random((600, 5)) < chances, ["squash", *"abcd"], labels=labels)


@pytest.mark.parametrize("measure", ["probe", "icd", "balanced-icd"])
def test_a_planted_difference_is_found_and_named(regions, measure):
    found = compare_labels(regions, distances(regions, measure))
    assert (
        found.labels == ["west", "north", "east"] and found.p_value == 0.001 and "north" in found.farthest()
    )
    squash, north = regions.matrix.toarray()[:, 0], regions.labels == "north"
    assert found.typical_items().to_numpy().tolist() == [
        ["north", "squash", pytest.approx(squash[north].mean()), pytest.approx(squash[~north].mean())]
    ]


def test_the_p_value_against_every_order_of_the_labels():
    rows, labels = [["a", "b"], ["a"], ["a", "c"], ["b", "c"], ["c"], ["c", "d"]], list("xxxyyz")
    table = Table.from_baskets(rows, labels=labels)
    result = distances(table, "icd")
    smooth = np.array([icdcore.smoothed_row(result, row) for row in rows])

    def spread(order):
        return sum(
            abs(smooth[np.array(order) == own].mean(axis=0) - smooth.mean(axis=0)).sum() for own in order
        )

    exact = np.mean([spread(order) >= spread(labels) - 1e-9 for order in permutations(labels)])
    assert compare_labels(table, result, shuffles=4000).p_value == pytest.approx(exact, abs=0.015)


def test_labels_drawn_at_random_seldom_differ():
    table = random_table(0, 200, 10, 0.3)
    result = distances(table, "icd")
    draws = [labelled(table, np.random.default_rng(seed).integers(4, size=200)) for seed in range(300)]
    found = [compare_labels(draw, result, shuffles=99) for draw in draws[:40]]
    assert stats.kstest([each.p_value for each in found], "uniform").pvalue > 0.01
    alarms = sum(len(compare_labels(draw, result, shuffles=1).typical_items()) > 0 for draw in draws)
    assert stats.binomtest(alarms, len(draws), 0.05, "greater").pvalue > 0.01
    assert "no more than chance" in max(found, key=lambda each: each.p_value).sentence


@pytest.mark.parametrize("hits", range(34, 46))
def test_an_item_is_typical_when_scipys_g_test_says_so(hits):
    cells = np.ones((200, 2))
    cells[hits:100, 0], cells[125:, 0] = 0, 0
    table = Table.from_matrix(cells, ["a", "b"], labels=["x"] * 100 + ["y"] * 100)
    test = stats.chi2_contingency([[hits, 100 - hits], [25, 75]], False, "log-likelihood")
    found = compare_labels(table, distances(table, "icd"), shuffles=1)
    assert len(found.typical_items()) == (test.pvalue / 2 < 0.05 / 4)


def test_rows_without_a_label_and_the_rarest_labels_are_left_out_in_sight():
    table = labelled(random_table(1, 200, 6, 0.4), [None] * 15 + [*range(30)] * 6 + [*range(30, 35)])
    found = compare_labels(table, distances(table, "icd"), shuffles=9)
    assert found.tested == 180 and "The 30 most frequent of 35 labels" in found.sentence


@pytest.mark.parametrize("labels", [None, ["one"] * 20])
def test_it_takes_two_labels(labels):
    table = labelled(random_table(0, 20), labels)
    with pytest.raises(InputError, match="two different labels"):
        compare_labels(table, distances(table, "icd"))
