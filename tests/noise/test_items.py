"""What the Items page says of one item and of one pair, where there is nothing to say."""

import numpy as np
import pytest

import icdcore
from tests.noise.shuffles import NOISE


@pytest.mark.parametrize("kind", NOISE)
def test_an_item_has_no_match_no_companion_and_no_shared_context(kind):
    table = NOISE[kind]()
    model = icdcore.fit(table, "balanced-icd")
    found = [icdcore.portrait(model, item) for item in table.by_frequency[:40]]
    assert sum(bool(each.substitutes or each.together_count) for each in found) <= 2
    assert np.mean(["no good match" in each.sentence for each in found]) >= 0.8
    assert not any(each.alike["shared context"].map(len).any() for each in found)
    for each in found[:5]:
        pair = icdcore.explain(table, model, each.item, each.alike["neighbour"][0])
        assert pair.common.empty and pair.sentence.startswith("No other item goes with both")
