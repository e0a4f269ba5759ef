"""Iterated Contextual Distances (Das and Mannila, 2000), and this project's balanced form of them."""

from typing import Any

from icdcore.matrix import Distances
from icdcore.measures.icd.balanced import BalancedStep
from icdcore.measures.icd.classic import ClassicStep
from icdcore.measures.icd.iteration import iterate
from icdcore.measures.icd.kernels import resolve_kernel
from icdcore.measures.icd.step import Step
from icdcore.progress import Progress
from icdcore.table import Table

STEPS: dict[str, type[Step]] = {"icd": ClassicStep, "balanced-icd": BalancedStep}


def icd(table: Table, progress: Progress | None, **settings: Any) -> Distances:
    return iterate(ClassicStep, table, progress, **settings)


def balanced_icd(table: Table, progress: Progress | None, **settings: Any) -> Distances:
    return iterate(BalancedStep, table, progress, **settings)


def auto_sharpness(measure: str, item_count: int, kernel: Any = None) -> float:
    """The number that `sharpness="auto"` stands for."""
    step = STEPS[measure]
    return step.auto_sharpness(resolve_kernel(step.default_kernel if kernel is None else kernel), item_count)
