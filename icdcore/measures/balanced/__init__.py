"""Balanced ICD: the paper's circle, on a sparse graph of what stands out in the rows.

docs/balanced-icd.md gives the steps, and what each is worth.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
import pandas as pd
from scipy import sparse

from icdcore.common.arrays import Floats, Ints, Sparse
from icdcore.common.progress import Progress, subtask
from icdcore.compiled.selection import largest_in_runs
from icdcore.measures.balanced.circle import BalancedCircle, Points
from icdcore.measures.balanced.contexts import Contexts, companions_in
from icdcore.measures.balanced.graph import ARRAYS, build_graph, stored_graph
from icdcore.measures.balanced.likeness import Likeness
from icdcore.measures.confidence import Bars, Standard, stored_levels
from icdcore.measures.counts import Counts
from icdcore.measures.icd.iterated import Iterated
from icdcore.measures.icd.iteration import iterate, record
from icdcore.measures.icd.kernels import Kernel, where_it_falls_to
from icdcore.measures.icd.starts import first_distances
from icdcore.measures.matrix import Distances
from icdcore.measures.model import Profiles
from icdcore.measures.nearest import Nearest
from icdcore.measures.row_spaces import CosineSpace, SmoothSpace
from icdcore.table import Table

_NO_CONTEXT = "never seen with another {}: with no context to compare, at √2 (unrelated) from every item."
# The graph is the slow part, and no parameter changes it. So a new model takes that of one still in use.
_IN_USE: WeakValueDictionary[Table, BalancedIcd] = WeakValueDictionary()


class BalancedIcd(Iterated):
    default_kernel, input_title = "exponential", "score below the item's best, on its own scale"
    # Shared customers are counted in standard deviations, whose tail falls faster than a cosine's.
    standard = Standard(128, (Bars(2, 3, 0.01), Bars(1.25, 1.25, 0.3)), strong_closeness=0.75, depth=0)

    def __init__(
        self, table: Table, progress: Progress | None, state: Mapping[str, Any] | None = None, **settings: Any
    ) -> None:
        super().__init__(table, **settings)
        sharpness = self._sharpness(len(table.items))
        if state:
            self._restore(state, sharpness)
        else:
            other = _IN_USE.get(table)
            graph = build_graph(table, subtask(progress, 0, 1.25)) if other is None else other.circle.graph
            self._chance = None if other is None else other._chance
            self.settings.require_room(4 * len(graph.others) + graph.themes.size)
            self.circle: BalancedCircle
            self.circle, _, self.run = iterate(
                lambda: BalancedCircle(graph, self.kernel, sharpness),
                lambda random: self._start(graph.owners, graph.others, random),
                self.settings,
                subtask(progress, 4, 5),
            )
            _IN_USE.setdefault(table, self)
        self._remarks[_NO_CONTEXT] = self.circle.graph.trust == 0

    @staticmethod
    def auto_sharpness(kernel: Kernel, item_count: int) -> float:
        """Where an item's sixth link gets about e⁻² of what its best gets."""
        return where_it_falls_to(kernel, float(np.exp(-2)))

    def between(self, first: Ints, second: Ints, progress: Progress | None = None) -> Floats:
        return self.circle.points.between(first, second)

    def profiles(self, positions: Ints) -> Profiles:
        rows = self.circle.points.neighbourhoods[positions]
        columns = np.unique(rows.indices)
        unit = "weight among the item's nearest"
        return Profiles(rows[:, columns].toarray(), columns, unit, 2, squared=True)

    def kernel_inputs(self, result: Distances) -> Floats:
        return self.circle.inputs[np.isin(self.circle.graph.owners, result.positions)]

    def shares_of(self, position: int, beside: Ints) -> pd.Series[float]:
        shares = self._g[[position]]
        return pd.Series(shares.data, [self.table.items[i] for i in shares.indices])

    def state(self) -> dict[str, Any]:
        assert self.run is not None
        if self.run.steps or self.run.fixed_points:
            return {}
        arrays = {name: getattr(self.circle.graph, name) for name in ARRAYS}
        arrays |= {"inputs": self.circle.inputs, "history": np.array(self.run.history)}
        return arrays | ({} if self._chance is None else {"chance": self._chance.bands})

    def _restore(self, state: Mapping[str, Any], sharpness: float) -> None:
        if missing := {*ARRAYS, "inputs", "history"} - set(state):
            raise ValueError(f"The arrays {sorted(missing)} are missing.")
        graph = stored_graph(state, len(self.table.items))
        inputs, history = (np.asarray(state[name], float) for name in ("inputs", "history"))
        if (
            inputs.shape != graph.scores.shape
            or not (inputs >= 0).all()
            or history.ndim != 1
            or not history.size
        ):
            raise ValueError("The last iteration does not fit the graph.")
        self.circle = BalancedCircle(graph, self.kernel, sharpness)
        self.circle.place(inputs)
        self.run = record(self.circle, self.settings, history.tolist(), [history.tolist()])
        if "chance" in state:
            self._chance = stored_levels(self.table, state["chance"], views=2)

    def _start(self, owners: Ints, others: Ints, random: np.random.Generator) -> Floats:
        start = self.settings.start
        if not isinstance(start, str):
            return first_distances(start, self.table.items, random, float)[owners, others]
        if start == "equal":
            return np.ones(len(others))
        drawn = random.random(len(self.table.items))
        return np.asarray(2 * ((drawn[owners] + drawn[others]) % 1))

    @cached_property
    def _g(self) -> Sparse:
        """Each item keeps half of its weight, as it does between rows."""
        given = self.circle.shares() / 2
        return sparse.csr_array(given + sparse.diags_array(1 - given.sum(axis=1)))

    @cached_property
    def _basket_sizes(self) -> Floats:
        return Counts(self.table).basket_sizes

    def _result(self, positions: Ints, progress: Progress | None) -> Distances:
        assert self.run is not None
        self.settings.require_room(2 * len(positions) ** 2)

        def draw(kept: Points | Sparse) -> Floats:
            if isinstance(kept, Points):
                return kept.between(positions, positions)
            start = kept[positions][
                :, positions
            ].toarray()  # It has only the links; the rest are at its mean.
            return np.where((start == 0) & ~np.eye(len(start), dtype=bool), 1, start)

        values, g = draw(self.circle.points), self._g[positions][:, positions].toarray()
        return self._labelled(
            positions, values, self.run.drawn(draw, values, g, self._basket_sizes[positions])
        )

    def _ruler(self, second: Ints) -> Callable[[Ints], Floats]:
        return self.circle.points.ruler_to(second)

    def _likeness(self, positions: Ints, found: Nearest, around: Floats | None) -> tuple[Floats, Floats]:
        """Distances are on each item's own scale, so chance is judged on the plain scores behind them."""
        graph = self.circle.graph
        links = graph.links(positions[:, None], found.positions)
        likeness = np.zeros((*links.shape, 2))
        likeness[links >= 0] = graph.evidence[links[links >= 0]]
        return likeness, np.maximum(1 - found.distances**2 / 2, 0)

    def _best_in(self, table: Table, positions: Ints, progress: Progress | None) -> Floats:
        likeness = Likeness(table, Contexts(table, subtask(progress, 0, 3)).profiles(subtask(progress, 1, 3)))
        found = likeness.candidates(positions, subtask(progress, 2, 3))
        evidence = likeness.evidence(np.repeat(positions, np.diff(found.starts)), found.others, found.scores)
        return np.hstack([largest_in_runs(found.starts, view.copy(), 1) for view in evidence.T])

    def _smooth_space(self) -> SmoothSpace:
        return CosineSpace(self.circle.shares())


def companions(table: Table, progress: Progress | None = None) -> Ints:
    """The items that stand out most in each item's rows, with −1 where there are too few."""
    if model := _IN_USE.get(table):
        return model.circle.graph.companions
    return companions_in(Contexts(table, subtask(progress, 0, 2)).profiles(subtask(progress, 1, 2)))
