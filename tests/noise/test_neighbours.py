import numpy as np
import pytest

import icdcore
from tests.noise.shuffles import NOISE, shuffled


def sure_of(table, measure):
    """How many items have a strong first neighbour, and how many a strong or fair one."""
    words = icdcore.fit(table, measure).neighbours(count=1).confidence
    return np.count_nonzero(words == "strong"), np.count_nonzero(words != "weak")


@pytest.mark.parametrize("measure", ["balanced-icd", "jaccard", "probe", "ppmi", "icd"])
@pytest.mark.parametrize("noise", NOISE)
def test_hardly_a_neighbour_is_sure_in_noise(noise, measure):
    tables = [NOISE[noise](seed) for seed in range(5)]
    strong, fair = np.sum([sure_of(table, measure) for table in tables], axis=0)
    items = sum(len(table.items) for table in tables)
    assert strong < 0.01 * items and fair < 0.03 * items


def test_a_shuffled_store_loses_its_strong_neighbours():
    store = icdcore.samples.load("superstore")
    assert sure_of(store, "balanced-icd")[0] > 0.3 * len(store.items)
    near = icdcore.neighbours(shuffled(store), count=3)
    assert np.mean(near.confidence[:, 0] == "strong") < 0.01
    assert len(near.unmatched) > 0.97 * len(store.items)
    assert (near.to_frame()["shared context"] != "").mean() < 0.01
