"""Points in the plane from a graph of nearest neighbours, by t-SNE."""

from typing import Any

import numpy as np
from scipy import sparse

from icdcore.common.arrays import Floats, Ints
from icdcore.common.progress import Progress, report
from icdcore.compiled.threads import CORES

_STEPS_TOGETHER, _STEPS_APART = 100, 200
_PULL = 0.72  # Weaker than t-SNE's usual 1, which leaves no room for names within an island.
_WIDTH = 1.35  # Of the height, at least.


def links_between(nearest: Ints, nodes: Ints) -> Any:
    """The graph between the items' `nodes`. Weights go by rank, since each measure has a scale of its own."""
    items, ranks = np.nonzero(nearest >= 0)
    ends, size = (nodes[items], nodes[nearest[items, ranks]]), int(nodes.max()) + 1
    links = sparse.csr_matrix((1 / (ranks + 2.0), ends), (size, size))
    return links + links.T


def laid_out(nearest: Ints, progress: Progress | None) -> Floats:
    from openTSNE import TSNEEmbedding
    from openTSNE.affinity import PrecomputedAffinities

    count = len(nearest)
    links = links_between(nearest, np.arange(count))
    # Noise that is smoothed along the links is a start with the broad shape of the graph.
    random = np.random.default_rng(0)
    start, degrees = random.standard_normal((count, 2)), np.asarray(links.sum(axis=1))
    for _ in range(min(count // 10, 50)):
        start = (start + links @ start) / (1 + degrees)
    start = ((start - start.mean(axis=0)) / start.std() + random.normal(0, 0.01, start.shape)) * 1e-4
    small, done = count < 4000, 0

    def step(*_: Any) -> None:
        nonlocal done
        done += 10
        report(progress, done / (_STEPS_TOGETHER + _STEPS_APART), "Placing the items")

    placed = TSNEEmbedding(
        start,
        PrecomputedAffinities(links),
        negative_gradient_method="bh" if small else "fft",
        ints_in_interval=2,  # A coarser grid takes a quarter of the time, and places items as well.
        n_jobs=1 if small else CORES,
        callbacks=step,
        callbacks_every_iters=10,
    )
    placed.optimize(_STEPS_TOGETHER, exaggeration=6, inplace=True)
    placed.optimize(_STEPS_APART, exaggeration=_PULL, inplace=True)
    points = np.array(placed) - np.mean(placed, axis=0).view(np.ndarray)
    # Screens are wide, so the longest direction goes across, and a round map is stretched.
    turned = points @ np.linalg.svd(points, full_matrices=False).Vh.T
    width, height = np.ptp(turned, axis=0)
    return np.asarray(turned * [max(_WIDTH * height / width, 1), 1])


def placed_around(points: Floats, hosts: Ints) -> Floats:
    """A point close by each of the `hosts`. Where that is −1, it lies on a ring around the map."""
    random = np.random.default_rng(0)
    reach = np.abs(points).max(axis=0)
    scattered = points[hosts] + random.normal(0, 0.6 * reach[1] / len(points) ** 0.5, (len(hosts), 2))
    angles = random.uniform(0, 2 * np.pi, len(hosts))
    ring = (
        np.column_stack([np.cos(angles), np.sin(angles)]) * reach * random.uniform(1.1, 1.15, (len(hosts), 1))
    )
    return np.where(hosts[:, None] < 0, ring, scattered)
