"""The project as a page sees it. What a page computes through it is also written into its script."""

import inspect
from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from icdcore.analysis.clustering import trees
from icdcore.analysis.pairs.comparison import Comparison
from icdcore.common.errors import InputError
from icdcore.common.progress import Progress
from icdcore.export.script import Script
from icdcore.measures import MEASURES, require_comparable
from icdcore.measures.matrix import Distances
from icdcore.measures.model import Model
from icdcore.project import Parameters, Project, View, costs
from icdcore.project.query import SOURCE_KEYS
from icdcore.project.view import telling_groups
from pages.server import cache
from pages.state.items import Item
from pages.state.screen import screen
from pages.state.settings import Choice
from pages.state.sources import Data
from pages.state.store import store
from pages.state.wording import Wording, wording_for

TITLES = {name: measure.title for name, measure in MEASURES.items()}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Workspace(Project):
    data: Data
    script: Script

    def change(self, **choices: Any) -> None:
        """From a callback: other `filters`, `view`, `measures` or `settings`, from the next run on."""
        before, after = self.to_query(), replace(self, **choices).to_query()
        for key in (before.keys() | after.keys()) - set(SOURCE_KEYS):
            if before.get(key) != after.get(key):
                store().put(key, after.get(key))

    def look_at(self, items: Collection[str]) -> None:
        """From a callback: make these items the view. The address holds only as many as are drawn."""
        table, view = self.table, View(self.view.top)
        by_position = dict(zip(table.positions(items).tolist(), items, strict=True))
        drawn = table.most_frequent(np.array(list(by_position), int), view.size)
        if len(drawn) < len(by_position):
            store().remarks.append(
                f"The {len(drawn):,} most frequent of those {len(by_position):,} items are selected. "
                "To select more, first raise “Most items drawn” in the sidebar."
            )
        self.change(view=replace(view, selection=tuple(by_position[position] for position in drawn)))

    def compute[Value](
        self, name: str, function: Callable[..., Value], /, *given: Any, **named: Any
    ) -> Value:
        """`function(*given, **named)`: cached, with a progress bar, and set to `name` in the script.

        An argument is a literal, a small dataclass, the table, a model, a result, something computed this
        way, or an attribute of one of those. `needs=` is the bytes that it takes.
        """
        found: Value = self._step(name, None, function, given, named)
        return found

    def on_request[Value](
        self, label: str, name: str, function: Callable[..., Value], /, *given: Any, **named: Any
    ) -> Value | None:
        """As `compute`, behind a button. Once done, it stays for as long as its arguments do."""
        found: Value | None = self._step(name, label, function, given, named)
        return found

    def derive[Value](
        self, what: Hashable, results: list[Distances], compute: Callable[[Progress], Value]
    ) -> Value:
        """Cached, but in no script: for what only serves drawing. `what` is all else that it depends on."""
        return cache.cached((what, self.key(*results)), compute)

    def key(self, *known: object) -> Hashable:
        """Everything that these results, models or computed values depend on: a chart's `key`."""
        return self.script.express(known).key

    def model(self, measure: str | None = None, parameters: Parameters | None = None) -> Model:
        model = super().model(measure, parameters)
        self._know(model, "model", model.measure, parameters, self.model_key(model.measure, parameters))
        return model

    def result(self, measure: str | None = None, parameters: Parameters | None = None) -> Distances:
        result = super().result(measure, parameters)
        self._know(result, "result", result.measure, parameters, self.result_key(result.measure, parameters))
        return result

    def tree(self, result: Distances, linkage: str = "average", optimal: bool = True) -> trees.Tree:
        return self.compute("tree", trees.tree, result, linkage, optimal_order=optimal)

    def comparison(self) -> Comparison:
        return self.compute("comparison", Comparison, self.table, self.results())

    def item(self) -> Item:
        """The item in focus, which follows the visitor from page to page. It need not be in view."""
        return Item("item", self.table, self.focus)

    def measure(self, key: str, among: Collection[str] | None = None, default: str | None = None) -> Choice:
        """A choice of one of the sidebar's measures: by default the leading one."""
        names, default = self.measures if among is None else among, default or self.leading
        return Choice(
            key, {name: TITLES[name] for name in names}, default if default in names else [*names][-1]
        )

    @property
    def context_measures(self) -> list[str]:
        return [name for name in self.measures if MEASURES[name].family == "context"]

    @cached_property
    def groups(self) -> list[str | None] | None:
        return telling_groups(self.table, self.positions)

    @property
    def words(self) -> Wording:
        return wording_for(self.data)

    @property
    def menu_width(self) -> int:
        """For a box that shows an item."""
        return 300 if max(map(len, self.table.items[:1000])) <= 26 else 420

    @property
    def basis(self) -> Hashable:
        """What every number depends on, whatever the view."""
        return self.data.key, repr((self.filters, self.measures, self.settings))

    def _know(
        self, value: object, method: str, measure: str, given: Parameters | None, key: Hashable
    ) -> None:
        script = self.script
        arguments = [measure] if given is None or given == self.parameters(measure) else [measure, given]
        script.know(value, f"project.{method}({', '.join(script.express(a).text for a in arguments)})", key)

    def _step(
        self, name: str, label: str | None, function: Callable[..., Any], given: Any, named: Any
    ) -> Any:
        needs, script = named.pop("needs", 0) or costs.analysing(self.table, given), self.script
        call = script.call(function, *given, **named)

        def run(progress: Progress) -> Any:
            reports = "progress" in inspect.signature(function).parameters
            return function(*given, **named, **({"progress": progress} if reports else {}))

        if label is None:
            value = cache.cached(call.key, run, hold=name, needs=needs)
        elif (value := cache.on_request(name, label, call.key, run, needs)) is None:
            return None
        script.assign(name, call, value)
        return value


def loaded() -> Workspace | None:
    """What this run works on, unless the chosen data is not here yet."""
    workspace: Workspace | None = screen().workspace
    return workspace


class NoData(InputError):
    """The chosen data is not here yet."""


def current() -> Workspace:
    """A workspace in which there is something to compare. Otherwise the page ends, and says why."""
    if (workspace := loaded()) is None:
        raise NoData
    require_comparable(workspace.table)
    if not workspace.measures:
        raise InputError("No measure is chosen. Choose one or more in the sidebar.")
    return workspace
