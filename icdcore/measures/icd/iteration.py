"""The one loop behind `icd` and `balanced-icd`, and its settings."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import Any, Protocol

import numpy as np

from icdcore.common.arrays import Floats
from icdcore.common.errors import InputError, require_choice, require_whole
from icdcore.common.progress import Progress, report, subtask
from icdcore.compiled.threads import parallel_spans
from icdcore.measures.icd.kernels import Kernel
from icdcore.measures.icd.run import Run
from icdcore.measures.icd.starts import Ends

TOLERANCE = 1e-3
SHARPNESS_RANGE = 1e-3, 1e9
_MOST_KEPT_CELLS = 2**29


@dataclass(frozen=True)
class Settings:
    """The parameters of an iterated measure."""

    kernel: Any = None  # The measure's own.
    sharpness: float | str = "auto"
    iterations: int | None = None
    tolerance: float = TOLERANCE
    max_iterations: int = 100
    start: Any = None  # Equal distances for one start, and random ones for several.
    starts: int = 1
    seed: int = 0
    keep_steps: bool = False

    def __post_init__(self) -> None:
        require_whole("max_iterations" if self.iterations is None else "iterations", self.limit, 1)
        require_whole("starts", self.starts, 1)
        require_whole("seed", self.seed, 0)
        if not isinstance(self.tolerance, Real) or not 0 < self.tolerance < np.inf:
            raise InputError(f"tolerance is {self.tolerance!r}. Give a positive number, such as {TOLERANCE}.")
        if self.start is None:
            vars(self)["start"] = "random" if self.starts > 1 else "equal"
        if isinstance(self.start, str):
            require_choice("start", self.start, ("equal", "random"))
        if self.starts > 1 and not (isinstance(self.start, str) and self.start == "random"):
            raise InputError(f"starts is {self.starts}, but only random starts differ. Leave start out.")
        (low, high), given = SHARPNESS_RANGE, self.sharpness
        if not (
            given == "auto" if isinstance(given, str) else isinstance(given, Real) and low <= given <= high
        ):
            raise InputError(f"sharpness is {given!r}. Give 'auto', or a number from {low:g} to {high:g}.")

    @property
    def limit(self) -> int:
        return self.max_iterations if self.iterations is None else self.iterations

    def require_room(self, cells: int) -> None:
        """For the steps and the ends that are kept, at so many cells each."""
        if ((self.limit + 1) * bool(self.keep_steps) + self.starts - 1) * cells > _MOST_KEPT_CELLS:
            raise InputError("So many kept steps or starts need over 2 GB. Keep fewer items, or run fewer.")


class Circle(Protocol):
    """What differs between the two measures: one turn from distances to distances."""

    kernel: Kernel
    sharpness: float

    def turn(self, values: Floats, out: Floats, progress: Progress | None) -> None: ...

    def snapshot(self, values: Floats) -> Any:
        """What to keep of the distances `values`: those of the last turn, or before any, of the start."""


def iterate(
    make: Callable[[], Circle],
    first: Callable[[np.random.Generator], Floats],
    settings: Settings,
    progress: Progress | None,
) -> tuple[Any, Floats, Run]:
    """The best start's circle, its last distances, and the record, whose steps and ends are snapshots."""
    random, ends = np.random.default_rng(settings.seed), Ends(settings.tolerance)
    histories: list[list[float]] = []
    for number in range(settings.starts):
        circle = make()
        values, history, steps = _go_round(
            circle, first(random), settings, subtask(progress, number, settings.starts)
        )
        histories.append(history)
        if settings.starts == 1 or ends.add(number, values, history, circle.snapshot(values)):
            best = circle, values, history, steps
    circle, values, history, steps = best
    return circle, values, record(circle, settings, history, histories, steps, ends.ranked())


def record(circle: Circle, settings: Settings, history: list[float], *kept: Any) -> Run:
    exact = settings.iterations is not None
    stopped_by: Any = "count" if exact else "tolerance" if history[-1] < settings.tolerance else "limit"
    return Run(history, stopped_by, settings.tolerance, circle.sharpness, circle.kernel, *kept)


def _go_round(
    circle: Circle, values: Floats, settings: Settings, progress: Progress | None
) -> tuple[Floats, list[float], list[Any]]:
    """Until the change is under the tolerance, or as often as was asked."""
    tolerance = settings.tolerance if settings.iterations is None else 0
    history: list[float] = []
    steps = [circle.snapshot(values)] if settings.keep_steps else []
    previous = np.empty_like(values)
    while True:
        done = len(history)
        # The end is unknown when a tolerance decides it, so the bar closes in on it.
        turn = subtask(progress, done, done + 4 if tolerance else settings.limit, f"Iteration {done + 1}")
        values, previous = previous, values
        circle.turn(previous, values, turn)
        history.append(_largest_change(values.ravel(), previous.ravel()))
        if not np.isfinite(history[-1]):
            raise InputError("The kernel gave weights that are not finite. Check it, or lower the sharpness.")
        if settings.keep_steps:
            steps.append(circle.snapshot(values))
        report(turn, 1, "")
        if history[-1] < tolerance or len(history) == settings.limit:
            return values, history, steps


def _largest_change(new: Floats, old: Floats) -> float:
    def largest(start: int, stop: int) -> float:
        change = np.subtract(new[start:stop], old[start:stop], out=old[start:stop])
        return float(np.maximum(change.max(), -change.min()))

    return float(np.max(parallel_spans(largest, len(new), 16 * len(new), longest=2**17), initial=0))
