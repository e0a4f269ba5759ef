"""Iterated Contextual Distances (Das and Mannila, 2000), and what its balanced form shares with it."""

from typing import Any

from icdcore.common.limits import MAX_DENSE_CONTEXT
from icdcore.measures.icd.kernels import resolve_kernel
from icdcore.measures.registry import MEASURES


def default_kernel(measure: str) -> str:
    return str(MEASURES[measure].load().default_kernel)


def auto_sharpness(measure: str, item_count: int, kernel: Any = None) -> float:
    """The number that `sharpness="auto"` stands for."""
    kernel = resolve_kernel(default_kernel(measure) if kernel is None else kernel)
    return float(MEASURES[measure].load().auto_sharpness(kernel, min(item_count, MAX_DENSE_CONTEXT)))
