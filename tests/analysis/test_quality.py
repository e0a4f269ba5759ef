from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import ndcg_score

import icdcore
from icdcore import Cancelled, Distances, Groups, InputError, Table
from icdcore.analysis.evaluation.quality import group_score, scoreboard, twin_test
from icdcore.analysis.evaluation.twins import plant_twins
from icdcore.samples import supermarket

SHOP = supermarket(0, baskets=1500)
TINY = Table.from_baskets([["a", "b"], ["a", "c"], ["b", "d"]])


def columns_by_name(table):
    return dict(zip(table.items, table.matrix.toarray().T.tolist(), strict=True))


def random_distances(table, seed=0, levels=10**9):
    values = np.triu(np.random.default_rng(seed).integers(1, levels + 1, (len(table.items),) * 2), 1)
    return (values + values.T).astype(float)


@given(st.integers(0, 1000), st.booleans())
def test_merging_the_twins_back_gives_the_table(seed, together):
    twins = plant_twins(SHOP, seed, together)
    names = twins.table.items
    merged = twins.table.merge({names[twin]: names[item] for item, twin in twins.pairs})
    assert columns_by_name(merged) == columns_by_name(SHOP)


def test_three_tenths_of_the_frequent_items_hand_over_three_tenths_of_their_rows():
    twins = plant_twins(SHOP, 0)
    items, planted = twins.table.matrix.toarray().T[twins.pairs.T]
    assert len(items) == round(0.3 * (SHOP.counts >= 30).sum())
    assert (items + planted).sum(axis=1).min() >= 30
    assert not (items & planted).any()
    assert planted.sum() / (items + planted).sum() == pytest.approx(0.3, abs=0.03)


@pytest.mark.parametrize("density", [0.1, 0.5, 1.0])
def test_twins_together_meet_as_often_as_chance(density):
    table = Table.from_matrix(np.random.default_rng(0).random((60_000, 10)) < density)
    twins = plant_twins(table, 0, together=True)
    items, planted = twins.table.matrix.toarray().T[twins.pairs.T]
    assert (items & planted).mean() / items.mean() / planted.mean() == pytest.approx(1, abs=0.1)
    assert planted.sum() / (items + planted).sum() == pytest.approx(0.3, abs=0.01)


def test_a_seed_plants_the_same_twins_in_any_order_of_items():
    backwards = Table.from_matrix(SHOP.matrix[:, ::-1], SHOP.items[::-1])
    assert columns_by_name(plant_twins(backwards, 1).table) == columns_by_name(plant_twins(SHOP, 1).table)
    assert columns_by_name(plant_twins(SHOP, 2).table) != columns_by_name(plant_twins(SHOP, 1).table)


def test_twins_can_be_planted_among_items_named_like_them():
    once = plant_twins(SHOP, 0).table
    assert set(once.items) < set(plant_twins(once, 0).table.items)


def test_names_and_positions_do_not_give_the_twins_away():
    def by_position(table):
        return np.abs(np.subtract.outer(*[np.arange(len(table.items))] * 2))

    for measure in "edit", by_position:
        score = twin_test(SHOP, measure, seeds=range(20))
        assert score.mean < 1.3 * score.chance


def test_a_choice_of_probes_still_holds():
    few = twin_test(SHOP, "probe", probes=["Chips", "Flour", "Lettuce"])
    assert few.chance < few.mean < twin_test(SHOP, "probe").mean


@pytest.mark.parametrize("levels", [3, 10**9])
def test_the_twin_score_is_the_mean_reciprocal_rank(levels):
    score = twin_test(SHOP, random_distances, seeds=[4, 5], levels=levels)
    expected = []
    for seed in 4, 5:
        twins = plant_twins(SHOP, seed)
        values = random_distances(twins.table, levels=levels)
        reciprocals = []
        for item, partner in [*twins.pairs, *twins.pairs[:, ::-1]]:
            ranked = sorted(np.delete(values[item], item))
            reciprocals.append(
                np.mean([1 / r for r, d in enumerate(ranked, 1) if d == values[item, partner]])
            )
        expected.append(np.mean(reciprocals))
    assert score.per_seed == pytest.approx(expected)
    assert score.mean == pytest.approx(np.mean(expected))
    assert score.spread == pytest.approx(abs(expected[0] - expected[1]) / np.sqrt(2))


def test_equal_distances_score_exactly_chance():
    score = twin_test(SHOP, lambda table: np.zeros((len(table.items),) * 2))
    assert score.mean == pytest.approx(score.chance)


