import numpy as np
import pytest
from scipy import stats

import icdcore
from icdcore import Comparison, InputError, Table, distances
from icdcore.analysis.pairs.disagreement import change_between
from tests.tables import baskets, random_table

FOUR = "jaccard", "probe", "icd", "balanced-icd"


@pytest.fixture(scope="module")
def compared(shop, shop_results):
    return Comparison(shop, [shop_results[name] for name in FOUR])


def compare(table, *measures):
    return Comparison(table, [distances(table, measure) for measure in measures])


def pairs_in(frame):
    return [{a, b} for a, b in zip(frame["item A"], frame["item B"], strict=True)]


def test_every_column_of_the_pair_table(shop, shop_results, compared):
    frame, x = compared.pairs(), shop.matrix.toarray()
    a, b = x[:, shop.positions(frame["item A"])], x[:, shop.positions(frame["item B"])]
    assert len(set(map(frozenset, pairs_in(frame)))) == compared.pair_count == len(frame)
    np.testing.assert_array_equal(frame["shared rows"], (a * b).sum(axis=0))
    np.testing.assert_allclose(frame["lift"], (a * b).mean(axis=0) / a.mean(axis=0) / b.mean(axis=0))
    for name in FOUR:
        assert frame[name].tolist() == [shop_results[name].between(*pair) for pair in pairs_in(frame)]
        np.testing.assert_array_equal(frame[f"{name} rank"], stats.rankdata(frame[name].round(12)))


def test_the_views_sort_as_they_say_and_a_limit_is_a_prefix(compared):
    assert compared.pairs("similar", "probe", rare_below=0)["probe"].round(12).is_monotonic_increasing
    assert compared.pairs("distant", "icd", rare_below=0)["icd"].is_monotonic_decreasing
    ranks = compared.pairs("disagree", rare_below=0).filter(like="rank")
    assert (ranks.max(axis=1) - ranks.min(axis=1)).is_monotonic_decreasing
    assert compared.pairs("distant", "jaccard", limit=7).equals(compared.pairs("distant", "jaccard").head(7))


def test_bought_together_lists_every_sure_pair_and_the_surest_first(compared):
    together, every = compared.pairs("together", rare_below=0), compared.pairs()
    least = ((together["shared rows"] + 4) ** 0.5 - 2) ** 2 / together["expected"]
    assert least.round(9).is_monotonic_decreasing and set(together["verdict"]) == {"together"}
    assert len(together) == (every["verdict"] == "together").sum()
    assert {"Flour", "Baking powder"} in pairs_in(together)[:5]


def test_partners_without_a_verdict_are_all_items_by_distance(compared, shop_results):
    assert compared.partners("Coke")["item"].tolist() == shop_results["balanced-icd"].nearest_names("Coke")


def test_search_by_one_name_or_two(shop, compared):
    assert len(compared.pairs(search="PEPSI")) == len(shop.items) - 1
    assert pairs_in(compared.pairs(search="pepsi, coke")) == [{"Coke", "Pepsi"}]
    assert compared.pairs(search="(").empty


def test_the_colas_are_bought_instead_and_chips_together(compared):
    assert compared.partners("Coke", "instead")["item"].tolist() == ["Pepsi", "RC Cola"]
    assert "Chips" in compared.partners("Coke", "together")["item"].tolist()
    substitutes = compared.pairs("substitutes")
    assert {"Coke", "Pepsi"} in pairs_in(substitutes) and {"Coke", "Chips"} not in pairs_in(substitutes)


@pytest.mark.parametrize(
    ("copies", "verdicts"), [(1, ["too little data"] * 2), (30, ["instead", "together"])]
)
def test_the_same_context_is_not_a_substitute(copies, verdicts):
    found = compare(baskets(" / ".join(["coke,chips / pepsi,chips / mustard,sausage"] * copies)), "probe")
    two = [found.pairs(search=search).iloc[0] for search in ("coke,pepsi", "mustard,sausage")]
    assert [pair["probe"] for pair in two] == [0, 0]
    assert [pair["verdict"] for pair in two] == verdicts
    assert pairs_in(found.pairs("substitutes")) == [{"coke", "pepsi"}] * (copies > 1)


