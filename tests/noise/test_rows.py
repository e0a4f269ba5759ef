import pytest

import icdcore
from icdcore import Segment, Table
from tests.noise.shuffles import NOISE, habitual, independent, shuffled, with_random_labels

SPLITS = range(8)


@pytest.fixture(scope="module", params=NOISE)
def model(request):
    return icdcore.fit(NOISE[request.param](), "balanced-icd")


def test_random_labels_seldom_differ_or_have_typical_items(model):
    tables = [with_random_labels(model.table, seed, 3) for seed in SPLITS]
    found = [icdcore.compare_labels(table, model, shuffles=99) for table in tables]
    assert sum(each.differ for each in found) <= 2 and sum(len(each.typical_items()) for each in found) <= 2


def test_it_is_knowing_the_customers_that_explains_their_typical_items():
    table = with_random_labels(habitual())
    nameless = Table.from_matrix(table.matrix, table.items, labels=table.labels)
    assert (
        len(icdcore.compare_labels(nameless, icdcore.fit(nameless, "ppmi"), shuffles=1).typical_items()) > 30
    )


def test_the_nearest_row_does_not_predict_random_labels(model):
    for seed in range(3):
        found = icdcore.label_accuracy(with_random_labels(model.table, seed), model, most=500)
        assert "not clearly better" in found.sentence


@pytest.mark.parametrize("seed", range(3))
def test_segments_by_items_differ_in_those_items_alone(shop, seed):
    for table in (shuffled(shop, seed), independent(seed, unequal=True), habitual(seed)):
        a, b = table.by_frequency[:2]
        segments = [Segment(a), Segment(b), Segment(lacks=a)]
        found = icdcore.compare_segments(table, icdcore.fit(table, "ppmi"), segments)
        assert len(found.differing(0, 1)) + len(found.differing(0, 2)) <= 1
    assert "no other item differs by more than chance" in found.sentence(0, 1)


def changed(table, model):
    return len(icdcore.compare_neighbours(table, model, Segment(label="a"), Segment(label="b")).to_frame())


def test_no_neighbours_change_between_random_halves_of_noise(model):
    assert changed(with_random_labels(model.table), model) == 0


@pytest.mark.parametrize("sides", [2, 5])
def test_nor_of_a_shop(shop, shop_results, sides):
    tables = [with_random_labels(shop, seed, sides) for seed in range(3)]
    assert sum(changed(table, shop_results["balanced-icd"]) for table in tables) == 0


def test_nor_between_the_rows_with_an_item_and_those_without(model):
    item = model.table.by_frequency[0]
    found = icdcore.compare_neighbours(model.table, model, Segment(item), Segment(lacks=item))
    assert found.to_frame().empty
