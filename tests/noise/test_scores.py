import pytest

import icdcore
from tests.noise.shuffles import independent, shuffled, survey, with_random_groups

MEASURES = ["jaccard", "probe", "icd", "balanced-icd"]
NOTHING = (
    "No measure finds planted substitutes clearly better than chance. "
    "No measure matches your groups clearly better than chance."
)


@pytest.mark.parametrize("unequal", [False, True])
def test_the_scoreboard_names_no_best_on_independent_items(unequal):
    table = with_random_groups(independent(0, 2000, 80, unequal=unequal))
    assert icdcore.scoreboard(table, MEASURES).attrs["sentence"] == NOTHING


def test_nor_on_a_shuffled_shop_although_it_does_on_the_shop(shop):
    assert icdcore.scoreboard(shuffled(shop), MEASURES).attrs["sentence"] == NOTHING
    sentence = icdcore.scoreboard(shop, ["jaccard", "balanced-icd"]).attrs["sentence"]
    assert (
        sentence.startswith("Balanced ICD finds planted substitutes best.") and "No measure" not in sentence
    )


@pytest.mark.parametrize("measure", ["icd", "balanced-icd"])
def test_the_sweep_offers_nothing(shop, measure):
    for table in (shuffled(shop), independent(0, 2000, 60, unequal=True), survey()):
        swept = icdcore.sweep(table, measure, [3, 30, 300])
        assert not swept.improves and swept.sentence.startswith("Keep the automatic sharpness")
