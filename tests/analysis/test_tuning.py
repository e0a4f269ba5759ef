import numpy as np
import pytest

import icdcore
from icdcore.analysis.evaluation import sweep, tuning


def test_the_sweep_chooses_on_some_twins_and_reports_on_others(shop):
    swept = icdcore.sweep(shop, "icd", [1, 60])
    assert not set(sweep.CHOOSING_SEEDS) & set(sweep.REPORTING_SEEDS)
    chosen_on = [
        icdcore.twin_test(shop, "icd", seeds=sweep.CHOOSING_SEEDS, sharpness=s).mean for s in (1, 60)
    ]
    assert swept.points["twin"].tolist() == chosen_on and swept.best == (1, 60)[np.argmax(chosen_on)]
    assert swept.best_score == icdcore.twin_test(
        shop, "icd", seeds=sweep.REPORTING_SEEDS, sharpness=swept.best
    )
    assert list(swept.references.index) == ["jaccard", "probe"] and "group" in swept.points


def test_a_sweep_can_be_cancelled(shop):
    with pytest.raises(icdcore.Cancelled):
        icdcore.sweep(shop, "balanced-icd", progress=lambda done, text: done > 0.2)


def test_the_kernel_view_and_the_weights(shop):
    result = icdcore.distances(shop, "icd", sharpness=4, keep_steps=True)
    view = tuning.kernel_view(result)
    np.testing.assert_allclose(view.heights, 1 / (1 + 4 * view.x))
    np.testing.assert_allclose(view.shares, np.histogram(result.condensed(), view.edges)[0] / 1830, atol=1e-9)
    weights = 1 / (1 + 4 * result.run.steps[-2][result.position("Coke")])
    np.testing.assert_allclose(tuning.weights_of(result, "Coke")[shop.items], weights / weights.sum())
    (path,) = tuning.paths_of(result, [("Coke", "Pepsi")]).values()
    assert (path[0], path[-1]) == pytest.approx((61 / 60, result.between("Coke", "Pepsi")))


def test_a_shaped_kernel_never_rises():
    shape = icdcore.Shape((0.5, 0.8, 0.1))
    assert shape(np.array([0, 0.5, 1, 2, 3, 4, 9])).tolist() == [1, 0.75, 0.5, 0.5, 0.1, 0, 0]
