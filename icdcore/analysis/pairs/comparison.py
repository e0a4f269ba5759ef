"""Several measures side by side, pair by pair."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd

from icdcore.analysis.pairs.meetings import INSTEAD, TOGETHER, Evidence, meetings_of
from icdcore.analysis.pairs.rarity import noisy_below, with_context
from icdcore.analysis.pairs.substitutes import CANDIDATES, Substitutes, substitutes
from icdcore.common.arrays import Flags, Floats, Ints
from icdcore.common.display import PREVIEW_LINES, Displayed
from icdcore.common.errors import InputError, pluralise, require_choice, require_whole
from icdcore.common.progress import Progress, at_the_start, report, subtask
from icdcore.common.ranks import mean_ranks, pearson
from icdcore.common.triangles import pair_positions, upper_triangle
from icdcore.compiled.meetings import FEWEST
from icdcore.measures import MEASURES
from icdcore.measures.counts import shared_rows
from icdcore.measures.matrix import Distances
from icdcore.table import Table

VIEWS = ("similar", "distant", "disagree", "substitutes", "together")
# Context measures, best at finding substitutes first. Any others follow them.
_JUDGES = ("balanced-icd", "ppmi", "probe", "icd")
_FIRST = {
    "similar": "The closest pair is {pair}.",
    "distant": "The most distant pair is {pair}.",
    "disagree": "The measures disagree most on {pair}.",
    "substitutes": "{pairs} of likely substitutes, led by {pair}.",
    "together": "{pairs} with more shared rows than chance gives, led by {pair}.",
}
_NONE = {
    "substitutes": "No likely substitutes: no two items here are clearly more alike than by chance.",
    "together": "No two items here go together more often than chance would have them.",
}
_ONLY_CHANCE = (
    "No pair meets more or less often than chance would have it, so this may show only frequency and luck."
)


class Comparison(Displayed):
    """The results of one or more measures, for all of `table`'s items or for the same few of them.

    `judge` is the context measure that decides which pairs are substitutes, or None if there is none.
    `rare_below` is the count under which an item's distances are mostly noise.
    """

    def __init__(self, table: Table, results: Iterable[Distances], progress: Progress | None = None) -> None:
        results = [results] if isinstance(results, Distances) else list(results)
        self.results = {result.measure: result for result in results}
        if not results or len(self.results) < len(results):
            raise InputError("Give at least one result, and only one for each measure.")
        self.items = results[0].items
        for result in results:
            result.require_from(table.items)
            if result.items != self.items:
                raise InputError(f"The {result.measure} result holds other items. Choose the same for each.")
        fitted = {r.measure: r.fitted for r in results if r.fitted is not None}
        context = [name for name, entry in MEASURES.items() if entry.family == "context"]
        self.judge = next((name for name in (*_JUDGES, *context) if name in fitted), None)
        self.table = table = fitted[self.judge].table if self.judge else table
        self.positions = table.positions(self.items)
        self.counts, self.row_count = table.counts[self.positions], table.row_count
        self.meetings = meetings_of(table, at_the_start(progress))
        self.shared = shared_rows(table.take_items(self.positions), subtask(progress, 0, len(results) + 1))
        self._has_context = with_context(table)[self.positions]
        self.rare_below = noisy_below(self.shared)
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
        """A row a pair: how the two meet, and each measure's distance and rank (1 is closest).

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
        return np.asarray(chosen[np.argsort(keys[chosen], kind="stable")][:limit])

    def describe(self, pairs: Ints) -> pd.DataFrame:
        first, second = pair_positions(pairs, len(self.items))
        frame = self._frame(self.positions[first], self.positions[second])
        # Flour avoids Coke too, but is not bought instead of it.
        speaks = (frame["verdict"] == TOGETHER).to_numpy() | self._alike(pairs, first, second)
        frame["verdict"] = frame["verdict"].where(speaks, "")
        for name, result in self.results.items():
            frame[name] = result.values[first, second]
            frame[f"{name} rank"] = self.ranks[name][pairs]
        return frame

    def in_pieces(self, pairs: Ints) -> Iterator[pd.DataFrame]:
        """`describe`, a piece at a time, for writing out millions of pairs."""
        for start in range(0, max(len(pairs), 1), 2**18):
            yield self.describe(pairs[start : start + 2**18])

    def partners(self, item: str, verdict: str | None = None) -> pd.DataFrame:
        """In the whole table, what stands in for `item` ("instead"), or goes "together" with it.

        Without a verdict it lists every other item of the results, closest first.
        """
        result, own = self.leading, np.array([self.table.position(item)])
        if verdict is None:
            places = result.nearest(result.position(item))
            others, away = self.positions[places], result.values[result.position(item), places]
        else:
            require_choice("verdict", verdict, (INSTEAD, TOGETHER))
            others = own[:0]
            if verdict == TOGETHER:
                others = self.meetings.partners(own[0]).index.to_numpy()
            elif self.judge:
                others = substitutes(result, [item], CANDIDATES).pairs[1]
            places = self._places(np.append(own, others))
            away = np.where(
                np.minimum(places[0], places[1:]) < 0, np.nan, result.values[places[0], places[1:]]
            )
        frame = self._frame(np.repeat(own, len(others)), others).drop(columns="item A")
        return frame.rename(columns={"item B": "item"}).assign(distance=away)

    def sentence(self, view: str = "similar", by: str | None = None) -> str:
        """What one of the `VIEWS` comes to. It says so where chance explains it all."""
        listed = self.order(view, by, limit=None if view in ("substitutes", "together") else 1)
        if not len(listed):
            return _NONE.get(view, "It takes two items to make a pair.")
        if view != "substitutes" and not self.meetings.finds_anything:
            return _ONLY_CHANCE
        first, second = self.describe(listed[:1]).iloc[0][["item A", "item B"]]
        return _FIRST[view].format(pair=f"{first} and {second}", pairs=pluralise(len(listed), "pair"))

    def agreement_sentence(self, method: str = "spearman") -> str:
        cells = self.agreement(method).to_numpy()
        scored = [(cells[a, b], a, b) for a, b in combinations(range(len(cells)), 2) if cells[a, b] <= 1]
        if not scored:
            return "It takes two measures whose distances vary to compare them."
        titles = [MEASURES[name].title if name in MEASURES else name for name in self.results]
        least, most = (f"{titles[a]} and {titles[b]}" for _, a, b in (min(scored), max(scored)))
        words = f"The distances of {most} have a correlation of {max(scored)[0]:.2f}."
        if len(scored) > 1:
            words += f" No two agree more, and {least} agree least ({min(scored)[0]:.2f})."
        return words if self.meetings.finds_anything else f"{words} {_ONLY_CHANCE}"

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

    def _headline(self) -> str:
        return f"{', '.join(self.results)} on {pluralise(self.pair_count, 'pair')}"

    def _preview(self) -> pd.DataFrame:
        return self.pairs(limit=PREVIEW_LINES)

    @cached_property
    def _substitutes(self) -> Flags:
        """The pairs in which either item is the other's substitute."""
        found = np.zeros(self.shared.shape, np.bool_)
        first, second = map(self._places, self._candidates.pairs)
        found[first[second >= 0], second[second >= 0]] = True
        return np.asarray(upper_triangle(found | found.T))

    def _alike(self, pairs: Ints, first: Ints, second: Ints) -> Flags:
        """The substitutes, and the items that are each other's nearest."""
        if self.judge is None:
            return np.zeros(len(pairs), np.bool_)
        nearest = self._candidates.near.positions[:, 0]
        mutual = (nearest[first] == self.positions[second]) & (nearest[second] == self.positions[first])
        return np.asarray(mutual | self._substitutes[pairs])

    @cached_property
    def _candidates(self) -> Substitutes:
        return substitutes(self.leading, self.items, CANDIDATES)

    def _places(self, positions: Ints) -> Ints:
        """Where items of the table are in the results, or −1."""
        return pd.Index(self.positions).get_indexer(pd.Index(positions))

    def _frame(self, first: Ints, second: Ints) -> pd.DataFrame:
        """For positions in the table."""
        names = {"item A": self.meetings.names.take(first), "item B": self.meetings.names.take(second)}
        return pd.DataFrame(names).join(self.meetings.describe(first, second))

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
        keys, listed = np.full(self.pair_count, np.inf), np.flatnonzero(self._substitutes)
        keys[listed] = self.ranks[self.judge][listed] + self.pair_count * ~self._evidence(listed).says(
            INSTEAD
        )
        return keys

    def _surest_together(self) -> Floats:
        """Keys from 0 to 1, by a cautious bound of how many times more often than expected the two meet."""
        keys, met = np.full(self.pair_count, np.inf), np.flatnonzero(upper_triangle(self.shared >= FEWEST))
        for pairs in np.array_split(met, 1 + len(met) // 2**20):
            found = self._evidence(pairs)
            keys[pairs] = np.where(found.says(TOGETHER), 1 / (1 + found.least_ratio), np.inf)
        return keys

    def _evidence(self, pairs: Ints) -> Evidence:
        first, second = pair_positions(pairs, len(self.items))
        return self.meetings.evidence(self.positions[first], self.positions[second])

    def _matches(self, search: str) -> Flags:
        def holding(part: str) -> Flags:
            return np.array([part.strip().casefold() in name.casefold() for name in self.items])

        # A comma may be part of one name.
        parts = (search, "") if holding(search).any() else search.partition(",")[::2]
        found = holding(parts[0])[:, None] & holding(parts[1])
        return np.asarray(upper_triangle(found | found.T))
