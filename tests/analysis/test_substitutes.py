from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import icdcore
from icdcore import InputError, Table, goes_with, substitutes
from icdcore.samples.simulation import SUBSTITUTES

PLANTED = {frozenset(two) for need in SUBSTITUTES.values() for two in combinations(need, 2)}


def listed(found):
    return set(map(frozenset, found.to_frame()[["item", "substitute"]].to_numpy()))


@pytest.fixture(scope="module")
def store():
    return icdcore.fit(icdcore.samples.load("superstore").keep(top=1200), "balanced-icd")


@pytest.mark.parametrize("measure", ["balanced-icd", "ppmi"])
@pytest.mark.parametrize("grouped", [True, False])
def test_the_supermarkets_substitutes_are_the_planted_ones(shop, measure, grouped):
    model = icdcore.fit(shop if grouped else shop.with_groups(None), measure)
    assert listed(substitutes(model)) == PLANTED
    assert substitutes(model, "Coke").sentence == "The likely substitutes for Coke are Pepsi and RC Cola."
    assert substitutes(model, "Flour").sentence.startswith("Flour has no likely substitute")


def test_flavours_are_substitutes_although_they_are_bought_together():
    random = np.random.default_rng(0)
    kinds = [random.choice(12, 2, replace=False) for _ in range(3000)]
    rows = [[f"{kind} {flavour}" for kind in two for flavour in random.choice(4, 3)] for two in kinds]
    frame = substitutes(icdcore.fit(Table.from_baskets(rows), "balanced-icd"), "7 0").to_frame()
    assert sorted(frame["substitute"]) == ["7 1", "7 2", "7 3"] and set(frame["verdict"]) == {"together"}


def test_an_items_list_is_the_same_alone_and_among_all_and_keeps_to_its_group(store):
    every, table = substitutes(store).to_frame(), store.table
    groups = table.codes(table.levels[-1])
    assert (groups[table.positions(every["item"])] == groups[table.positions(every["substitute"])]).all()
    assert every["item"].nunique() > 200 and every["rank"].max() == 5
    for item in every["item"].unique()[::100]:
        alone = substitutes(store, [item]).to_frame()
        assert alone["substitute id"].tolist() == every["substitute id"][every["item"] == item].tolist()


def test_only_values_of_one_column_can_stand_in_for_each_other(real_data):
    table = icdcore.read(real_data / "public" / "mushrooms.csv")
    found = substitutes(icdcore.fit(table, "balanced-icd"))
    first, second = (table.codes("variable")[side] for side in found.pairs)
    assert (first == second).all() and set(found.to_frame()["verdict"]) == {""}


def test_what_goes_with_a_basket_completes_it_and_repeats_no_need(shop_results):
    result = shop_results["balanced-icd"]
    assert goes_with(result, ["Spaghetti"], 2)["item"].tolist() == ["Tomato sauce", "Parmesan"]
    found = goes_with(result, ["Coke", "Chips"], 60).set_index("item")
    assert not {"Coke", "Chips", "Pepsi", "Flour"} & set(found.index)
    assert found["because of"][["Salsa", "Frozen pizza"]].tolist() == ["Chips", "Coke"]
    with pytest.raises(InputError, match="empty"):
        goes_with(result, [])


def test_in_a_real_shop_a_holder_leads_to_its_other_colours_and_postage_to_nothing(real_data):
    model = icdcore.fit(icdcore.read(real_data / "files" / "online_retail.csv.gz"), "balanced-icd")
    frame = substitutes(model, ["WHITE HANGING HEART T-LIGHT HOLDER", "POSTAGE"]).to_frame()
    assert "RED HANGING HEART T-LIGHT HOLDER" in set(frame["substitute"]) and "POSTAGE" not in set(
        frame["item"]
    )


def test_flour_is_no_substitute_for_baking_powder_nor_a_romance_for_an_action_film(real_data):
    groceries = icdcore.fit(icdcore.read(real_data / "prepared" / "groceries.csv"), "balanced-icd")
    flour = icdcore.portrait(groceries, "flour")
    assert "baking powder" in flour.matches and "baking powder" not in flour.substitutes
    assert "root vegetables" in icdcore.portrait(groceries, "other vegetables").substitutes

    genres = real_data / "prepared" / "movietweetings-groups.csv"
    films = icdcore.read(real_data / "prepared" / "movietweetings.csv").with_item_data(genres)
    tags = pd.read_csv(genres).dropna().set_index("item")["genres"].str.split("|").map(set)
    found = icdcore.substitutes(icdcore.fit(films, "balanced-icd"), films.by_frequency[:200]).to_frame()
    assert len(found) > 50 and all(tags[a] & tags[b] for a, b in found[["item", "substitute"]].to_numpy())
