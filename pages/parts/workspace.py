"""What a page works on: the table, the chosen measures, and their results, each computed once."""

from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import streamlit as st

from icdcore.analysis.clustering import trees
from icdcore.analysis.pairs.comparison import Comparison
from icdcore.common.errors import InputError
from icdcore.common.progress import Progress
from icdcore.measures import DEFAULT_MEASURES, MEASURES, RECOMMENDED, distances, require_comparable
from icdcore.measures.matrix import Distances
from icdcore.project.filters import Filters
from icdcore.table import Table
from pages.parts.cache import cached
from pages.parts.parameters import parameters_of
from pages.parts.settings import Choice, Several
from pages.parts.sources import Source
from pages.parts.views import missing_data

Value = TypeVar("Value")
TITLES = {name: measure.title for name, measure in MEASURES.items()}
CHOSEN = Several("measures", TITLES, DEFAULT_MEASURES)


class NoData(InputError):
    """The chosen data is not here yet, and the page has already said how to get it."""


@dataclass(frozen=True)
class Workspace:
    source: Source
    filters: Filters
    all_items: Table  # Before items were chosen from it.
    table: Table

    @property
    def measures(self) -> list[str]:
        require_comparable(self.table)
        if not CHOSEN.value:
            raise InputError("No measure is chosen. Choose one or more in the sidebar.")
        return CHOSEN.value

    @property
    def context_measures(self) -> list[str]:
        return [name for name in self.measures if MEASURES[name].family == "context"]

    def preset(self, measure: str) -> Mapping[str, Any]:
        return self.source.sample.preset.get(measure, {}) if self.source.sample else {}

    def parameters(self, measure: str) -> dict[str, Any]:
        return parameters_of(measure, self.table, self.preset(measure))

    def result(self, measure: str, parameters: Mapping[str, Any] | None = None, hold: str = "") -> Distances:
        """With the sidebar's parameters, unless others are given."""
        if parameters is None:
            parameters, hold = self.parameters(measure), f"result-{measure}"

        def compute(progress: Progress) -> Distances:
            return distances(self.table, measure, progress=progress, **parameters)

        return cached(self._key(measure, parameters), compute, TITLES[measure], hold)

    def results(self) -> list[Distances]:
        return [self.result(measure) for measure in self.measures]

    def row_results(self) -> list[Distances]:
        """Those that also give a distance between rows."""
        results = [self.result(name) for name in self.measures if MEASURES[name].family != "names"]
        if not results:
            raise InputError("Edit distance compares names, not rows. Add another measure in the sidebar.")
        return results

    def key(self, *results: Distances) -> Hashable:
        return tuple(self._key(result.measure, result.parameters) for result in results)

    def derive(
        self, what: Hashable, results: list[Distances], compute: Callable[[Progress], Value], hold: str = ""
    ) -> Value:
        """Something computed from `results`. `what` names it, with every other thing that it depends on."""
        return cached((what, self.key(*results)), compute, hold=hold)

    def tree(self, result: Distances, linkage: str = "average", optimal: bool = True) -> trees.Tree:
        def compute(progress: Progress) -> trees.Tree:
            return trees.tree(result, linkage, optimal_order=optimal, progress=progress)

        return self.derive(("tree", linkage, optimal), [result], compute)

    def comparison(self) -> Comparison:
        results = self.results()
        return self.derive("comparison", results, lambda p: Comparison(self.table, results, p), "comparison")

    @cached_property
    def by_frequency(self) -> Collection[str]:
        return dict.fromkeys(self.table.by_frequency).keys()

    @property
    def menu_width(self) -> int:
        """For a menu of items."""
        return 300 if max(map(len, self.table.items)) <= 26 else 420

    @cached_property
    def groups(self) -> list[str | None] | None:
        main = self.table.groups.main(self.table.items) if self.table.groups else []
        return main if any(main) else None

    def item(self) -> Choice:
        """The item in focus, which follows the visitor from page to page."""
        require_comparable(self.table)
        return Choice("item", self.by_frequency, self.source.sample.focus if self.source.sample else None)

    def measure(self, key: str, among: Collection[str] | None = None, default: str = RECOMMENDED) -> Choice:
        """A choice of one of the sidebar's measures."""
        names = self.measures if among is None else among
        return Choice(
            key, {name: TITLES[name] for name in names}, default if default in names else list(names)[-1]
        )

    def smoothing(self) -> Choice:
        """The context measure that smooths rows, for the Rows page."""
        if not self.context_measures:
            raise InputError("This needs a context measure. Add ICD in the sidebar.")
        return self.measure("smooth", self.context_measures, "icd")

    def _key(self, measure: str, parameters: Mapping[str, Any]) -> Hashable:
        return self.table.digest, measure, repr(sorted(parameters.items()))


def loaded() -> Workspace | None:
    """What the sidebar set up in this run."""
    return st.session_state.get("workspace")


def current() -> Workspace:
    """Without data, it shows how to get some and ends the page."""
    workspace = loaded()
    if workspace is None:
        missing_data.show()
        raise NoData
    return workspace
