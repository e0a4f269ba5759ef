"""Several measures side by side, pair by pair."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd

from icdcore.analysis.pairs.association import (
    INSTEAD,
    NEITHER,
    TOGETHER,
    Lift,
    close_pairs,
    lift,
    noisy_below,
)
from icdcore.common.arrays import Flags, Floats, Ints
from icdcore.common.errors import InputError, require_choice, require_whole
from icdcore.common.progress import Progress, report, subtask
from icdcore.common.ranks import mean_ranks, pearson
from icdcore.measures import MEASURES
from icdcore.measures.counts import shared_rows, without_context
from icdcore.measures.matrix import Distances, pair_positions, upper_triangle
from icdcore.table import Table

VIEWS = ("similar", "distant", "disagree", "substitutes", "together")
# Context measures, best at finding substitutes first. Any others follow them.
_JUDGES = ("balanced-icd", "ppmi", "probe", "icd")


class Comparison:
    """The results of one or more measures on `table`.

    `judge` is the context measure that decides which pairs are close, or None if there is none.
    `rare_below` is the count under which an item's distances are mostly noise.
    """

    def __init__(self, table: Table, results: Iterable[Distances], progress: Progress | None = None) -> None:
        results = [results] if isinstance(results, Distances) else list(results)
        self.results = {result.measure: result for result in results}
        if not results or len(self.results) < len(results):
            raise InputError("Give at least one result, and only one for each measure.")
        for result in results:
            result.require_from(table.items)
        self.items, self.counts, self.row_count = table.items, table.counts, table.row_count
        self.shared = shared_rows(table, subtask(progress, 0, len(results) + 1))
        self._has_context = ~without_context(self.shared)
        self.rare_below = noisy_below(self.shared)
        context = [name for name, entry in MEASURES.items() if entry.family == "context"]
        self.judge = next((name for name in (*_JUDGES, *context) if name in self.results), None)
        self._close = np.zeros(self.shared.shape, np.bool_)
        if self.judge:
            self._close = close_pairs(self.results[self.judge].values, self._has_context)
        self.ranks: dict[str, Floats] = {}
        for name, result in self.results.items():
            report(progress, (len(self.ranks) + 1) / (len(results) + 1), "Ranking the pairs")
            self.ranks[name] = mean_ranks(result.condensed())

    @property
    def pair_count(self) -> int:
        return len(self.items) * (len(self.items) - 1) // 2

    @property
    def leading(self) -> Distances:
        """The judge's result, or else the first."""
        return self.results[self.judge or next(iter(self.results))]

    @cached_property
    def rare(self) -> frozenset[str]:
        """The items in fewer than `rare_below` rows."""
        return frozenset(self.items[i] for i in np.flatnonzero(self.counts < self.rare_below))

    def offers(self, view: str) -> bool:
        """Whether these measures are enough for one of the `VIEWS`."""
        return {"disagree": len(self.results) > 1, "substitutes": self.judge is not None}.get(view, True)

    def pairs(
        self,
        view: str = "similar",
        by: str | None = None,
        *,
        search: str = "",
        rare_below: int | None = None,
        limit: int | None = None,
    ) -> pd.DataFrame:
        """A row a pair: shared rows, lift, verdict, and each measure's distance and rank (1 is closest).

        `by` is the measure that orders "similar" and "distant". Pairs come last if an item is in fewer than
        `rare_below` rows or has no context. `search` holds parts of names, split at a comma for two items.
        """
        return self.describe(self.order(view, by, search=search, rare_below=rare_below, limit=limit))

    def order(
        self,
        view: str = "similar",
        by: str | None = None,
        *,
        search: str = "",
        rare_below: int | None = None,
        limit: int | None = None,
    ) -> Ints:
        """The condensed positions of what `pairs` lists."""
        require_choice("view", view, VIEWS)
        by = by or self.leading.measure
        require_choice("by", by, self.results)
        trusted = self._has_context & (self.counts >= (self.rare_below if rare_below is None else rare_below))
        keys = self._keys(view, by) + 4 * self.pair_count * ~upper_triangle(trusted[:, None] & trusted)
        if search.strip():
            keys[~self._matches(search)] = np.inf
        wanted = np.isfinite(keys)
        if limit is not None:
            require_whole("limit", limit, 1)
            if limit < len(keys):
                wanted &= keys <= np.partition(keys, limit - 1)[limit - 1]
        chosen = np.flatnonzero(wanted)
        return chosen[np.argsort(keys[chosen], kind="stable")][:limit]

    def describe(self, pairs: Ints) -> pd.DataFrame:
        first, second = pair_positions(pairs, len(self.items))
        frame = self._frame(first, second)
        for name, result in self.results.items():
            frame[name] = result.values[first, second]
            frame[f"{name} rank"] = self.ranks[name][pairs]
        return frame

    def in_pieces(self, pairs: Ints) -> Iterator[pd.DataFrame]:
        """`describe`, a piece at a time, for writing out millions of pairs."""
        for start in range(0, max(len(pairs), 1), 2**18):
            yield self.describe(pairs[start : start + 2**18])

    def partners(self, item: str, verdict: str | None = None) -> pd.DataFrame:
        """What `item` is bought "instead" of, closest first, or "together" with, surest first.

        Without a verdict it lists every other item, closest first.
        """
        if verdict is not None:
            require_choice("verdict", verdict, (INSTEAD, TOGETHER))
        result = self.leading
        own = result.position(item)
        others = result.nearest(own)
        measured = self._lift(own, others)
        chosen = np.flatnonzero((measured.verdict == verdict) | (verdict is None))
        if verdict == TOGETHER:
            chosen = chosen[np.argsort(-measured.low[chosen], kind="stable")]
        frame = self._frame(np.full(len(chosen), own), others[chosen]).drop(columns="item A")
        return frame.rename(columns={"item B": "item"}).assign(distance=result.values[own, others[chosen]])

    def agreement(self, method: str = "spearman", *, slide_form: bool = False) -> pd.DataFrame:
        """The correlation of every two measures over the distinct pairs.

        The slide's form takes whole matrices, diagonals included, with Jaccard, cosine and correlation as
        similarities. The diagonal inflates it.
        """
        require_choice("method", method, ("pearson", "spearman"))
        vectors: dict[str, Floats] = {}
        for name, result in self.results.items():
            if slide_form:
                similarity = name in MEASURES and MEASURES[name].from_similarity
                cells = (1 - result.values if similarity else result.values).ravel()
                vectors[name] = mean_ranks(cells) if method == "spearman" else cells
            else:
                vectors[name] = self.ranks[name] if method == "spearman" else result.condensed()
        frame = pd.DataFrame(np.eye(len(vectors)), index=list(vectors), columns=list(vectors))
        for first, second in combinations(vectors, 2):
            frame.loc[first, second] = frame.loc[second, first] = pearson(vectors[first], vectors[second])
        return frame

    def sample(self, count: int = 3000) -> pd.DataFrame:
        """Pairs for a scatter plot: each measure's closest, and a seeded draw from the rest."""
        drawn = np.random.default_rng(0).choice(self.pair_count, min(count, self.pair_count), replace=False)
        closest = [self.order("similar", name, limit=count // 30 + 1) for name in self.results]
        return self.describe(np.unique(np.concatenate([drawn, *closest])))

    def _lift(self, first: Ints | int, second: Ints) -> Lift:
        """Any pair can be bought together. The other verdicts say nothing of a pair that is not close."""
        measured = lift(self.shared[first, second], self.counts[first], self.counts[second], self.row_count)
        judged = self._close[first, second] | (measured.verdict == TOGETHER)
        return measured._replace(verdict=np.where(judged, measured.verdict, ""))

    def _frame(self, first: Ints, second: Ints) -> pd.DataFrame:
        measured = self._lift(first, second)
        names = pd.array(self.items, dtype="str")
        return pd.DataFrame(
            {
                "item A": names.take(first),
                "item B": names.take(second),
                "shared rows": self.shared[first, second],
                "lift": measured.value,
                "lift low": measured.low,
                "lift high": measured.high,
                "verdict": measured.verdict,
            }
        )

    def _keys(self, view: str, by: str) -> Floats:
        """What each pair sorts by, within ± 2 × the number of pairs; infinite if the view leaves it out."""
        if view == "disagree":
            ranks = list(self.ranks.values())
            return np.asarray(np.minimum.reduce(ranks) - np.maximum.reduce(ranks))
        if view == "together":
            return self._surest_together()
        if view != "substitutes":
            return self.ranks[by] if view == "similar" else -self.ranks[by]
        if self.judge is None:
            raise InputError("Likely substitutes need a context measure, such as Balanced ICD or probe.")
        close = np.flatnonzero(upper_triangle(self._close))
        frame = self._frame(*pair_positions(close, len(self.items)))
        unsure = (frame["verdict"] != INSTEAD).to_numpy()
        keys = np.full(self.pair_count, np.inf)
        likely = (frame["lift"] < 1) & (frame["verdict"] != NEITHER)
        keys[close] = np.where(likely, self.ranks[self.judge][close] + unsure * self.pair_count, np.inf)
        return keys

    def _surest_together(self) -> Floats:
        """Keys from 0 to 1, by the lower end of lift's interval."""
        keys = []
        for own in range(len(self.items)):
            measured = self._lift(own, np.arange(own + 1, len(self.items)))
            keys.append(np.where(measured.verdict == TOGETHER, 1 / np.maximum(measured.low, 1), np.inf))
        return np.concatenate(keys)

    def _matches(self, search: str) -> Flags:
        def holding(part: str) -> Flags:
            return np.array([part.strip().casefold() in name.casefold() for name in self.items])

        # A comma may be part of one name.
        parts = (search, "") if holding(search).any() else search.partition(",")[::2]
        found = holding(parts[0])[:, None] & holding(parts[1])
        return np.asarray(upper_triangle(found | found.T))
