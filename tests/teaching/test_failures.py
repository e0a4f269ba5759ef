import numpy as np
import pytest
from scipy.stats import chisquare, spearmanr
from sklearn.metrics import adjusted_rand_score

from icdcore.teaching import failures
from icdcore.teaching.shops import shop


def test_the_published_kernel_collapses_and_balanced_icd_finds_the_departments():
    table = failures.uneven_shop(0.6)
    published, sharpened, balanced = (failures.trial(table, name) for name in failures.CONTENDERS)
    assert published.collapse.collapsed and not balanced.collapse.collapsed
    assert spearmanr(published.size_gaps, published.result.condensed()).statistic > 0.99
    assert published.at_home < sharpened.at_home < balanced.at_home
    assert balanced.at_home > 0.9 * len(table.items)
    assert published.same_department.sum() == 8 * 15


def test_without_differences_in_size_the_published_kernel_finds_them_too():
    table = failures.uneven_shop(0)
    published = failures.trial(table, "ICD as published")
    assert np.ptp(table.sizes) == 0
    assert not published.collapse.collapsed and published.at_home > 0.9 * len(table.items)


def test_with_both_dials_at_zero_every_pair_is_equally_likely():
    matrix = shop(0, 0).matrix.toarray()
    assert chisquare((matrix.T @ matrix)[np.triu_indices(matrix.shape[1], 1)]).pvalue > 0.01


@pytest.mark.parametrize(("loyalty", "low", "high"), [(0, -0.1, 0.1), (5, 0.95, 1)])
def test_only_real_clusters_come_back_in_a_second_sample(loyalty, low, high):
    found = failures.replication(loyalty)
    assert found.agreement == pytest.approx(adjusted_rand_score(*(each.numbers for each in found.clusters)))
    assert low <= found.agreement <= high
