from itertools import permutations

import numpy as np
import pytest

from icdcore import Distances, InputError
from icdcore.teaching.baskets import DOZEN, read_baskets
from icdcore.teaching.pairs import Standing, company, overlap, standing
from tests.teaching.arithmetic import calculate


def test_coke_and_pepsi_are_strangers_by_overlap_and_closest_by_company():
    table = read_baskets(DOZEN)
    found = overlap(table, "Coke", "Pepsi")
    assert (found.rows, found.first, found.second, found.both) == (12, 4, 4, 0)
    assert [worked.distance for worked in found.measures] == [1, 1, 1.5]
    assert found.measures[0].standing.farther == 0
    kept = company(table, "Coke", "Pepsi")
    assert kept.distance == pytest.approx(1 / 4)
    assert kept.standing == Standing(closer=0, level=0, farther=20)


@pytest.mark.parametrize("typed", [DOZEN, "bag,tea,jam\nbag,jam\nbag,bun", "a,b,c", "a\nb\nc"])
def test_the_terms_shown_give_the_distance_for_every_pair(typed):
    table = read_baskets(typed)
    for pair in permutations(table.items, 2):
        for worked in overlap(table, *pair).measures:
            assert calculate(worked.arithmetic) == pytest.approx(worked.distance)
        kept = company(table, *pair)
        gaps = kept.probes["with_first"] / kept.totals[0] - kept.probes["with_second"] / kept.totals[1]
        assert gaps.abs().tolist() == pytest.approx(kept.probes["gap"].tolist())
        assert gaps.abs().sum() == pytest.approx(kept.distance)


def test_chosen_probes_are_the_only_terms():
    table = read_baskets(DOZEN)
    kept = company(table, "Coke", "Mustard", ["Pizza", "Chips"])
    assert list(kept.probes.index) == ["Chips", "Pizza"]
    assert kept.distance == pytest.approx((3 / 4 - 1 / 3) + 2 / 4)
    with pytest.raises(InputError, match="its own pair"):
        company(table, "Coke", "Pepsi", ["Coke"])


def test_distances_that_differ_only_by_rounding_are_level():
    values = np.array([[0, 0.1 + 0.2, 0.3], [0.1 + 0.2, 0, 0.1], [0.3, 0.1, 0]])
    assert standing(Distances(values, list("abc")), "a", "b") == Standing(1, 1, 0)


@pytest.mark.parametrize(
    ("counts", "words"),
    [
        ((0, 0, 5), "the closest of 6 pairs"),
        ((4, 1, 0), "the farthest of 6 pairs, tied with 1 other"),
        ((1, 0, 4), "the 2nd closest of 6 pairs"),
        ((30, 3, 11), "the 12th farthest of 45 pairs, tied with 3 others"),
        ((0, 2, 0), "level with every other pair"),
    ],
)
def test_a_standing_is_told_from_its_nearer_end(counts, words):
    assert Standing(*counts).words == words
