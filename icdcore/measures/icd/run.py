"""The record of an iteration: how it went, why it stopped, and what it ended on."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from icdcore.common.arrays import Floats, Ints
from icdcore.common.display import Plottable
from icdcore.common.errors import pluralise
from icdcore.measures.icd.collapse import Collapse, check_collapse
from icdcore.measures.icd.kernels import Kernel


@dataclass(frozen=True, eq=False)
class Profiles:
    vectors: Floats
    unit: str
    power: int = 1
    scale: float = 1.0
    squared: bool = False


@dataclass(frozen=True, eq=False)
class FixedPoint:
    """Where one or more starts ended. It is a true fixed point only if they `converged`."""

    values: Floats = field(repr=False)
    variance: float
    starts: list[int]
    converged: bool


@dataclass(frozen=True, eq=False, repr=False)
class Run(Plottable):
    history: list[float]  # The largest change of any distance, an iteration at a time.
    stopped_by: Literal["tolerance", "count", "limit"]
    tolerance: float
    sharpness: float
    kernel: Kernel = field(repr=False)
    step: Any = field(repr=False)
    values: Floats = field(repr=False)
    g: Floats = field(repr=False)  # g[A, B]: the smoothing that the last iteration used.
    basket_sizes: Floats = field(repr=False)  # The mean size of the rows that hold each item.
    steps: list[Floats] = field(repr=False)  # With `keep_steps`: the start, then every iterate.
    histories: list[list[float]] = field(repr=False)  # One for each start.
    fixed_points: list[FixedPoint]  # For several starts; the chosen one first.

    @property
    def iterations(self) -> int:
        return len(self.history)

    @property
    def converged(self) -> bool:
        return self.history[-1] < self.tolerance

    @property
    def sentence(self) -> str:
        count, change = pluralise(self.iterations, "iteration"), f"{self.history[-1]:.2g}"
        if self.converged:
            return f"Converged after {count}: the last change was {change}."
        cause = f"after the {count} asked for" if self.stopped_by == "count" else f"at the limit of {count}"
        return (
            f"Not converged: stopped {cause}, with a last change of {change} (tolerance {self.tolerance:g})."
        )

    def among(self, kept: Ints) -> "Run":
        """The record for some of its items."""
        if np.array_equal(kept, np.arange(len(self.values))):
            return self
        cells = np.ix_(kept, kept)
        return replace(
            self,
            values=self.values[cells],
            g=self.g[cells],
            basket_sizes=self.basket_sizes[kept],
            steps=[step[cells] for step in self.steps],
            fixed_points=[replace(point, values=point.values[cells]) for point in self.fixed_points],
        )

    @cached_property
    def collapse(self) -> Collapse:
        """Whether the distances say little more than the size of each item's baskets."""
        return check_collapse(self.values, self.basket_sizes)