def test_rewarding_never_together_fails_the_second_form():
    def shared_rows(table):
        return (table.matrix.T @ table.matrix).toarray()

    dense = Table.from_matrix(np.random.default_rng(0).random((2000, 40)) < 0.3)
    assert twin_test(dense, shared_rows).mean == 1
    assert twin_test(dense, shared_rows, together=True).mean < 0.2


@pytest.mark.parametrize(
    ("table", "measure", "options", "message"),
    [
        (TINY, "probe", {}, "at least 30 rows"),
        (SHOP, "probe", {"seeds": []}, "seeds is empty"),
        (SHOP, "probe", {"seeds": [-1]}, "seed is -1"),
        (SHOP, lambda _: np.zeros((2, 2)), {}, "array of distances"),
    ],
)
def test_the_twin_test_refuses(table, measure, options, message):
    with pytest.raises(InputError, match=message):
        twin_test(table, measure, **options)


@given(st.integers(0, 1000), st.sampled_from([1, 4, 10**9]), st.booleans())
def test_the_group_score_is_scikit_learns_ndcg(seed, levels, nested):
    labels = [SHOP.groups.labels[item] for item in SHOP.items]
    if nested:
        relevance = [[((a[0] == b[0]) + (a == b)) / 2 for b in labels] for a in labels]
    else:
        labels = [(*label, f"tag {number % 5}")[number % 2 :] for number, label in enumerate(labels)]
        relevance = [[len({*a} & {*b}) / len({*a, *b}) for b in labels] for a in labels]
    values = random_distances(SHOP, seed, levels)
    others = ~np.eye(len(values), dtype=bool)
    shape = len(values), -1
    expected = ndcg_score(np.array(relevance)[others].reshape(shape), -values[others].reshape(shape), k=10)
    groups = Groups(dict(zip(SHOP.items, labels, strict=True)), nested)
    assert group_score(Distances(values, SHOP.items), groups).mean == pytest.approx(expected)


def test_group_chance_is_the_mean_over_all_orders():
    groups = {"a": ("x", "p"), "b": ("x", "p"), "c": ("x", "q"), "d": ("y", "q")}
    line = np.abs(np.subtract.outer(*[np.array([0.0, 1, 3, 7])] * 2))
    scores = [group_score(Distances(line, list(order)), groups) for order in permutations("abcd")]
    assert np.mean([score.mean for score in scores]) == pytest.approx(scores[0].chance)


def test_items_without_a_group_or_a_fellow_take_no_part():
    line = np.abs(np.subtract.outer(*[np.array([0.0, 1, 2, 9])] * 2))
    distances = Distances(line, ["a", "no group", "b", "alone"])
    assert group_score(distances, {"a": "x", "b": "x", "alone": "y"}).mean == 1


@pytest.mark.parametrize("groups", [{"other": "x"}, {"a": "x"}, {"a": ("x", "p"), "b": ("y", "p")}])
def test_groups_that_no_two_items_share_are_refused(groups):
    with pytest.raises(InputError, match="no two of those share a group"):
        group_score(icdcore.distances(TINY, "jaccard"), groups)


def test_the_scoreboard_holds_each_score():
    shares = []
    measures = {"jaccard": {}, "icd": {"sharpness": 1, "iterations": 2}}
    board = scoreboard(SHOP, measures, seeds=(3, 4), progress=lambda done, _: shares.append(done))
    assert list(board.index) == ["jaccard", "icd"]
    apart, together = (
        twin_test(SHOP, "icd", seeds=(3, 4), together=t, **measures["icd"]) for t in (False, True)
    )
    group = group_score(icdcore.distances(SHOP, "icd", **measures["icd"]), SHOP.groups)
    assert board.loc["icd"].to_dict() == {
        "twin": apart.mean,
        "twin_spread": apart.spread,
        "twin_together": together.mean,
        "twin_together_spread": together.spread,
        "twin_chance": apart.chance,
        "group": group.mean,
        "group_chance": group.chance,
    }
    assert (shares[0], shares[-1]) == (0, 1)


def test_the_scoreboard_leaves_out_what_the_table_does_not_allow():
    jaccard = {"jaccard": {}}
    assert list(scoreboard(TINY.with_groups({"a": "x", "b": "x"}), jaccard)) == ["group", "group_chance"]
    for groups in None, {"Coke": "alone"}:
        assert all(column.startswith("twin") for column in scoreboard(SHOP.with_groups(groups), jaccard))
    with pytest.raises(InputError, match="at least 30 rows"):
        scoreboard(TINY, jaccard)


def test_the_scoreboard_can_be_cancelled():
    with pytest.raises(Cancelled):
        scoreboard(SHOP, {"jaccard": {}}, progress=lambda done, _: done > 0.3)
