"""A measure's result: a labelled symmetric matrix, and what produced it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np

from icdcore.common.arrays import Floats, Ints
from icdcore.common.errors import InputError, pluralise, require_whole
from icdcore.common.names import Named, require_distinct

if TYPE_CHECKING:
    import pandas as pd

    from icdcore.measures.icd.run import Run


@dataclass(frozen=True, eq=False)
class Profiles:
    """The vectors that a context measure compared: a row an item, a column a context item.

    Column C adds `scale · |vectors[A, C] − vectors[B, C]| ** power` to the distance of A and B, or to its
    square if `squared`.
    """

    vectors: Floats
    unit: str
    power: int = 1
    scale: float = 1.0
    squared: bool = False
    columns: Ints | None = None  # The items that the columns stand for, unless they are all items.
    skips_pair: bool = False  # Whether columns A and B are left out of the pair (A, B).


@dataclass(frozen=True, eq=False, repr=False)
class Distances(Named):
    """`values[i, j]` is the distance between `items[i]` and `items[j]`."""

    values: Floats
    items: list[str]
    measure: str = ""
    parameters: Mapping[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    profiles: Profiles | None = None
    run: Run | None = None

    def __post_init__(self) -> None:
        if self.values.shape != (len(self.items),) * 2:
            raise InputError(
                f"{pluralise(len(self.items), 'item')} need a square matrix, not {self.values.shape}."
            )
        require_distinct(self.items)

    @property
    def ids(self) -> pd.Index[Any]:
        import pandas as pd

        return pd.Index(self.items)

    def require_from(self, items: list[str]) -> None:
        if self.items != items:
            raise InputError(f"The {self.measure} result holds other items. Compute it from the same table.")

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
        import pandas as pd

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

    def to_frame(self) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame(self.values, index=self.items, columns=self.items)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        """Lets scikit-learn take the result itself with `metric="precomputed"`."""
        return np.array(self.values, dtype=dtype, copy=copy)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.values.shape

    def __len__(self) -> int:
        return len(self.items)

    def _summary(self) -> list[str]:
        status = [self.run.sentence] if self.run and self.run.converged else []
        return [f"{self.measure} distances between {pluralise(len(self), 'item')}", *status, *self.notes]

    def __repr__(self) -> str:
        return "\n".join([*self._summary(), self.to_frame().round(3).to_string(max_rows=10, max_cols=6)])

    def _repr_html_(self) -> str:
        summary = "<br>".join(escape(line) for line in self._summary())
        cells = self.to_frame().to_html(max_rows=12, max_cols=12, float_format="{:.3f}".format)
        return f'<div class="tex2jax_ignore mathjax_ignore"><p>{summary}</p>{cells}</div>'


def upper_triangle(square: Any) -> Any:
    """The cells above the diagonal, row by row."""
    return np.concatenate([square[row, row + 1 :] for row in range(len(square))])


def pair_positions(pairs: Ints, item_count: int) -> tuple[Ints, Ints]:
    """The two items of each position in the condensed form."""
    rows = np.arange(item_count)
    starts = rows * (2 * item_count - rows - 1) // 2
    first = np.searchsorted(starts, pairs, side="right") - 1
    return first, pairs - starts[first] + first + 1
