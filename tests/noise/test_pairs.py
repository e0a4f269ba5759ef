import numpy as np
import pytest

import icdcore
from icdcore.analysis.pairs.meetings import Meetings
from tests.noise.shuffles import NOISE, habitual, independent, shuffled

HANDFUL = 3


def claims(table):
    verdicts = Meetings(table).describe(*np.triu_indices(len(table.items), 1))["verdict"]
    return verdicts.isin(["together", "instead"]).sum()


@pytest.mark.parametrize("kind", NOISE)
def test_independent_items_get_no_verdict(kind):
    assert sum(claims(NOISE[kind](seed)) for seed in range(5)) <= HANDFUL


def test_nor_do_they_with_very_many_rows():
    assert claims(independent(0, 200_000, 30, 4, unequal=True)) == 0


def test_it_is_knowing_the_customers_that_explains_habits():
    table = habitual()
    assert claims(icdcore.Table(table.matrix, table.items)) > 100


def test_shuffled_shops_get_no_verdict(shop):
    store = icdcore.samples.superstore(baskets=15_000).keep(top=600)
    assert sum(claims(shuffled(table, seed)) for table in (shop, store) for seed in range(3)) <= HANDFUL


@pytest.mark.parametrize("name", ["public/groceries.csv", "files/online_retail.csv.gz"])
def test_shuffled_real_tills_get_no_verdict(real_data, name):
    assert claims(shuffled(icdcore.read(real_data / name)).keep(top=1000)) <= HANDFUL


@pytest.mark.parametrize("measure", ["balanced-icd", "ppmi", "probe", "icd"])
@pytest.mark.parametrize("kind", NOISE)
def test_noise_has_no_substitutes_and_says_so(kind, measure):
    table = NOISE[kind]()
    results = [icdcore.distances(table, name) for name in (measure, "jaccard")]
    found = icdcore.Comparison(table, results)
    assert found.pairs("substitutes").empty and found.pairs("together").empty
    assert found.sentence("substitutes").startswith("No likely substitutes")
    assert icdcore.substitutes(results[0]).sentence.startswith("No item has")
    assert "luck" in found.sentence("similar") and "luck" in found.agreement_sentence()
    assert icdcore.goes_with(results[0], table.items[:5]).empty
