"""Items as points in the plane, by metric multidimensional scaling."""

from dataclasses import dataclass, replace

import numpy as np

from icdcore.common.arrays import Floats
from icdcore.common.display import Plottable
from icdcore.common.errors import pluralise
from icdcore.common.progress import Progress, report, subtask
from icdcore.common.triangles import centred_gram
from icdcore.compiled.smoothing import padded
from icdcore.compiled.squares import smacof_step
from icdcore.compiled.threads import parallel_map
from icdcore.measures.matrix import Distances

_MOST_STEPS = 300


@dataclass(frozen=True, eq=False, repr=False)
class Map(Plottable):
    points: Floats  # A row an item.
    items: list[str]
    stress: float  # √(Σ (map distance − distance)² / Σ distance²): 0 is exact.
    floor: float = 0.0  # Taken off every distance first, where that lowers the stress.

    def aligned_to(self, other: Map) -> Map:
        """Turned or mirrored to lie as much like `other` as it can. No distance changes."""
        left, _, right = np.linalg.svd(self.points.T @ other.points)
        return replace(self, points=self.points @ left @ right)

    def _headline(self) -> str:
        return f"A map of {pluralise(len(self.items), 'item')}, with a stress of {self.stress:.2f}"


def item_map(result: Distances, progress: Progress | None = None) -> Map:
    """Distances that all lie far above 0 would map to an even disc, so only their excess is drawn."""
    plain = _scaled(result, 0.0, subtask(progress, 0, 2))
    pairs = result.condensed()
    floor = float(pairs.min() - 0.1 * (pairs.mean() - pairs.min()))
    if floor < pairs.mean() / 2 or np.ptp(pairs) < 1e-9:
        return plain
    return min(plain, _scaled(result, floor, subtask(progress, 1, 2)), key=lambda placed: placed.stress)


def _scaled(result: Distances, floor: float, progress: Progress | None) -> Map:
    """Classical scaling for a start, then SMACOF until the error stops falling."""
    count = len(result)
    values = np.maximum(result.values - floor, 0) if floor else result.values
    size = float(np.sqrt(np.vdot(values, values))) / count
    if size == 0:
        return Map(np.zeros((count, 2)), result.items, 0.0)
    targets = padded(count, count, np.float32)
    np.divide(values, size, out=targets[:count, :count], casting="unsafe")
    points, pulled = padded(3, count, np.float32), padded(3, count, np.float32)
    points[:2, :count], points[2, :count] = _classical(targets[:count, :count]).T, 1
    bands = [(top, min(top + 256, count)) for top in range(0, count, 256)]
    previous = np.inf
    for step in range(_MOST_STEPS + 1):
        error = sum(
            parallel_map(lambda band: smacof_step(targets, points, band, pulled), bands, 16 * count**2)
        )
        if error > previous * (1 - 1e-5) or step == _MOST_STEPS:
            break
        previous = error
        points[:2] = pulled[:2] / count
        report(progress, step / _MOST_STEPS, "Placing the items")
    placed = points[:2, :count].T.astype(float) * size
    return Map(placed - placed.mean(axis=0), result.items, float(np.sqrt(error)) / count, floor)


def _classical(values: Floats) -> Floats:
    """The two leading axes, from a few rounds of subspace iteration: a start need not be exact."""
    gram = centred_gram(values)
    random = np.random.default_rng(0)
    basis: Floats = random.standard_normal((len(gram), min(12, len(gram))), np.float32)
    for _ in range(6):
        basis = np.linalg.qr(gram @ basis).Q
    strengths, axes = np.linalg.eigh(basis.T @ gram @ basis)
    points = basis @ axes[:, :-3:-1] * np.sqrt(np.maximum(strengths[:-3:-1], 0))
    # Points that start on the same spot would never part.
    return np.asarray(points + random.normal(0, 1e-4, points.shape))
