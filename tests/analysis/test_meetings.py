from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from scipy import stats

import icdcore
from icdcore import Table
from icdcore.analysis.pairs.meetings import Meetings
from icdcore.compiled.meetings import RARE_OVER, SCORE_STEP, judge_pairs
from icdcore.samples.simulation import SUBSTITUTES
from tests.noise.shuffles import independent
from tests.tables import random_table, small_tables


def every_pair(table):
    return Meetings(table).describe(*np.triu_indices(len(table.items), 1))


def pair(table, first, second):
    return Meetings(table).describe(table.positions([first]), table.positions([second])).iloc[0]


def rows_of(table):
    return [table.basket(row) for row in range(table.row_count)]


def test_counts_and_lift_against_dense_arithmetic():
    customers = np.random.default_rng(0).integers(60, size=300)
    table = random_table(0, 300, 12, 0.1, customers=customers)
    frame, (a, b), x = every_pair(table), np.triu_indices(12, 1), table.matrix.toarray()
    bought = pd.DataFrame(x).groupby(customers).max().to_numpy()
    np.testing.assert_array_equal(frame["shared rows"], (x.T @ x)[a, b])
    np.testing.assert_array_equal(frame["shared customers"], (bought.T @ bought)[a, b])
    np.testing.assert_allclose(frame["lift"], (x.T @ x / 300 / np.outer(x.mean(0), x.mean(0)))[a, b])


def test_expected_is_the_mean_over_tables_with_the_same_sizes_and_counts():
    table, random = independent(0, 400, 20, 4, unequal=True), np.random.default_rng(0)
    x, total = table.matrix.toarray(), 0
    for _ in range(1500):  # Pairs of rows deal out afresh the items that only one of them holds.
        one, other = random.permutation(400).reshape(2, -1)
        differ = x[one] != x[other]
        places = np.where(differ, random.random(differ.shape), 2).argsort(axis=1).argsort(axis=1)
        dealt = places < (x[one] * differ).sum(axis=1, keepdims=True)
        x[one], x[other] = np.where(differ, dealt, x[one]), np.where(differ, ~dealt, x[other])
        total += x.T @ x / 1500
    np.testing.assert_allclose(every_pair(table)["expected"], total[np.triu_indices(20, 1)], rtol=0.12)


def test_verdicts_are_those_of_scipys_binomial_tails_and_false_discovery_control(shop):
    frame, (a, b) = every_pair(shop), np.triu_indices(len(shop.items), 1)
    trials = np.minimum(shop.counts[a], shop.counts[b])
    tails = stats.binom.sf(frame["shared rows"] - 1, trials, frame["expected"] / trials)
    common = shop.counts[a] * shop.counts[b] * (shop.sizes @ (shop.sizes - 1)) / shop.matrix.nnz**2 >= 3
    adjusted, together = stats.false_discovery_control(tails[common]), frame["verdict"][common] == "together"
    assert together[adjusted < 0.015].all() and not together[adjusted > 0.019].any()


def test_the_pass_over_all_pairs_scores_as_the_look_up_does():
    table = icdcore.samples.superstore(baskets=20_000).keep(top=400)
    meetings, (a, b) = Meetings(table), np.triu_indices(400, 1)
    columns = meetings._columns.indptr, meetings._columns.indices, meetings._customers
    *_, scores, families = judge_pairs(meetings._chance, a.astype(np.int32), b.astype(np.int32), *columns)
    tails = stats.norm.sf(np.nan_to_num(scores) // SCORE_STEP * SCORE_STEP)
    rare = families == RARE_OVER
    expected = sum((stats.false_discovery_control(tails[kind]) <= 0.05 / 3).sum() for kind in (rare, ~rare))
    assert (every_pair(table)["verdict"] == "together").sum() == expected > 20


def test_a_verdict_does_not_depend_on_what_is_asked(shop):
    whole, (a, b) = every_pair(shop), np.triu_indices(len(shop.items), 1)
    some = np.random.default_rng(0).choice(len(a), 40)
    pd.testing.assert_frame_equal(
        Meetings(shop).describe(b[some], a[some]), whole.iloc[some].reset_index(drop=True)
    )


def test_planted_complements_go_together_and_planted_substitutes_never(shop):
    meetings = Meetings(shop)
    assert {"Chips", "Popcorn", "Frozen pizza"} <= set(meetings.partners(shop.position("Coke"))["item"])
    assert meetings.partners(shop.position("Baking powder"))["item"].iloc[0] == "Flour"
    rivals = [shop.positions(two) for need in SUBSTITUTES.values() for two in combinations(need, 2)]
    assert "together" not in set(meetings.describe(*np.transpose(rivals))["verdict"])
    assert meetings.sentence(*shop.positions(["Coke", "Pepsi"])).endswith("they avoid each other.")


@pytest.mark.parametrize(("buyers", "verdict"), [(1, "too little data"), (50, "together")])
def test_one_households_habit_is_one_piece_of_evidence(buyers, verdict):
    rows = rows_of(independent()) + [["gin", "tonic"]] * 50
    customers = [*range(4000), *(4000 + n % buyers for n in range(50))]
    assert pair(Table.from_baskets(rows, customers=customers), "gin", "tonic")["verdict"] == verdict


@pytest.mark.parametrize("turn", [1333, 2000])
def test_items_of_different_seasons_are_not_compared(turn):
    winter = (np.arange(4000) < turn / 2) | (np.arange(4000) >= 4000 - turn / 2)
    rows = rows_of(independent())
    for row in range(0, 4000, 3):
        rows[row] += ["gloves" if winter[row] else "sun cream"]
    assert pair(Table.from_baskets(rows), "gloves", "sun cream")["verdict"] == "instead"
    timed = Table.from_baskets(rows, times=pd.date_range("2025", periods=4000, freq="2h"))
    assert pair(timed, "gloves", "sun cream")[["expected", "verdict"]].tolist() == [0, ""]


def test_substitutes_on_sale_all_year_are_still_told_with_times(shop):
    assert pair(shop.with_row_data(times=range(shop.row_count)), "Coke", "Pepsi")["verdict"] == "instead"


def test_two_values_of_one_column_get_no_verdict(real_data):
    table = icdcore.read(real_data / "public" / "mushrooms.csv")
    columns, (a, b) = table.codes("variable"), np.triu_indices(len(table.items), 1)
    verdicts = every_pair(table)["verdict"]
    np.testing.assert_array_equal(verdicts == "", columns[a] == columns[b])
    assert (verdicts == "together").sum() > 500


def test_a_sure_but_tiny_effect_is_neither():
    cells = np.repeat([[1, 1], [1, 0], [0, 1], [0, 0]], [24_250, 25_750, 25_750, 24_250], axis=0)
    table = icdcore.read(
        pd.DataFrame(cells, columns=["a", "b"]).replace({0: "x", 1: "y"}), layout="categorical"
    )
    assert set(every_pair(table)["verdict"]) == {"", "neither"}


@pytest.mark.parametrize(("times", "verdict"), [(2, "too little data"), (4, "together")])
def test_two_meetings_of_rare_items_are_not_yet_together(times, verdict):
    table = Table.from_baskets(rows_of(independent()) + [["gin", "tonic"]] * times)
    assert pair(table, "gin", "tonic")["verdict"] == verdict


@given(small_tables)
def test_any_small_table_gives_finite_figures(table):
    for each in (table, table.with_row_data(customers=table.sizes, times=table.sizes[::-1])):
        frame = every_pair(each)
        assert np.isfinite(frame["expected"]).all() and (frame["expected"] >= 0).all()
