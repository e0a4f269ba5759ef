"""The names of clusters and splits, and the items that stray."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.stats import hypergeom
from sklearn.metrics import adjusted_rand_score

import icdcore
from icdcore import InputError, Table, cut, tree
from icdcore.analysis.clustering.stability import _drawn_again, stability_sentence
from icdcore.analysis.clustering.traits import Traits, chance_of_as_many


@pytest.fixture(scope="module")
def chain():
    return icdcore.fit(icdcore.samples.superstore(), "balanced-icd")


def clusters_of(model, *categories):
    table = model.table
    result = model.distances(np.array(table.items)[table.item_data["category"].isin(categories)].tolist())
    return cut(result, tree(result))


def test_the_supermarket_is_cut_about_as_its_departments_are(shop, shop_results):
    result = shop_results["balanced-icd"]
    found = cut(result, tree(result))
    assert 5 <= len(found.members) <= 10 and found.agreement(shop.groups) > 0.45
    assert sorted(found.members[found.names.index("Household")]) == sorted(
        shop.groups.members(shop.items)["Household"]
    )
    assert len(repr(found)) < 200


@pytest.mark.parametrize(("category", "loyalty"), [("Yogurt", "brand"), ("Soft drinks", "size")])
def test_a_category_divides_by_what_its_customers_are_loyal_to(chain, category, loyalty):
    found = clusters_of(chain, category)
    truth = chain.table.item_data.set_index("id")[loyalty]
    frame = found.to_frame()
    assert {branch.name.text for branch in found.outline if branch.size > 1} == set(truth[frame["id"]])
    assert adjusted_rand_score(truth[frame["id"]], frame["cluster name"].str.split(" › ").str[0]) > 0.9
    assert f"by {loyalty}" in found.sentence


def test_splits_above_the_clusters_are_named(chain):
    found = clusters_of(chain, "Yogurt", "Cat food")
    assert found.sentence.endswith(
        ("first by department, and then by brand.", "category, and then by brand.")
    )
    assert {"Dairy › Meadow", "Yogurt › Meadow"} & set(found.names)
    assert len(set(found.names)) == len(found.names)


def test_names_from_words_numbers_and_two_traits():
    things, colours = ["HOT WATER BOTTLE", "JUMBO BAG", "MUG", "CLOCK"], ["RED", "BLUE", "PINK"]
    lines = pd.DataFrame(product(things, colours, range(8)), columns=["thing", "colour", "maker_id"])
    traits = Traits([f"{c} {t} {n}" for t, c, n in lines.to_numpy()], lines[["maker_id"]])

    def name(chosen):
        return traits.name(np.flatnonzero(chosen)).title

    assert name(lines["thing"] == "HOT WATER BOTTLE") == "HOT WATER BOTTLE"
    assert name(lines["thing"].isin(["MUG", "CLOCK"])) == "MUG, CLOCK"
    assert "MUG" in (both := name((lines["thing"] == "MUG") & (lines["colour"] == "RED"))) and "RED" in both
    assert name(lines["maker_id"] == 3) == "maker 3"


def test_two_common_traits_name_what_neither_does_alone():
    lines = pd.DataFrame(product(["Meadow", "Value", "Highfield"], ["small", "large", "tub"], range(7)))
    traits = Traits(list(map(str, range(63))), lines[[0, 1]].set_axis(["brand", "size"], axis=1))
    assert set(traits.name(np.arange(7), np.arange(63), tries=500).text.split(" · ")) == {"Meadow", "small"}
    assert traits.name(np.arange(0, 63, 9), np.arange(63), tries=500) is None


def test_a_brand_alone_names_no_part_of_a_catalogue():
    groups = np.repeat([f"Shelf {letter}" for letter in "ABCDEFGHIJKLMNOPQRST"], 20)
    columns = pd.DataFrame({"shelf": groups, "brand": np.tile(["Own"] + ["Other"] * 3, 100)})
    traits = Traits(list(map(str, range(400))), columns, ("shelf",))
    assert traits.name(np.arange(0, 400, 4)) is None
    assert traits.name(np.arange(0, 20, 4)).text == "Shelf A · Own"
    assert traits.leading(np.r_[20:38, 0:16, 40:54, 100:400:20], 1) == [
        "Shelf B",
        "Shelf A",
        "Shelf C",
    ]


def test_the_chance_is_a_close_upper_bound():
    for found, drawn, marked, total in [
        (3, 3, 3, 61),
        (6, 10, 30, 300),
        (40, 90, 200, 70000),
        (9, 10, 150, 300),
    ]:
        exact = hypergeom.sf(found - 1, total, marked, drawn)
        assert (
            exact * 0.999 <= chance_of_as_many(np.array(found), drawn, np.array(marked), total) < exact * 1.2
        )


def test_a_misfiled_item_is_found(chain):
    table = chain.table
    item = next(name for name in table.by_frequency if "cat food" in name)
    item_data = table.item_data.copy()
    item_data.loc[table.position(item), ["department", "category"]] = "Drinks", "Tea"
    misfiled = icdcore.distances(
        replace(table, item_data=item_data),
        "balanced-icd",
        items=table.by_frequency[: table.by_frequency.index(item) + 50],
    )
    found = icdcore.strays(misfiled, "department")
    line = found.to_frame().set_index("item").loc[item]
    assert line[["group", "sits with", "id"]].tolist() == ["Drinks", "Pets", table.ids[table.position(item)]]
    assert (
        item not in icdcore.strays(chain.distances(misfiled.items), "department").to_frame()["item"].tolist()
    )
    with pytest.raises(InputError, match="no groups"):
        icdcore.strays(icdcore.distances(Table.from_baskets([["a", "b"]]), "jaccard"))


def test_whole_customers_are_drawn_and_each_draw_is_a_customer():
    table = Table.from_baskets([["a"]] * 90, customers=np.arange(90) % 30, row_ids=range(90))
    drawn = _drawn_again(table, np.random.default_rng(0))
    rows = pd.Series(drawn.row_ids).groupby(drawn.customers).agg(sorted)
    assert len(rows) == 30 and all(own == [own[0], own[0] + 30, own[0] + 60] for own in rows)
    assert len({own[0] for own in rows}) < 30


def test_stability_of_a_view_and_its_sentence(chain):
    found = clusters_of(chain, "Yogurt")
    scores = icdcore.stability(chain.table, found.result, found, resamples=1)
    assert np.average(scores, weights=found.sizes) > 0.75
    four = cut(found.result, found.tree, 4)
    said = stability_sentence(four, np.array([0.9, 0.6, 0.2, 0.4]))
    assert said == "When the customers are drawn again, 1 of 4 clusters is stable, 1 shifts and 2 dissolve."


def test_a_tree_of_other_items_is_refused(shop_results):
    whole = shop_results["jaccard"]
    with pytest.raises(InputError, match="other items"):
        cut(whole.subset(whole.items[:9]), tree(whole))
