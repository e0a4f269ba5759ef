"""Which measure does best on this data, if any does."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from icdcore.analysis.evaluation.known_groups import group_score as group_score
from icdcore.analysis.evaluation.known_groups import share_a_group
from icdcore.analysis.evaluation.scores import Score
from icdcore.analysis.evaluation.twins import can_plant_twins
from icdcore.analysis.evaluation.twins import twin_test as twin_test
from icdcore.common.progress import Progress, report, subtask
from icdcore.measures import MEASURES, distances
from icdcore.measures.model import frequent_with
from icdcore.table import Table


def scoreboard(
    table: Table,
    measures: Mapping[str, Mapping[str, Any]] | Sequence[str],
    *,
    seeds: Iterable[int] = (0, 1, 2),
    progress: Progress | None = None,
) -> pd.DataFrame:
    """A row for each measure, given by name or with its parameters, with every score that the table allows.

    The columns are twin, twin_spread, twin_together, twin_together_spread and twin_chance where twins can
    be planted, and group and group_chance where some items share a group. `attrs["sentence"]` names the best.
    """
    seeds, items, groups = tuple(seeds), scored_items(table), table.groups
    if not isinstance(measures, Mapping):
        measures = {name: {} for name in ([measures] if isinstance(measures, str) else measures)}
    if groups is not None and not share_a_group(groups, items):
        groups = None
    # With nothing else to show, the twin test's refusal is the answer.
    columns = ["twin", "twin_together"] * (can_plant_twins(table) or groups is None)
    columns += ["group"] * (groups is not None)
    scores: dict[str, dict[str, Score]] = {column: {} for column in columns}
    runs = [(column, name) for name in measures for column in columns]
    for number, (column, name) in enumerate(runs):
        part = subtask(progress, number, len(runs), f"Scoring {_title(name)}")
        if column == "group" and groups is not None:
            score = group_score(distances(table, name, items=items, progress=part, **measures[name]), groups)
        else:
            together = column == "twin_together"
            score = twin_test(table, name, seeds=seeds, together=together, progress=part, **measures[name])
        scores[column][name] = score
    report(progress, 1, "Scores done")

    board, sentences = pd.DataFrame(index=pd.Index(list(measures), name="measure")), []
    for column, found in scores.items():
        board[column] = [score.mean for score in found.values()]
        if column != "group":
            board[f"{column}_spread"] = [score.spread for score in found.values()]
        if column != "twin":
            board[f"{column.removesuffix('_together')}_chance"] = [score.chance for score in found.values()]
    if "twin" in scores:
        # Twins that never meet can be found in noise, by that alone.
        real = {
            name: score for name, score in scores["twin"].items() if scores["twin_together"][name].stands_out
        }
        sentences.append(_winners(real, "finds", "find", "planted substitutes"))
    if "group" in scores:
        real = {name: score for name, score in scores["group"].items() if score.stands_out}
        sentences.append(_winners(real, "matches", "match", "your groups"))
    board.attrs["sentence"] = " ".join(sentences)
    return board


def scored_items(table: Table) -> list[str]:
    """Those that the group score takes: all, or of a catalogue the 2,000 most frequent."""
    return [table.items[i] for i in frequent_with(table)]


def _winners(scores: Mapping[str, Score], singular: str, plural: str, what: str) -> str:
    if not scores:
        return f"No measure {singular} {what} clearly better than chance."
    ranked = sorted(scores, key=lambda name: -scores[name].mean)
    *others, last = (_title(name) for name in ranked if not scores[ranked[0]].beats(scores[name]))
    if others:
        return f"{', '.join(others)} and {last} {plural} {what} about equally well."
    return f"{last} {singular} {what} best."


def _title(name: str) -> str:
    return MEASURES[name].title if name in MEASURES else name
