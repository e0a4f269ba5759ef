import math
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from scipy.spatial.distance import pdist, squareform

import icdcore
from icdcore import InputError, Table, distances
from icdcore.compiled import packing
from icdcore.compiled.smoothing import padded, smoothed_sums
from icdcore.measures.icd.collapse import Collapse, check_collapse
from icdcore.measures.icd.starts import Ends
from tests import naive
from tests.tables import as_sets, baskets, random_table, small_tables

PAPER = baskets("A / A,B / A,C / B,C / B / A,D / B,E / F / G")
# Das and Mannila, section 3.1. Its E–G cell, 0.320, is a misprint for the 2.320 across the diagonal.
PUBLISHED = [
    *(0.032, 0.338, 0.338, 0.338, 2.065, 2.065),
    *(0.338, 0.338, 0.338, 2.065, 2.065),
    *(0.058, 0.058, 2.322, 2.322),
    *(0.076, 2.320, 2.320),
    *(2.320, 2.320),
    0.063,
]
KERNELS = {
    "inverse": lambda x: 1 / (1 + x),
    "exponential": lambda x: math.exp(-x),
    "gaussian": lambda x: math.exp(-x * x),
}


def test_the_papers_table_is_the_tenth_iterate_and_not_the_limit():
    result = distances(PAPER, "icd", sharpness=1, iterations=10)
    np.testing.assert_allclose(result.values, squareform(PUBLISHED), atol=0.0006)
    assert (result.run.iterations, result.run.stopped_by, result.run.converged) == (10, "count", False)
    assert result.run.collapse.sentence.startswith("Too few items")
    assert "Not converged" in result.notes[0] and "Not converged" in repr(result)

    limit = distances(PAPER, "icd", sharpness=1, tolerance=1e-8, max_iterations=1000)
    pairs = [limit.between(*pair) for pair in ("AB", "AC", "AF", "CF")]
    assert pairs == pytest.approx([0, 0.3345, 2.0938, 2.3530], abs=1e-4)
    assert (limit.run.stopped_by, limit.notes) == ("tolerance", [])


@given(table=small_tables)
def test_small_tables_match_the_literal_version(table):
    expected = naive.icd(as_sets(table), len(table.items), 3, 4)
    np.testing.assert_allclose(distances(table, "icd", sharpness=3, iterations=4).values, expected, atol=1e-9)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize(("items", "error"), [(9, 1e-10), (70, 2e-5)])
def test_each_kernel_in_both_precisions(kernel, items, error):
    table = random_table(1, 60, items, 0.12)
    expected = naive.icd(as_sets(table), items, 2.0, 3, KERNELS[kernel])
    for given_kernel in (kernel, KERNELS[kernel]):
        result = distances(table, "icd", kernel=given_kernel, sharpness=2.0, iterations=3)
        np.testing.assert_allclose(result.values, expected, atol=error)


