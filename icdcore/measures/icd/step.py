"""One turn of the circle: distances, g, the smoothed rows, a profile for each item, distances."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

from icdcore.common.arrays import Floats
from icdcore.common.progress import Progress
from icdcore.compiled.packing import RowBlock
from icdcore.compiled.smoothing import padded
from icdcore.measures.icd.kernels import Kernel
from icdcore.measures.icd.run import Profiles
from icdcore.table import Table


class Step(ABC):
    """What differs between the classic and the balanced measure. The iteration owns the rest.

    A step reuses its arrays, so each turn overwrites `g` and the profiles of the turn before.
    """

    default_kernel: ClassVar[str]
    input_title: ClassVar[str] = "distance"  # What `kernel_input` gives.

    def __init__(
        self, table: Table, blocks: Sequence[RowBlock], kernel: Kernel, sharpness: float, dtype: Any
    ) -> None:
        self.table, self.blocks, self.dtype = table, blocks, dtype
        self.kernel, self.sharpness = kernel, sharpness
        self.count = len(table.items)
        self.g = padded(self.count, self.count, dtype)
        self.sums = padded(self.count, self.count, dtype)
        self.notes: list[str] = []

    @staticmethod
    @abstractmethod
    def auto_sharpness(kernel: Kernel, item_count: int) -> float: ...

    @staticmethod
    @abstractmethod
    def kernel_input(distances: Floats) -> Floats:
        """What the kernel sees, before sharpness, of these rows of the matrix."""

    @abstractmethod
    def spread(self, distances: Floats, uninformed: bool) -> None:
        """Fill `g`, a row an item. `uninformed` marks the first turn from equal distances."""

    @abstractmethod
    def compare(self, out: Floats, progress: Progress | None) -> Profiles:
        """Pass over the rows with `g`, and write the new distances to `out`."""
