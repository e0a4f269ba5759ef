"""The record of an iteration: how it went, why it stopped, and what it ended on."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from icdcore.common.arrays import Floats, Ints
from icdcore.common.display import Plottable
from icdcore.common.errors import pluralise
from icdcore.measures.icd.collapse import Collapse, check_collapse
from icdcore.measures.icd.kernels import Kernel


def _no_items() -> Floats:
    return np.zeros((0, 0))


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
    kernel: Kernel
    histories: list[list[float]]  # One for each start.
    steps: list[Any] = field(default_factory=list)  # With `keep_steps`: the start, then every iterate.
    fixed_points: list[FixedPoint] = field(default_factory=list)  # For several starts; the chosen one first.
    # A result's run has these too, for the result's items.
    values: Floats = field(default_factory=_no_items)
    g: Floats = field(default_factory=_no_items)  # g[A, B]: the smoothing that the last iteration used.
    basket_sizes: Floats = field(default_factory=_no_items)  # The mean size of the rows that hold each item.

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

    @property
    def notes(self) -> list[str]:
        notes = [] if self.converged else [self.sentence]
        if len(self.fixed_points) > 1:
            ends = f"{len(self.histories)} starts ended on {len(self.fixed_points)} points"
            notes.append(f"{ends}. This has the largest variance.")
        return notes

    def drawn(self, draw: Callable[[Any], Floats], values: Floats, g: Floats, basket_sizes: Floats) -> Run:
        """The record for some items. `draw` turns a kept step or end into their matrix."""
        ends = [replace(point, values=draw(point.values)) for point in self.fixed_points]
        steps = [draw(step) for step in self.steps]
        return replace(self, steps=steps, fixed_points=ends, values=values, g=g, basket_sizes=basket_sizes)

    def among(self, kept: Ints) -> Run:
        if np.array_equal(kept, np.arange(len(self.values))):
            return self
        cells = np.ix_(kept, kept)
        return self.drawn(
            lambda step: step[cells], self.values[cells], self.g[cells], self.basket_sizes[kept]
        )

    @cached_property
    def collapse(self) -> Collapse:
        """Whether the distances say little more than the size of each item's baskets."""
        if not self.values.size:  # The run of a model that holds no matrix.
            return Collapse(0, 0, 0)
        return check_collapse(self.values, self.basket_sizes)
