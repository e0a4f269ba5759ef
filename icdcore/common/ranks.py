"""Ranks and correlations of long vectors, without the second that importing `scipy.stats` costs."""

import numpy as np

from icdcore.common.arrays import Floats


def mean_ranks(values: Floats) -> Floats:
    """Ranks from 1. Ties share the mean of their places."""
    values = np.asarray(values, float).round(12)  # Values equal in theory may differ in their last bits.
    order = np.argsort(values)
    ordered = values[order]
    starts = np.flatnonzero(np.concatenate([[True], ordered[1:] != ordered[:-1]]))
    lengths = np.diff(starts, append=len(values))
    ranks = np.empty(len(order))
    ranks[order] = np.repeat(starts + (lengths + 1) / 2, lengths)
    return ranks


def pearson(first: Floats, second: Floats) -> float:
    """NaN where one side never varies."""
    if np.ptp(first) <= 1e-12 or np.ptp(second) <= 1e-12:
        return float("nan")
    first, second = first - first.mean(), second - second.mean()
    return float(np.clip(first @ second / np.sqrt(first @ first) / np.sqrt(second @ second), -1, 1))


def spearman(first: Floats, second: Floats) -> float:
    return pearson(mean_ranks(first), mean_ranks(second))
