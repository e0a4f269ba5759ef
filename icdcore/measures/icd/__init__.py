"""Iterated Contextual Distances (Das and Mannila, 2000), and this project's balanced form of them."""

from dataclasses import dataclass
from typing import Any

from icdcore.common.progress import Progress
from icdcore.measures.icd.balanced import BalancedStep
from icdcore.measures.icd.classic import ClassicStep
from icdcore.measures.icd.iteration import iterate
from icdcore.measures.icd.kernels import resolve_kernel
from icdcore.measures.icd.step import Step
from icdcore.measures.matrix import Distances
from icdcore.measures.registry import MEASURES
from icdcore.table import Table


@dataclass(frozen=True)
class Iterated:
    """Makes a measure of a step."""

    step: type[Step]

    def __call__(self, table: Table, progress: Progress | None, **settings: Any) -> Distances:
        return iterate(self.step, table, progress, **settings)


icd = Iterated(ClassicStep)
balanced_icd = Iterated(BalancedStep)


def step_of(measure: str) -> type[Step]:
    iterated: Iterated = MEASURES[measure].load()
    return iterated.step


def auto_sharpness(measure: str, item_count: int, kernel: Any = None) -> float:
    """The number that `sharpness="auto"` stands for."""
    step = step_of(measure)
    return step.auto_sharpness(resolve_kernel(step.default_kernel if kernel is None else kernel), item_count)
