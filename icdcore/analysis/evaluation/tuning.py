"""What an iterated result's kernel is doing."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import cast

import numpy as np
import pandas as pd

from icdcore.common.arrays import Floats
from icdcore.common.errors import InputError
from icdcore.measures.icd.iterated import Iterated
from icdcore.measures.icd.run import Run
from icdcore.measures.matrix import Distances


@dataclass(frozen=True, eq=False)
class KernelView:
    """A histogram of what the kernel is applied to, and its curve, as a share of K(0), on the same axis."""

    edges: Floats
    shares: Floats
    x: Floats
    heights: Floats
    x_title: str


def run_of(result: Distances) -> Run:
    if result.run is None:
        raise InputError(f"{result.measure} has no kernel or iterations. Use icd or balanced-icd.")
    return result.run


def _iterated(result: Distances) -> Iterated:
    run_of(result)
    return cast(Iterated, result.model)


def kernel_view(result: Distances) -> KernelView:
    run = run_of(result)
    seen, title = _iterated(result).kernel_inputs(result), _iterated(result).input_title
    seen = seen[np.isfinite(seen)]
    reach = (float(np.quantile(seen[:: 1 + len(seen) // 9973], 0.98)) * 1.1 if len(seen) else 0) or 1.0
    counts, edges = np.histogram(seen, 48, (0, reach))
    # A sharp kernel does all its falling close to 0.
    x = np.unique(np.concatenate([np.linspace(0, reach, 80), np.geomspace(reach * 1e-5, reach, 80)]))
    with np.errstate(over="ignore"):
        heights = run.kernel(x * run.sharpness)
    shares = np.maximum(counts, 1e-9) / max(len(seen), 1)
    return KernelView(edges, shares, x, heights / heights[0], title)


def weights_of(result: Distances, item: str) -> pd.Series:
    """g_A: where the item's weight went in the last iteration, largest first. It adds up to 1."""
    model = _iterated(result)
    weights = model.shares_of(model.table.position(item), result.positions)
    return weights.sort_values(ascending=False, kind="stable")


def paths_of(result: Distances, pairs: Iterable[tuple[str, str]]) -> dict[str, list[float]]:
    """Each pair's distance at the start and after every iteration."""
    steps = run_of(result).steps
    if not steps:
        raise InputError("The iterations were not kept. Compute the result with keep_steps=True.")
    return {f"{a} – {b}": [float(s[result.position(a), result.position(b)]) for s in steps] for a, b in pairs}


def sharpness_ladder(auto: float) -> list[float]:
    """Round values, eight to a factor of ten, from well under the paper's 1 to well over `auto`."""
    rungs = np.arange(-8, 8 * np.log10(max(auto, 1) * 100) + 0.5)
    return [float(f"{10 ** (rung / 8):.2g}") for rung in rungs]
