"""The one loop behind `icd` and `balanced-icd`."""

from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np

from icdcore.common.arrays import Floats
from icdcore.common.errors import InputError, require_whole
from icdcore.common.progress import Progress, at_the_start, report, subtask
from icdcore.compiled.packing import RowBlock, pack_rows
from icdcore.compiled.threads import parallel_bands
from icdcore.measures.icd.kernels import resolve_kernel
from icdcore.measures.icd.run import Profiles, Run
from icdcore.measures.icd.starts import Ends, first_distances
from icdcore.measures.icd.step import Step
from icdcore.measures.matrix import Distances
from icdcore.table import Table

TOLERANCE = 1e-3
SHARPNESS_RANGE = 1e-3, 1e9
_MOST_KEPT_CELLS = 2**29


def iterate(
    step_type: type[Step],
    table: Table,
    progress: Progress | None,
    kernel: Any = None,
    sharpness: float | str = "auto",
    iterations: int | None = None,
    tolerance: float = TOLERANCE,
    max_iterations: int = 100,
    start: Any = None,
    starts: int = 1,
    seed: int = 0,
    keep_steps: bool = False,
) -> tuple[Distances, Profiles]:
    count = len(table.items)
    limit = max_iterations if iterations is None else iterations
    require_whole("max_iterations" if iterations is None else "iterations", limit, 1)
    require_whole("starts", starts, 1)
    require_whole("seed", seed, 0)
    if not isinstance(tolerance, Real) or not 0 < tolerance < np.inf:
        raise InputError(f"tolerance is {tolerance!r}. Give a positive number, such as {TOLERANCE}.")
    if start is None:
        start = "random" if starts > 1 else "equal"
    if starts > 1 and not (isinstance(start, str) and start == "random"):
        raise InputError(f"starts is {starts}, but only random starts differ. Leave start out.")
    if ((limit + 1) * bool(keep_steps) + starts - 1) * count**2 > _MOST_KEPT_CELLS:
        raise InputError(
            f"So many matrices of {count:,} items need over 2 GB. Keep fewer items, or run fewer."
        )
    kernel = resolve_kernel(step_type.default_kernel if kernel is None else kernel)
    sharpness = _sharpness(sharpness, step_type, kernel, count)

    # Single precision is twice as fast, and right to about 1e-6. Small tables have no need of it.
    dtype = np.float64 if count <= 64 or tolerance < 1e-5 else np.float32
    blocks = pack_rows(table.matrix.indptr, table.matrix.indices, table.counts, at_the_start(progress))
    basket_sizes = _mean_basket_sizes(blocks, table)
    random, ends = np.random.default_rng(seed), Ends(tolerance)
    histories: list[list[float]] = []
    for number in range(starts):
        step = step_type(table, blocks, kernel, sharpness, dtype)
        values, profiles, history, steps = _turn(
            step,
            first_distances(start, table.items, random, dtype),
            isinstance(start, str) and start == "equal",
            limit,
            tolerance if iterations is None else 0,
            keep_steps,
            subtask(progress, number, starts),
        )
        histories.append(history)
        if starts == 1 or ends.add(number, values, history):
            best = step, values, profiles, history, steps

    step, values, profiles, history, steps = best
    values = _in_double_precision(values)
    run = Run(
        history=history,
        stopped_by="count" if iterations is not None else "tolerance" if history[-1] < tolerance else "limit",
        tolerance=tolerance,
        sharpness=sharpness,
        kernel=kernel,
        step=step_type,
        values=values,
        g=step.g[:count, :count],
        basket_sizes=basket_sizes,
        steps=steps,
        histories=histories,
        fixed_points=ends.ranked(),
    )
    notes = [*step.notes, *([] if run.converged else [run.sentence])]
    if len(run.fixed_points) > 1:
        notes.append(
            f"{starts} starts ended on {len(run.fixed_points)} points. This has the largest variance."
        )
    return Distances(values, table.items, notes=notes, run=run), profiles


def _turn(
    step: Step,
    values: Floats,
    equal: bool,
    limit: int,
    tolerance: float,
    keep: bool,
    progress: Progress | None,
) -> tuple[Floats, Profiles, list[float], list[Floats]]:
    """Go round the circle until the change is under `tolerance`, or `limit` times."""
    history: list[float] = []
    steps = [values.copy()] if keep else []
    previous = np.empty_like(values)
    while True:
        done = len(history)
        # The end is unknown when a tolerance decides it, so the bar closes in on it.
        turn = subtask(progress, done, done + 4 if tolerance else limit, f"Iteration {done + 1}")
        step.spread(values, uninformed=equal and not history)
        values, previous = previous, values
        profiles = step.compare(values, turn)
        history.append(_largest_change(values, previous))
        if not np.isfinite(history[-1]):
            raise InputError("The kernel gave weights that are not finite. Check it, or lower the sharpness.")
        if keep:
            steps.append(values.copy())
        report(turn, 1, "")
        if history[-1] < tolerance or len(history) == limit:
            return values, profiles, history, steps


def _largest_change(new: Floats, old: Floats) -> float:
    def largest(band: slice) -> float:
        change = np.subtract(new[band], old[band], out=old[band])
        return float(np.maximum(change.max(), -change.min()))

    return float(np.max(parallel_bands(largest, len(new))))


def _in_double_precision(values: Floats) -> Floats:
    wide = np.empty(values.shape)
    parallel_bands(lambda band: np.copyto(wide[band], values[band]), len(values))
    return wide


def _sharpness(sharpness: float | str, step_type: type[Step], kernel: Any, count: int) -> float:
    if isinstance(sharpness, str) and sharpness == "auto":
        return step_type.auto_sharpness(kernel, count)
    low, high = SHARPNESS_RANGE
    if not isinstance(sharpness, Real) or not low <= float(sharpness) <= high:
        raise InputError(f"sharpness is {sharpness!r}. Give 'auto', or a number from {low:g} to {high:g}.")
    return float(sharpness)


def _mean_basket_sizes(blocks: Sequence[RowBlock], table: Table) -> Floats:
    totals = np.zeros(len(table.items))
    for block in blocks:
        totals += block.item_totals(np.diff(block.starts) * block.weights, len(totals))
    return totals / table.counts
