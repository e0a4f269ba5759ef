"""Iterated Contextual Distances (Das and Mannila, 2000), and this project's balanced form of them."""

from typing import Any

from icdcore.matrix import Distances
from icdcore.measures.icd.balanced import BalancedStep
from icdcore.measures.icd.classic import ClassicStep
from icdcore.measures.icd.iteration import iterate
from icdcore.progress import Progress
from icdcore.table import Table


def icd(table: Table, progress: Progress | None, **settings: Any) -> Distances:
    return iterate(ClassicStep, table, progress, **settings)


def balanced_icd(table: Table, progress: Progress | None, **settings: Any) -> Distances:
    return iterate(BalancedStep, table, progress, **settings)
