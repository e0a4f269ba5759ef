"""What a measure learnt from a table. Every measure is used through this one interface."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from icdcore.common.arrays import Flags, Floats, Ints
from icdcore.common.display import Displayed
from icdcore.common.errors import InputError, pluralise, require_type, require_whole
from icdcore.common.limits import MAX_DENSE_CONTEXT, MAX_ITEMS
from icdcore.common.progress import Progress, subtask
from icdcore.common.triangles import centred_gram
from icdcore.compiled.threads import parallel_spans
from icdcore.measures import confidence as grading
from icdcore.measures.counts import name_items
from icdcore.measures.icd.run import Run
from icdcore.measures.matrix import Distances
from icdcore.measures.nearest import Nearest, Neighbours
from icdcore.measures.registry import MEASURES
from icdcore.measures.row_spaces import RowSpace, SmoothSpace, paper_space
from icdcore.table import Table


@dataclass(frozen=True, eq=False)
class Profiles:
    """The vectors that a context measure compares: a row a chosen item, a column a context item.

    Column C adds `scale · |vectors[A, C] − vectors[B, C]| ** power` to the distance of A and B, or to its
    square if `squared`.
    """

    vectors: Floats
    columns: Ints  # The items that the columns stand for.
    unit: str
    power: int = 1
    scale: float = 1.0
    squared: bool = False
    skips_pair: bool = False  # Whether columns A and B are left out of the pair (A, B).


class Model(Displayed, ABC):
    """A measure is a subclass that takes `(table, progress, **parameters)` and defines `between`.

    The other methods follow from that one, and a measure overrides those that it can do better.
    """

    measure = ""
    parameters: Mapping[str, Any] = {}
    run: Run | None = None
    standard = grading.Standard()
    _chance: grading.ChanceLevels | None = None

    def __init__(self, table: Table, progress: Progress | None = None) -> None:
        self.table = table
        # Remarks for `name_items`, each with the items that it is true of.
        self._remarks: dict[str, Flags] = {}

    @property
    def notes(self) -> list[str]:
        return self.notes_for(np.arange(len(self.table.items)))

    def notes_for(self, positions: Ints) -> list[str]:
        """What there is to say of the run, and of these items."""
        chosen = np.isin(np.arange(len(self.table.items)), positions)
        named = (name_items(self.table, true & chosen, remark) for remark, true in self._remarks.items())
        return [*chain(*named), *(self.run.notes if self.run else [])]

    @abstractmethod
    def between(self, first: Ints, second: Ints, progress: Progress | None = None) -> Floats:
        """The distance from each item at the positions `first` to each at `second`."""

    def distances(self, items: object = None, progress: Progress | None = None) -> Distances:
        """The matrix of all items or of these, which have the whole table as their context."""
        return self._result(chosen_for_matrix(self.table, items), progress)

    def nearest(
        self,
        positions: Ints | None = None,
        count: int = 10,
        within: Ints | None = None,
        progress: Progress | None = None,
    ) -> Nearest:
        """The nearest of all items or of these. With `within`, only those of the same code; −1 has none."""
        require_whole("count", count, 1)
        size = len(self.table.items)
        positions = np.arange(size) if positions is None else np.asarray(positions, int)
        found = Nearest.empty(len(positions), min(count, size - 1))
        self._fill_nearest(found, positions, np.zeros(size, int) if within is None else within, progress)
        return found

    def neighbours(
        self,
        items: object = None,
        count: int = 10,
        within: str | None = None,
        confidence: bool = True,
        progress: Progress | None = None,
    ) -> Neighbours:
        """`nearest` by name, and how sure each is. `within` is a column of the table's `item_data`."""
        positions = _chosen(self.table, items)
        codes = None if within is None else self.table.codes(within)
        require_whole("count", count, 1)
        # One search serves both the list and its grading, which looks further.
        depth = self.standard.depth if confidence and within is None else 0
        around = self.nearest(positions, max(count, depth), codes, subtask(progress, 0, 1 + confidence))
        found = Nearest(around.positions[:, :count].copy(), around.distances[:, :count].copy())
        words = strength = None
        if confidence:
            far = around.distances[:, :depth] if depth else None
            words, strength = self.grade(positions, found, subtask(progress, 1, 2), far)
        return Neighbours(
            self.table,
            self.measure,
            positions,
            found.positions,
            found.distances,
            words,
            strength,
            self.notes_for(positions),
        )

    def grade(
        self, positions: Ints, found: Nearest, progress: Progress | None = None, around: Floats | None = None
    ) -> tuple[Any, Floats]:
        """For the items `found` near those at `positions`: strong, fair or weak, and a strength up to 1.

        `around` is the distances of their nearest to the standard's depth, if those are at hand.
        """
        if self._chance is None:
            self._chance = grading.chance_levels(self.table, self._best_in, self.standard.sample, progress)
        likeness, closeness = self._likeness(positions, found, around)
        return grading.grade(self._chance, positions, found, likeness, closeness, self.standard)

    def vectors(self, dimensions: int = 32) -> Floats:
        """A point for each item, by classical scaling with the most frequent items as landmarks."""
        require_whole("dimensions", dimensions, 1)
        landmarks = frequent_with(self.table)
        among = self._result(landmarks, None).values
        spreads, axes = np.linalg.eigh(centred_gram(among))
        kept = np.flatnonzero(spreads > 1e-9 * spreads[-1] + 1e-18)[::-1][:dimensions]
        projection, centre = axes[:, kept] / (-2 * np.sqrt(spreads[kept])), np.mean(among**2, axis=0)
        everyone = np.arange(len(self.table.items))
        blocks = np.array_split(everyone, 1 + len(everyone) // 1024)
        return np.vstack([(self.between(block, landmarks) ** 2 - centre) @ projection for block in blocks])

    def profiles(self, positions: Ints) -> Profiles | None:
        """What explains the distances among these items, if the measure has a context."""
        return None

    def row_space(self) -> RowSpace:
        return self.smooth_space()

    def smooth_space(self) -> SmoothSpace:
        """Section 2.1 of the paper turns any context measure into a distance between rows."""
        if "_space" not in vars(self):
            entry = MEASURES[self.measure]
            if entry.family != "context":
                raise InputError(f"{entry.title} does not smooth rows. Use a context measure, such as ICD.")
            self._space = self._smooth_space()
        return self._space

    def refit(self, table: Table, progress: Progress | None = None) -> Model:
        """The same measure, with the same parameters, on another table."""
        return named(self.measure, self.parameters, table, progress)

    def state(self) -> dict[str, Any]:
        """The arrays that would be slow to work out again. A measure that has some takes them as `state=`."""
        return {}

    def _square(self, positions: Ints, progress: Progress | None) -> Floats:
        return self.between(positions, positions, progress)

    def _result(self, positions: Ints, progress: Progress | None) -> Distances:
        return self._labelled(positions, self._square(positions, progress))

    def _labelled(self, positions: Ints, values: Floats, run: Run | None = None) -> Distances:
        names = [self.table.items[i] for i in positions]
        notes = self.notes_for(positions)
        return Distances(values, names, self.measure, self.parameters, notes, run, self, positions)

    def _ruler(self, second: Ints) -> Callable[[Ints], Floats]:
        """`between` for many calls with one `second`. It may add columns, and need not be 0 on itself."""
        return lambda first: self.between(first, second)

    def _fill_nearest(self, found: Nearest, positions: Ints, within: Ints, progress: Progress | None) -> None:
        asked = pd.Series(within[positions])
        done = 0
        for rows in asked[asked >= 0].groupby(asked).groups.values():
            part = subtask(progress, done / len(rows), len(positions) / len(rows))
            members = np.flatnonzero(within == asked[rows[0]])
            found.positions[rows], found.distances[rows] = self._nearest_among(
                positions[rows], members, found.positions.shape[1], part
            )
            done += len(rows)

    def _nearest_among(self, own: Ints, members: Ints, count: int, progress: Progress | None) -> Nearest:
        found, ruler, ranks = Nearest.empty(len(own), count), self._ruler(members), self.table.name_ranks

        def fill(start: int, stop: int) -> None:
            found.fill_from_block(start, own[start:stop], members, ruler(own[start:stop]), ranks)

        height = max(2**19 // len(members) // 8, 1) * 8
        parallel_spans(fill, len(own), 64 * len(own) * len(members), progress, "Finding neighbours", height)
        return found

    def _likeness(self, positions: Ints, found: Nearest, around: Floats | None) -> tuple[Floats, Floats]:
        """What is held against chance, with a last axis for the kinds of evidence; a closeness up to 1."""
        around = self.nearest(positions, self.standard.depth).distances if around is None else around
        closeness = grading.contrast(around, found.distances)
        return closeness[..., None], closeness

    def _best_in(self, table: Table, positions: Ints, progress: Progress | None) -> Floats:
        """The highest `_likeness` that each of these items reaches in another table."""
        away = self.refit(table, progress).nearest(positions, self.standard.depth).distances
        return grading.contrast(away, away[:, :1])

    def _smooth_space(self) -> SmoothSpace:
        columns = frequent_with(self.table)
        return paper_space(self._result(columns, None).values, columns)

    def _headline(self) -> str:
        return f"{self.measure}, fitted on {pluralise(len(self.table.items), 'item')}."


def model_of(fitted: Model | Distances) -> Model:
    """For calls that take a model, or any result of it."""
    if isinstance(fitted, Distances):
        return fitted.model
    require_type("The measure", fitted, Model, "Give what icdcore.fit or icdcore.distances returns.")
    return fitted


def named(
    measure: str,
    parameters: Mapping[str, Any],
    table: Table,
    progress: Progress | None,
    **extras: Any,
) -> Model:
    model: Model = MEASURES[measure].load()(table, progress, **parameters, **extras)
    model.measure, model.parameters = measure, parameters
    return model


def frequent_with(table: Table, chosen: Ints | None = None) -> Ints:
    """The positions of the chosen items, and of the most frequent others up to `MAX_DENSE_CONTEXT` in all."""
    wanted, ranked = np.unique(np.asarray([] if chosen is None else chosen, int)), table.frequency_order
    others = ranked[~np.isin(ranked, wanted)][: max(MAX_DENSE_CONTEXT - len(wanted), 0)]
    return np.union1d(wanted, others)


def chosen_for_matrix(table: Table, items: object) -> Ints:
    positions = _chosen(table, items)
    if len(positions) > MAX_ITEMS:
        raise InputError(
            f"There are {len(positions):,} items, and a distance matrix holds at most {MAX_ITEMS:,}. "
            "List each item's neighbours instead, choose some with items=, or keep the most frequent: "
            "table.keep(top=1000) in Python, or --top 1000."
        )
    if not len(positions):
        raise InputError("items is empty. Name at least one, or leave it out to use them all.")
    return positions


def _chosen(table: Table, items: object) -> Ints:
    if items is None:
        return np.arange(len(table.items))
    return np.array(list(dict.fromkeys(table.positions(items).tolist())), int)
