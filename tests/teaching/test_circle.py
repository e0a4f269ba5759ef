import pytest

from icdcore.teaching import paper
from icdcore.teaching.circle import turn
from tests.teaching.arithmetic import calculate
from tests.teaching.by_hand import steps_of


@pytest.mark.parametrize("iteration", [1, 2, 10, paper.MOST_ITERATIONS])
@pytest.mark.parametrize("step", range(1, 8))
def test_every_cell_and_its_arithmetic_match_the_paper_done_by_hand(iteration, step):
    now = turn(iteration)
    for (row, column), expected in steps_of(iteration)[step].items():
        assert now.sheets[step].loc[row, column] == pytest.approx(expected, abs=1e-9)
        _, *terms, shown = now.working(step, row, column).arithmetic.split(" = ")
        assert calculate(shown) == pytest.approx(expected, abs=5.001e-4)
        assert len(terms) == (step > 1)
        # Up to fourteen terms are each rounded to three decimals.
        assert all(calculate(term) == pytest.approx(expected, abs=14 * 5e-4) for term in terms)


def test_the_cells_that_light_up_are_those_that_went_in():
    smoothed, centroid = turn(1).working(4, "t6", "G"), turn(1).working(5, "C", "F")
    assert (smoothed.sources, smoothed.ones) == ([("A", "G"), ("D", "G")], [("t6", "A"), ("t6", "D")])
    assert (centroid.sources, centroid.ones) == ([("t3", "F"), ("t4", "F")], [("t3", "C"), ("t4", "C")])


def test_the_published_table_is_the_tenth_iterate_but_for_its_misprint():
    match = paper.match()
    assert match.best == 10
    assert match.gaps[10] < 0.0006 < 0.01 < min(match.gaps[9], match.gaps[11])
    differing = (paper.PRINTED - match.iterate(10)).abs().stack().loc[lambda gap: gap > 0.0006]
    assert list(differing.index) == [paper.MISPRINT]
