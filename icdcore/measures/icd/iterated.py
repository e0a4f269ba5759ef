"""What a measure with a kernel and iterations adds to a model."""

from __future__ import annotations

from abc import abstractmethod
from typing import Any, ClassVar

import pandas as pd

from icdcore.common.arrays import Floats, Ints
from icdcore.measures.icd.iteration import Settings
from icdcore.measures.icd.kernels import Kernel, resolve_kernel
from icdcore.measures.matrix import Distances
from icdcore.measures.model import Model
from icdcore.table import Table


class Iterated(Model):
    default_kernel: ClassVar[str]
    input_title: ClassVar[str]  # What the kernel is applied to.

    def __init__(self, table: Table, **settings: Any) -> None:
        super().__init__(table)
        self.settings = Settings(**settings)
        given = self.settings.kernel
        self.kernel = resolve_kernel(self.default_kernel if given is None else given)

    @staticmethod
    @abstractmethod
    def auto_sharpness(kernel: Kernel, item_count: int) -> float: ...

    @abstractmethod
    def kernel_inputs(self, result: Distances) -> Floats:
        """A sample of what the kernel saw for the items of `result`, before sharpness."""

    @abstractmethod
    def shares_of(self, position: int, beside: Ints) -> pd.Series[float]:
        """g_A by name, in the run that a result over the items `beside` comes from."""

    def _sharpness(self, item_count: int) -> float:
        given = self.settings.sharpness
        return self.auto_sharpness(self.kernel, item_count) if isinstance(given, str) else float(given)
