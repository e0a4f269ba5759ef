import pytest

from icdcore.teaching import settling


def test_random_starts_begin_apart_and_meet():
    race = settling.race(("A", "C"), 6, sharpness=1)
    assert len(set(race.paths[:, 0])) == 6
    assert race.paths[:, -1] == pytest.approx(0.3345, abs=1e-4)
    assert race.spreads[race.met_at - 1] >= 5e-4 > race.spreads[race.met_at :].max()


def test_another_seed_shares_no_start():
    first, second = (set(settling.race(("A", "B"), 4, 1, seed).paths[:, 0]) for seed in (0, 1))
    assert not first & second


def test_starts_that_have_not_met_are_not_said_to():
    race = settling.race(("A", "B"), 6, sharpness=1.4)
    assert race.met_at is None and race.spreads[-1] > 5e-4


def test_sharpness_decides_whether_the_groups_merge():
    assert settling.merged(settling.limit(1)) == [["A", "B"], ["C", "D", "E"], ["F", "G"]]
    assert settling.merged(settling.limit(2)) == []
    assert settling.limits_by_sharpness()["A – B"][[1.0, 2.0]].tolist() == pytest.approx(
        [0, 0.4999], abs=1e-4
    )


def test_every_limit_on_the_slider_is_reached():
    assert all(settling.limit(at).run.converged for at in settling.limits_by_sharpness().index)
