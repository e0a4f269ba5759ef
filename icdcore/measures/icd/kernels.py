"""The smoothing function K: how an item's weight falls with distance."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from icdcore.common.arrays import Floats
from icdcore.common.errors import InputError, require_choice

Kernel = Callable[[Floats], Floats]


def inverse(x: Floats) -> Floats:
    return 1 / (1 + x)


def exponential(x: Floats) -> Floats:
    return np.exp(-x)


def gaussian(x: Floats) -> Floats:
    return np.exp(-x * x)


KERNELS: dict[str, Kernel] = {kernel.__name__: kernel for kernel in (inverse, exponential, gaussian)}
FORMULAS = {"inverse": "1/(1+x)", "exponential": "exp(−x)", "gaussian": "exp(−x²)"}


@dataclass(frozen=True)
class Shape:
    """A kernel through control points: 1 at x = 0, then `heights` at x = 1, 2, …, and 0 one step later.

    A height above the one before it is lowered to that one, so the kernel never rises.
    """

    heights: tuple[float, ...]

    def __post_init__(self) -> None:
        if not all(0 <= height <= 1 for height in self.heights):
            raise InputError(f"The heights are {self.heights}. Each must be from 0 to 1.")
        object.__setattr__(self, "heights", tuple(np.minimum.accumulate(self.heights).tolist()))

    def __call__(self, x: Floats) -> Floats:
        return np.interp(x, range(len(self.heights) + 2), (1, *self.heights, 0))


def resolve_kernel(kernel: str | Callable[[Any], Any]) -> Kernel:
    """A named kernel, or the caller's own once it is seen to fall."""
    if not callable(kernel):
        require_choice("kernel", kernel, KERNELS)
        return KERNELS[kernel]
    x = np.concatenate([[0], np.geomspace(1e-3, 1e3, 200)])
    with np.errstate(all="ignore"):
        try:
            heights = np.broadcast_to(kernel(x), x.shape).astype(float)
        except TypeError, ValueError:  # Written for one number at a time, as with math.exp.
            kernel = np.vectorize(_zero_on_overflow(kernel), otypes=[float])
            heights = kernel(x)
    if not (np.isfinite(heights).all() and heights[0] > 0 and heights.min() >= 0):
        raise InputError("The kernel must be finite, positive at 0 and never negative.")
    if (np.diff(heights) > 1e-12 * heights[0]).any() or heights[-1] == heights[0]:
        raise InputError("The kernel must decrease as the distance grows, as 1/(1+x) does.")
    return kernel


def _zero_on_overflow(kernel: Callable[[float], float]) -> Callable[[float], float]:
    def guarded(x: float) -> float:
        try:
            return kernel(x)
        except OverflowError:  # As in 1 / (1 + math.exp(x)), far out in the tail.
            return 0.0

    return guarded


def where_it_falls_to(kernel: Kernel, share: float) -> float:
    """The x at which K(x) = share · K(0)."""
    target = share * float(kernel(np.zeros(1))[0])
    low, high = 1e-9, 1e12
    with np.errstate(all="ignore"):
        if not kernel(np.array([high]))[0] <= target:
            raise InputError('The kernel never falls far enough for sharpness="auto". Give a number.')
        for _ in range(7):
            x = low * (high / low) ** np.linspace(0, 1, 257)
            below = min(max(int(np.count_nonzero(kernel(x) > target)), 1), 256)
            low, high = x[below - 1], x[below]
    return float(high)


def half_weight_sharpness(kernel: Kernel, item_count: int) -> float:
    """Where, from equal distances, an item keeps half of its weight.

    Two items keep half only under a flat kernel, which tells nothing apart, so they keep two thirds.
    """
    equal_distance = item_count / (item_count - 1)
    return where_it_falls_to(kernel, 1 / max(item_count - 1, 2)) / equal_distance


def paper_shares(distances: Floats, kernel: Kernel, sharpness: float) -> Floats:
    """g_A(B) = K(d(A, B)) / Σ K(d(A, C)), for each row A given."""
    with np.errstate(over="ignore"):
        weights = kernel(distances * sharpness)
    return np.asarray(weights * (1 / weights.sum(axis=1, keepdims=True)))
