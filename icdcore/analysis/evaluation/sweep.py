"""Trying many values of sharpness, and choosing one on twins other than those that score it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from icdcore.analysis.evaluation.quality import group_score, scoreboard, scored_items, twin_test
from icdcore.analysis.evaluation.scores import Score
from icdcore.common.display import Displayed
from icdcore.common.errors import InputError, require_choice
from icdcore.common.progress import Progress, subtask
from icdcore.measures import MEASURES, distances
from icdcore.measures.icd import auto_sharpness
from icdcore.table import Table

CHOOSING_SEEDS, REPORTING_SEEDS = (0, 1), (10, 11, 12)
_REFERENCES = ("jaccard", "probe")
_NEARLY_COLLAPSED = 0.9  # The rank correlation of distances with basket size.


@dataclass(frozen=True, eq=False, repr=False)
class Sweep(Displayed):
    # Indexed by sharpness: `twin` (on the choosing seeds), `group` where there are groups, `axis_share`,
    # `size_correlation`, `iterations` and `converged`.
    points: pd.DataFrame
    references: pd.DataFrame  # The scoreboard of Jaccard and probe, on the choosing seeds.
    best: float  # The top scorer among sound runs. Use it only if it `improves`.
    best_score: Score  # On the reporting seeds, which had no part in the choice.
    auto: float
    auto_score: Score

    @property
    def improves(self) -> bool:
        return not self._objection

    @property
    def sentence(self) -> str:
        if self._objection:
            return f"Keep the automatic sharpness: {self._objection}."
        scores = f"{self.best_score.mean:.2f} against {self.auto_score.mean:.2f}"
        return f"Sharpness {self.best:g} finds new twins better than the automatic one does ({scores})."

    @property
    def _objection(self) -> str:
        if not self.best_score.stands_out:
            return "none finds planted substitutes clearly better than chance"
        if not _sound(self.points.loc[self.best].to_dict()):
            return "every value tried fails to settle, or nearly collapses onto basket size"
        return "" if self.best_score.beats(self.auto_score) else "no other does clearly better on new twins"

    def _preview(self) -> pd.DataFrame:
        return self.points


def _sound(point: dict[Any, Any]) -> bool:
    return bool(point["converged"] and point["size_correlation"] <= _NEARLY_COLLAPSED)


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
        result = distances(
            table,
            measure,
            items=scored_items(table),
            progress=subtask(part, 0, 2),
            sharpness=value,
            **parameters,
        )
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
    # Of equal scores, the one nearest the automatic value.
    best = max(lines, key=lambda v: (_sound(lines[v]), lines[v]["twin"], -abs(np.log(v / auto))))
    compared: list[float | str] = [best, "auto"]
    best_score, auto_score = (
        twins(
            sharpness, REPORTING_SEEDS, subtask(progress, parts - 2 + number, parts, "Scoring on new twins")
        )
        for number, sharpness in enumerate(compared)
    )
    return Sweep(points, references, best, best_score, auto, auto_score)
