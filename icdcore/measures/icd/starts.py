"""The distances that an iteration begins from, and which of several ends to keep."""

from typing import Any

import numpy as np

from icdcore.common.arrays import Floats
from icdcore.common.errors import InputError
from icdcore.common.triangles import upper_triangle
from icdcore.measures.icd.run import FixedPoint


def first_distances(start: Any, items: list[str], random: np.random.Generator, dtype: Any) -> Floats:
    """Equal, random or given distances, with a mean of 1 over all cells."""
    count = len(items)
    if not isinstance(start, str):
        values = _given(start, items)
    else:
        if start == "equal":
            values = np.full((count, count), count / (count - 1), dtype)
            np.fill_diagonal(values, 0)
            return values
        values = np.triu(1 - random.random((count, count), np.float32), 1)
        values = values + values.T
    return np.ascontiguousarray(values / values.mean(dtype=float), dtype)


def _given(start: Any, items: list[str]) -> Floats:
    frame = start.to_frame() if hasattr(start, "condensed") else start
    try:
        values = np.asarray(frame.loc[items, items] if hasattr(frame, "loc") else frame, float)
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(
            "start must be 'equal', 'random', or distances between the table's items."
        ) from error
    if values.shape != (len(items),) * 2:
        raise InputError(f"start has the shape {values.shape}, but the table has {len(items):,} items.")
    if not (np.isfinite(values).all() and values.min() >= 0 and values.max() > 0):
        raise InputError("start must hold finite distances, none negative and not all 0.")
    if not np.allclose(values, values.T) or values.diagonal().any():
        raise InputError("start must be symmetric, with zeros on its diagonal.")
    return values


class Ends:
    """The distinct points that the starts ended on."""

    def __init__(self, tolerance: float) -> None:
        self._tolerance = tolerance
        self._points: list[tuple[FixedPoint, Floats, float]] = []

    def add(self, start: int, values: Floats, history: list[float], snapshot: Any = None) -> bool:
        """Record a start's end, and tell whether it is a new best."""
        converged = history[-1] < self._tolerance
        # A run that slows by `rate` an iteration stops this far short of its limit.
        rate = min(history[-1] / history[-2], 0.99) if len(history) > 1 and history[-2] else 0.5
        slack = self._tolerance + (2 * history[-1] * rate / (1 - rate) if converged else 0)
        pairs = upper_triangle(values) if values.ndim == 2 else values
        for point, its_pairs, its_slack in self._points:
            if point.converged == converged and np.abs(its_pairs - pairs).max(initial=0) <= slack + its_slack:
                point.starts.append(start)
                return False
        point = FixedPoint(snapshot, float(pairs.var(dtype=float)) if len(pairs) else 0, [start], converged)
        self._points.append((point, pairs, slack))
        return self.ranked()[0] is point

    def ranked(self) -> list[FixedPoint]:
        """The paper prefers the largest variance. A run that never settled comes after any that did."""
        return sorted((point for point, *_ in self._points), key=lambda p: (not p.converged, -p.variance))