@pytest.mark.parametrize("sharpness", [1, 150])
def test_many_rows_in_many_blocks_stay_accurate(sharpness, monkeypatch):
    monkeypatch.setattr(packing, "BLOCK_ONES", 20_000)
    table = random_table(2, 30_000, 150, 0.03)
    x, d = table.matrix.astype(float), squareform(np.full(150 * 149 // 2, 150 / 149))
    for _ in range(3):
        g = 1 / (1 + sharpness * d)
        smooth = 1 - np.exp(x @ np.log1p(-g / g.sum(axis=1, keepdims=True)))
        d = squareform(pdist(x.T @ smooth / table.counts[:, None], "cityblock"))
        d /= d.mean()
    np.testing.assert_allclose(
        distances(table, "icd", sharpness=sharpness, iterations=3).values, d, atol=3e-5
    )


@pytest.mark.parametrize("kernel", [*KERNELS, lambda x: 1 / (1 + x) ** 2, icdcore.Shape((0.5, 0.7, 0.1))])
def test_automatic_sharpness_keeps_half_of_the_weight(kernel):
    run = distances(random_table(3, items=30), "icd", kernel=kernel, iterations=1).run
    np.testing.assert_allclose(run.g.diagonal(), 0.5, atol=1e-9)


def test_a_given_start_is_matched_by_name():
    table = random_table(4)
    start = distances(table, "jaccard")
    expected = naive.icd(as_sets(table), 9, 5, 2, start=start.values.tolist())
    for form in (start, start.values, start.to_frame().iloc[::-1, ::-1]):
        np.testing.assert_allclose(
            distances(table, "icd", sharpness=5, iterations=2, start=form).values, expected
        )


def test_the_history_is_the_largest_change_between_the_kept_steps(shop):
    run = distances(shop, "icd", keep_steps=True).run
    assert run.history == pytest.approx(np.abs(np.diff(run.steps, axis=0)).max(axis=(1, 2)))
    assert run.history[-1] < run.tolerance <= min(run.history[:-1])
    assert run.values.mean() == pytest.approx(1)


def test_a_run_that_hits_the_limit_says_so(shop):
    result = distances(shop, "icd", max_iterations=2)
    assert result.run.stopped_by == "limit" and "limit of 2 iterations" in result.notes[0]


def test_random_starts_repeat_and_meet(shop):
    result = distances(shop, "icd", starts=3, seed=7)
    assert [point.starts for point in result.run.fixed_points] == [[0, 1, 2]]
    assert len({history[0] for history in result.run.histories}) == 3
    np.testing.assert_array_equal(result.values, distances(shop, "icd", starts=3, seed=7).values)
    np.testing.assert_allclose(result.values, distances(shop, "icd").values, atol=2e-3)


def test_of_distinct_fixed_points_the_largest_variance_wins():
    result = distances(baskets("a / b / c / d / e"), "icd", kernel="gaussian", sharpness=1, starts=12)
    points = result.run.fixed_points
    variances = [squareform(point.values).var() for point in points]
    assert len(points) > 1 and all(point.converged for point in points)
    assert sorted(start for point in points for start in point.starts) == list(range(12))
    assert result.condensed().var() == pytest.approx(max(variances))
    assert "largest variance" in result.notes[-1]


def test_an_unsettled_end_never_beats_a_settled_one():
    ends = Ends(1e-3)
    assert ends.add(0, squareform([1.0, 1.0, 1.1]), [1, 1e-4])
    assert not ends.add(1, squareform([0.0, 1.0, 9.0]), [1, 1])


def test_progress_rises_and_a_cancel_stops_the_work(shop):
    seen = []
    distances(shop, "icd", iterations=4, progress=lambda done, text: seen.append((done, text)))
    assert seen[-1] == (1, "Iteration 4") and [done for done, _ in seen] == sorted(done for done, _ in seen)
    with pytest.raises(icdcore.Cancelled):
        distances(shop, "icd", progress=lambda done, text: seen.append(text) or text == "Iteration 2")
    assert seen[-2:] == ["Iteration 1", "Iteration 2"]


def test_identical_items_are_all_at_zero():
    result = distances(baskets("a,b,c / a,b,c"), "icd")
    assert not result.values.any() and result.run.converged and "same centroid" in result.notes[0]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"sharpness": 0}, "sharpness is 0"),
        ({"sharpness": "sharp"}, "sharpness is 'sharp'"),
        ({"sharpness": float("nan")}, "sharpness is nan"),
        ({"iterations": 0}, "iterations is 0"),
        ({"iterations": 2.5}, "whole number"),
        ({"tolerance": -1}, "tolerance"),
        ({"kernel": "box"}, "'gaussian'"),
        ({"kernel": lambda x: x + 1}, "must decrease"),
        ({"kernel": lambda x: 1 / x}, "finite"),
        ({"kernel": lambda x: 1 - x}, "never negative"),
        ({"kernel": lambda x: 1 + 1 / (1 + x)}, "Give a number"),
        ({"start": np.ones((7, 7))}, "diagonal"),
        ({"start": np.ones((2, 2))}, "shape"),
        ({"start": "equal", "starts": 3}, "only random starts"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        distances(PAPER, "icd", **settings)


@pytest.mark.parametrize("measure", ["icd", "balanced-icd"])
def test_no_dense_rows_by_items_array_is_held(measure):
    rows, items = 200_000, 400
    table = Table.from_baskets(np.random.default_rng(0).integers(items, size=(rows, 3)).tolist())
    distances(random_table(0, items=70), measure, iterations=2)  # Compiling takes memory of its own.
    tracemalloc.start()
    distances(table, measure, iterations=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < rows * items / 2  # Half of even a one-byte dense table.


def test_the_published_kernel_collapses_on_real_baskets_and_the_automatic_one_does_not(real_data):
    table = icdcore.read(real_data / "public" / "groceries.csv")
    published = distances(table, "icd", sharpness=1)
    assert published.run.collapse.collapsed and round(published.run.collapse.size_correlation, 3) == 0.999
    assert published.neighbours("whole milk", 1)["item"].item() == "pot plants"
    assert not distances(table, "icd").run.collapse.collapsed


def test_the_collapse_figures_against_scipy(shop, shop_results):
    from scipy.stats import spearmanr

    result, x = shop_results["icd"], shop.matrix.toarray()
    sizes = x.T @ x.sum(axis=1) / x.sum(axis=0)
    centring = np.eye(len(sizes)) - 1 / len(sizes)
    strengths = np.linalg.eigvalsh(-centring @ result.values**2 @ centring / 2)
    found = result.run.collapse
    assert found.axis_share == pytest.approx(strengths[-1] / strengths.sum())
    assert found.size_correlation == pytest.approx(spearmanr(result.condensed(), pdist(sizes[:, None]))[0])


def test_the_pass_is_a_plain_sum_over_blocks(monkeypatch):
    monkeypatch.setattr(packing, "BLOCK_ONES", 500)
    table = random_table(5, 600, 20)
    blocks = packing.pack_rows(table.matrix.indptr, table.matrix.indices, table.counts)
    g = padded(20, 20, float)
    g[:20, :20] = np.random.default_rng(0).random((20, 20)) / 20

    def sums(some_blocks):
        smoothed_sums(some_blocks, g, out := padded(20, 20, float))
        return out[:20, :20]

    expected = table.matrix.T @ np.array([naive.smoothed(row, g[:20, :20]) for row in as_sets(table)])
    assert len(blocks) > 3
    np.testing.assert_allclose(sums(blocks), expected)
    np.testing.assert_allclose(sum(sums([block]) for block in blocks), expected)


@pytest.mark.parametrize(("axis", "size"), [(True, True), (True, False), (False, True)])
def test_a_collapse_takes_both_one_axis_and_basket_size(axis, size):
    places = np.arange(40.0)
    values = abs(places[:, None] - places) ** (1 if axis else 0.2)
    found = check_collapse(values, places if size else np.random.default_rng(0).permutation(places))
    assert (found.axis_share > 0.9, found.size_correlation > 0.9) == (axis, size)
    assert found.collapsed == (axis and size)


@pytest.mark.parametrize(
    ("axis_share", "size_correlation", "verdict"),
    [
        (0.95, 0.95, "Collapsed onto basket size"),
        (0.67, 0.88, "No collapse, but basket size decides much"),
        (0.95, 0.2, "No collapse"),
    ],
)
def test_the_collapse_verdict(axis_share, size_correlation, verdict):
    assert Collapse(axis_share, size_correlation, 50).verdict == verdict
