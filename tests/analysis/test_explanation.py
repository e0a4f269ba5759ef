import pandas as pd
import pytest
from hypothesis import given

from icdcore import MEASURES, Comparison, InputError, distances, explain
from tests.tables import baskets, random_table, small_tables

CONTEXT = [name for name, measure in MEASURES.items() if measure.family == "context"]


def check_sum(table, result, first, second):
    found = explain(table, result, first, second)
    expected = result.between(first, second) ** (2 if found.squared else 1)
    assert found.contributions["contribution"].sum() == pytest.approx(expected, abs=3e-5)
    assert found.contributions["contribution"].is_monotonic_decreasing


@pytest.mark.parametrize("measure", CONTEXT)
@given(table=small_tables)
def test_contributions_add_up_to_the_distance(measure, table):
    check_sum(table, distances(table, measure), table.items[0], table.items[-1])


@pytest.mark.parametrize("measure", CONTEXT)
def test_they_add_up_on_a_wide_table(measure):
    table = random_table(0, 400, 130, 0.04)
    result = distances(table, measure)
    for other in table.items[1::16]:
        check_sum(table, result, "item 0", other)


def test_they_add_up_with_chosen_probes_and_an_unfinished_run(shop):
    check_sum(shop, distances(shop, "probe", probes=["Chips", "Coke", "Mustard"]), "Coke", "Pepsi")
    check_sum(shop, distances(shop, "icd", iterations=2), "Coke", "Pepsi")


def test_the_two_by_two_counts():
    table = baskets("a,b / a / a / b / b / b / c / c / c / c")
    found = explain(table, distances(table, "jaccard"), "a", "b")
    assert (found.counts, found.contributions) == ((1, 2, 3, 4), None)
    assert found.meeting["lift"] == pytest.approx(10 / 12)
    with pytest.raises(InputError, match="two different"):
        explain(table, distances(table, "jaccard"), "a", "a")


def test_what_two_items_share_is_what_both_go_with(shop, shop_results):
    found = explain(shop, shop_results["balanced-icd"], "Coke", "Pepsi")
    comparison = Comparison(shop, [shop_results["jaccard"]])
    with_coke, with_pepsi = (set(comparison.partners(name, "together")["item"]) for name in ("Coke", "Pepsi"))
    assert set(found.common["context"]) == with_coke & with_pepsi >= {"Chips", "Popcorn"}
    rows = pd.DataFrame(shop.matrix.toarray(), columns=shop.items).astype(bool)
    shares = [rows["Chips"][rows["Coke"]].mean(), rows["Chips"][rows["Pepsi"]].mean(), rows["Chips"].mean()]
    assert found.common.set_index("context").loc["Chips"].tolist() == pytest.approx(shares)
    assert found.sentence.startswith("Coke and Pepsi both go with") and found.confidence == "strong"


def test_a_pair_outside_the_view_is_explained_the_same(shop, shop_results):
    view = distances(shop, "probe", items=["Eggs", "Lager"])
    whole = explain(shop, shop_results["probe"], "Coke", "Pepsi")
    assert explain(shop, view, "Coke", "Pepsi").contributions.equals(whole.contributions)
