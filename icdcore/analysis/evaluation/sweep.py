"""Trying many values of sharpness, and choosing one on twins other than those that score it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from icdcore.analysis.evaluation.quality import Score, group_score, scoreboard, twin_test
from icdcore.common.errors import InputError, require_choice
from icdcore.common.progress import Progress, subtask
from icdcore.measures import MEASURES, distances
from icdcore.measures.icd import auto_sharpness
from icdcore.table import Table

CHOOSING_SEEDS, REPORTING_SEEDS = (0, 1), (10, 11, 12)
_REFERENCES = ("jaccard", "probe")


@dataclass(frozen=True, eq=False)
class Sweep:
    # Indexed by sharpness: `twin` (on the choosing seeds), `group` where there are groups, `axis_share`,
    # `size_correlation`, `iterations` and `converged`.
    points: pd.DataFrame
    references: pd.DataFrame  # The scoreboard of Jaccard and probe, on the choosing seeds.
    best: float
    best_score: Score  # On the reporting seeds, which had no part in the choice.
    auto: float
    auto_score: Score


def sweep(
    table: Table,
    measure: str = "icd",
    values: Sequence[float] | None = None,
    *,
    progress: Progress | None = None,
    **parameters: Any,
) -> Sweep:
    """Score each sharpness in `values`: by default, from about 1 to 30 times the automatic one."""
    require_choice("measure", measure, [name for name, entry in MEASURES.items() if entry.iterated])
    parameters.pop("sharpness", None)
    auto = auto_sharpness(measure, len(table.items), parameters.get("kernel"))
    if values is None:
        below = np.geomspace(min(1, auto / 10), auto, 6)
        values = [float(f"{value:.3g}") for value in (*below, auto * 3, auto * 10, auto * 30)]
    if not len(values):
        raise InputError("values is empty. Give at least one sharpness.")
    parts = len(values) + 3
    references = scoreboard(
        table, {name: {} for name in _REFERENCES}, seeds=CHOOSING_SEEDS, progress=subtask(progress, 0, parts)
    )

    def twins(sharpness: float | str, seeds: Sequence[int], part: Progress | None) -> Score:
        return twin_test(table, measure, seeds=seeds, progress=part, sharpness=sharpness, **parameters)

    lines = {}
    for number, value in enumerate(sorted(values), 1):
        part = subtask(progress, number, parts, f"Sharpness {value:g} ({number} of {len(values)})")
        result = distances(table, measure, progress=subtask(part, 0, 2), sharpness=value, **parameters)
        assert result.run is not None
        lines[value] = {
            "twin": twins(value, CHOOSING_SEEDS, subtask(part, 1, 2)).mean,
            "axis_share": result.run.collapse.axis_share,
            "size_correlation": result.run.collapse.size_correlation,
            "iterations": result.run.iterations,
            "converged": result.run.converged,
        }
        if "group" in references and table.groups is not None:
            lines[value]["group"] = group_score(result, table.groups).mean
    points = pd.DataFrame.from_dict(lines, orient="index").rename_axis("sharpness")
    # A run that settles comes first; of equal scores, the one nearest the automatic value.
    best = max(lines, key=lambda v: (lines[v]["converged"], lines[v]["twin"], -abs(np.log(v / auto))))
    compared: list[float | str] = [best, "auto"]
    best_score, auto_score = (
        twins(
            sharpness, REPORTING_SEEDS, subtask(progress, parts - 2 + number, parts, "Scoring on new twins")
        )
        for number, sharpness in enumerate(compared)
    )
    return Sweep(points, references, best, best_score, auto, auto_score)