@pytest.mark.parametrize("measure", FOUR)
def test_rare_and_lonely_items_do_not_top_a_list(shop, measure):
    rows = [shop.basket(row) for row in range(shop.row_count)]
    table = Table.from_baskets([*rows, ["odd 1", "odd 2", "Coke"], *[["odd 3"], ["odd 4"]] * 50])
    found = compare(table, *dict.fromkeys([measure, "probe"]))
    for view in ("similar", "distant", "disagree", "substitutes", "together"):
        assert not any(
            "odd" in name for pair in pairs_in(found.pairs(view, measure, limit=30)) for name in pair
        )


def test_on_real_baskets_the_closest_pairs_are_not_those_of_noisy_items(real_data, compared):
    found = compare(icdcore.read(real_data / "public" / "groceries.csv"), "balanced-icd")
    closest = pairs_in(found.pairs(limit=10))
    assert {"frankfurter", "sausage"} in closest and not found.rare & set().union(*closest)
    assert pairs_in(found.pairs("substitutes", limit=1)) == [{"bottled beer", "canned beer"}]
    assert compared.rare_below == 30 < found.rare_below


@pytest.mark.parametrize(("method", "theirs"), [("pearson", stats.pearsonr), ("spearman", stats.spearmanr)])
def test_agreement_against_scipy(compared, shop_results, method, theirs):
    expected = theirs(*(shop_results[name].condensed().round(12) for name in ("jaccard", "icd")))[0]
    assert compared.agreement(method).loc["icd", "jaccard"] == pytest.approx(expected)


def test_a_result_from_another_table_is_refused(shop):
    with pytest.raises(InputError, match="other items"):
        Comparison(shop, [distances(random_table(0), "jaccard")])


def test_rank_moves_and_disputed_items(shop, shop_results):
    results = [shop_results["jaccard"], shop_results["probe"]]
    lists = {item: [r.neighbours(item, 99)["item"].tolist() for r in results] for item in shop.items}
    moves = icdcore.rank_moves(results, "Coke", 3)
    assert set(moves.index) == {*lists["Coke"][0][:3], *lists["Coke"][1][:3]}
    assert moves.loc["Pepsi"].tolist() == [names.index("Pepsi") + 1 for names in lists["Coke"]]
    disputed = icdcore.disputed_items(results, shop.counts)
    expected = [len(set(lists[item][0][:5]) & set(lists[item][1][:5])) / 5 for item in disputed["item"]]
    assert disputed["overlap"].tolist() == expected == sorted(expected)
    change = change_between(*results, "Coke", 1)
    assert (change.lost, change.gained) == (["Chips"], ["Pepsi"])


def test_rare_is_where_the_signal_is_half_of_the_noise(real_data):
    table = icdcore.read(real_data / "public" / "groceries.csv").keep(top=100)
    met = (table.matrix.T @ table.matrix).toarray() - np.diag(table.counts)
    chance = stats.contingency.expected_freq(met)
    per_freedom = np.where(np.eye(100), 0, (met - chance) ** 2 / chance).sum(axis=1) / 99
    signal_a_row = np.median((per_freedom - 1) / table.counts)
    assert 30 < compare(table, "jaccard").rare_below == int(0.5 / signal_a_row) < np.median(table.counts)


def test_a_view_has_the_verdicts_and_the_partners_of_the_whole_table(shop, compared):
    view = ["Pepsi", "Chips", "Coke", "Flour"]
    few = Comparison(shop, [distances(shop, name, items=view) for name in ("jaccard", "balanced-icd")])
    for search in ("coke,pepsi", "coke,chips", "coke,flour"):
        part, whole = (each.pairs(search=search).iloc[0] for each in (few, compared))
        assert part["shared rows":"verdict"].equals(whole["shared rows":"verdict"])
    assert pairs_in(few.pairs("substitutes")) == [{"Coke", "Pepsi"}]
    assert few.partners("Coke", "instead")["item"].tolist() == ["Pepsi", "RC Cola"]
    assert few.sentence("substitutes") == "1 pair of likely substitutes, led by Pepsi and Coke."
