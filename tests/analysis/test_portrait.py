"""One item's answer, and how the measures differ on it."""

import numpy as np
import pandas as pd
import pytest

import icdcore
from icdcore.analysis.pairs import disagreement


def test_coke_has_substitutes_and_goes_with_other_things(shop, shop_results):
    found = icdcore.portrait(shop_results["balanced-icd"], "Coke")
    assert found.substitutes == ["Pepsi", "RC Cola"] == list(found.alike.query("substitute")["neighbour"])
    assert found.sentence.startswith("The likeliest substitutes for Coke are Pepsi and RC Cola. It goes with")
    assert found.together["neighbour"][0] == "Chips" and set(found.together["verdict"]) == {"together"}
    rows = pd.DataFrame(shop.matrix.toarray(), columns=shop.items).astype(bool)
    frame = found.to_frame()
    assert frame["shared rows"].tolist() == [(rows["Coke"] & rows[name]).sum() for name in frame["neighbour"]]
    common = icdcore.explain(shop, shop_results["jaccard"], "Coke", "Pepsi").common
    assert found.alike["shared context"][0] == list(common["context"][:3])


def test_an_overlap_measure_names_no_substitute(shop_results):
    found = icdcore.portrait(shop_results["jaccard"], "Coke")
    assert found.substitutes == [] and found.sentence.startswith("Coke is most like Chips")
    assert "substitute" not in found.sentence


def test_within_a_level_only_its_own_group_is_alike(shop, shop_results):
    level = shop.levels[0]
    groups = shop.item_data[level].set_axis(shop.items)
    found = icdcore.portrait(shop_results["balanced-icd"], "Coke", 20, level)
    assert set(groups[found.alike["neighbour"]]) == {groups["Coke"]}
    assert "Chips" in set(found.together["neighbour"])


@pytest.mark.parametrize("measures", [("jaccard", "probe"), ("icd", "balanced-icd")])
def test_results_over_a_view_still_draw_on_the_whole_table(shop, shop_results, measures):
    whole = [shop_results[measure] for measure in measures]
    view = [result.subset(["Lager", "Eggs", "Mustard"]) for result in whole]
    pd.testing.assert_frame_equal(
        icdcore.neighbour_table(view, "Coke"), icdcore.neighbour_table(whole, "Coke"), atol=1e-6
    )
    assert icdcore.rank_moves(view, "Coke").equals(icdcore.rank_moves(whole, "Coke"))
    some, every = (icdcore.disputed_items(each, shop.counts).set_index("item") for each in (view, whole))
    assert len(some) == 3 and some.equals(every.loc[some.index])


def test_ranks_are_counted_only_so_far_without_a_matrix(shop_results, monkeypatch):
    monkeypatch.setattr(disagreement, "DEEPEST", 20)
    whole = [shop_results["jaccard"], shop_results["probe"]]
    exact, counted = (icdcore.rank_moves(each, "Coke") for each in (whole, [r.model for r in whole]))
    assert exact.loc["Pepsi", "jaccard"] > 21 and counted.equals(np.minimum(exact, 21))


def test_the_sentence_on_first_choices(shop_results):
    def words(*measures):
        return disagreement.first_choices([shop_results[m].model.neighbours(["Coke"]) for m in measures])

    assert words("icd", "balanced-icd") == "Every measure puts Pepsi first."
    assert words("jaccard", "icd", "balanced-icd") == "ICD and Balanced ICD put Pepsi first."
    assert words("jaccard", "balanced-icd") == "The measures differ on which item is nearest."
