"""A measure's result: a labelled symmetric matrix, and what produced it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from icdcore.common.arrays import Floats, Ints
from icdcore.common.display import Plottable
from icdcore.common.errors import InputError, pluralise, require_whole
from icdcore.common.names import Named, require_distinct
from icdcore.common.triangles import upper_triangle

if TYPE_CHECKING:
    from icdcore.measures.icd.run import Run
    from icdcore.measures.model import Model


@dataclass(frozen=True, eq=False, repr=False)
class Distances(Named, Plottable):
    """`values[i, j]` is the distance between `items[i]` and `items[j]`."""

    values: Floats
    items: list[str]
    measure: str = ""
    parameters: Mapping[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    run: Run | None = None
    fitted: Model | None = None
    places: Ints | None = None

    def __post_init__(self) -> None:
        if self.values.shape != (len(self.items),) * 2:
            raise InputError(
                f"{pluralise(len(self.items), 'item')} need a square matrix, not {self.values.shape}."
            )
        require_distinct(self.items)

    @property
    def model(self) -> Model:
        """The fitted measure that gave these distances."""
        if self.fitted is None:
            raise InputError("These distances come from no table. Make them with icdcore.distances.")
        return self.fitted

    @property
    def positions(self) -> Ints:
        """Where the items are in the model's table."""
        return np.arange(len(self)) if self.places is None else self.places

    @property
    def ids(self) -> pd.Index[Any]:
        return pd.Index(self.items) if self.fitted is None else self.fitted.table.ids.take(self.positions)

    def require_from(self, items: list[str]) -> None:
        """That `items` are the result's own, or those of the table that it was fitted on."""
        if self.items != items and (self.fitted is None or self.fitted.table.items != items):
            raise InputError(f"The {self.measure} result holds other items. Compute it from the same table.")

    def subset(self, items: object) -> Distances:
        """The distances among these items, in this order."""
        kept = self.locate(items)
        return replace(
            self,
            values=self.values[np.ix_(kept, kept)],
            items=[self.items[i] for i in kept],
            run=self.run and self.run.among(kept),
            places=self.positions[kept],
        )

    def between(self, first: object, second: object) -> float:
        return float(self.values[self.position(first), self.position(second)])

    def nearest(self, position: int) -> Ints:
        """The positions of all other items, nearest first. Ties go by name, so item order has no effect."""
        order = np.lexsort((self.name_ranks, self.values[position].round(12)))
        return np.asarray(order[order != position])

    def nearest_names(self, item: object) -> list[str]:
        """Every other item, nearest first."""
        return [self.items[i] for i in self.nearest(self.position(item))]

    def nearest_of_all(self, count: int) -> Ints:
        """The first `count` of `nearest` for every item, without sorting whole rows."""
        nearest = np.empty((len(self), count), np.int64)
        for position, row in enumerate(self.values):
            near = np.flatnonzero(row <= np.partition(row, count)[count] + 1e-12)
            near = near[np.lexsort((self.name_ranks[near], row[near].round(12)))]
            nearest[position] = near[near != position][:count]
        return nearest

    def neighbours(self, item: object, count: int = 10) -> pd.DataFrame:
        """The nearest items, in columns `item` and `distance`, indexed by rank."""
        require_whole("count", count, 1)
        position = self.position(item)
        nearest = self.nearest(position)[:count]
        return pd.DataFrame(
            {"item": [self.items[i] for i in nearest], "distance": self.values[position, nearest]},
            index=pd.RangeIndex(1, len(nearest) + 1, name="rank"),
        )

    def condensed(self) -> Floats:
        """The distinct pairs, in the order of SciPy's `pdist`: the input of its `linkage`."""
        return np.asarray(upper_triangle(self.values))

    def to_frame(self, ids: bool = False) -> pd.DataFrame:
        """Labelled by the items' names, or by their ids."""
        labels = self.ids if ids else pd.Index(self.items)
        return pd.DataFrame(self.values, index=labels, columns=labels)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        """Lets scikit-learn take the result itself with `metric="precomputed"`."""
        return np.array(self.values, dtype=dtype, copy=copy)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.values.shape

    def __len__(self) -> int:
        return len(self.items)

    def _headline(self) -> str:
        status = [self.run.sentence] if self.run and self.run.converged else []
        return " ".join([f"{self.measure} between {pluralise(len(self), 'item')}.", *status, *self.notes])
