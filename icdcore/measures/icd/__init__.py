"""Iterated Contextual Distances (Das and Mannila, 2000), and this project's balanced form of them."""

from typing import Any

from icdcore.measures.icd.kernels import resolve_kernel
from icdcore.measures.registry import MEASURES


def step_of(measure: str) -> Any:
    return MEASURES[measure].load().step


def default_kernel(measure: str) -> str:
    return str(step_of(measure).default_kernel)


def auto_sharpness(measure: str, item_count: int, kernel: Any = None) -> float:
    """The number that `sharpness="auto"` stands for."""
    step = step_of(measure)
    kernel = resolve_kernel(step.default_kernel if kernel is None else kernel)
    return float(step.auto_sharpness(kernel, min(item_count, 2000)))
