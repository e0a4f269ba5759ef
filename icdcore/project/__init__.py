"""All of a user's choices, apart from any interface."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

import icdcore
from icdcore.common.arrays import Ints
from icdcore.common.display import Displayed
from icdcore.common.errors import InputError, pluralise, require_choice, require_type
from icdcore.common.limits import MAX_DENSE_CONTEXT
from icdcore.measures import DEFAULT_MEASURES, MEASURES, RECOMMENDED
from icdcore.measures.matrix import Distances
from icdcore.measures.model import Model
from icdcore.project import costs, query, saved
from icdcore.project.filters import Filters, still_in
from icdcore.project.memory import Cache, Memory
from icdcore.project.query import Query, Settings
from icdcore.project.source import Source
from icdcore.project.view import View, groups_at
from icdcore.table import Table

__all__ = ["Cache", "Filters", "Memory", "Project", "Source", "View"]
Parameters = Mapping[str, Any]
_NEARLY_ALL = 0.9


@dataclass(frozen=True, eq=False, repr=False)
class Project(Displayed):
    """A table, and every choice made about it. Nothing is computed until it is asked for, and only once."""

    original: Table  # As read, with any products file joined.
    _: KW_ONLY
    source: Source = field(default_factory=Source)
    filters: Filters = field(default_factory=Filters)
    view: View = field(default_factory=View)
    measures: Sequence[str] = DEFAULT_MEASURES
    settings: Settings = field(default_factory=dict)  # Each measure's parameters.
    pages: Query = field(default_factory=dict)  # The dashboard's own choices, as in a link.
    fitted: Sequence[Model] = ()  # Each is used while its table and parameters are the project's.
    cache: Cache = field(default_factory=Memory)

    def __post_init__(self) -> None:
        require_type("table", self.original, Table, "Make a Table with icdcore.read.")
        for measure in (*self.measures, *self.settings):
            require_choice("measure", measure, MEASURES)

    def with_choices(self, **choices: Any) -> Project:
        """A project with other `filters`, `view`, `measures` or `settings`. It shares what was computed."""
        return replace(self, **choices)

    @cached_property
    def shaped(self) -> Table:
        """After merges and the filters on rows, before those on items."""
        shaping = replace(self.filters, top=None, min_count=None, always=(), without=())
        if shaping == Filters():
            return self.original
        key = "shaped", self.original.digest, *self.original.notes, repr(shaping)
        return self.cache(
            key, lambda _: shaping.shape(self.original), "Filtering", costs.filtering(self.original)
        )

    @cached_property
    def table(self) -> Table:
        """The table that is measured: the context of every distance."""
        filters = self.filters
        if not (filters.top or filters.min_count or filters.without):
            return self.shaped
        key = "table", self.original.digest, *self.original.notes, repr(filters)
        return self.cache(
            key,
            lambda _: filters.choose_items(self.shaped, self.original),
            "Filtering",
            costs.filtering(self.original),
        )

    @property
    def leading(self) -> str:
        """The best of the chosen measures, for where only one is shown."""
        if RECOMMENDED in self.measures or not self.measures:
            return RECOMMENDED
        return max(reversed(self.measures), key=lambda name: MEASURES[name].family == "context")

    def parameters(self, measure: str) -> dict[str, Any]:
        """The settings as `icdcore.fit` takes them. Probes may be chosen by their `groups`."""
        given = dict(self.settings.get(measure, {}))
        probes = set(still_in(self.table, self.original, given.pop("probes", ())))
        if (groups := given.pop("groups", ())) and self.table.groups:
            by_group = self.table.groups.members(self.table.items)
            probes.update(item for group in groups for item in by_group.get(group, ()))
        return given | ({"probes": sorted(probes)} if probes else {})

    def model(self, measure: str | None = None, parameters: Parameters | None = None) -> Model:
        """Fitted on the whole table: by default the leading measure, with the project's settings."""
        measure = measure or self.leading
        require_choice("measure", measure, MEASURES)
        given = self.parameters(measure) if parameters is None else dict(parameters)
        key = self.model_key(measure, given)
        for model in self.fitted:
            if _model_key(model.table, model.measure, model.parameters) == key:
                return model
        title, needs = MEASURES[measure].title, costs.fitting(self.table, measure)
        return self.cache(key, lambda p: icdcore.fit(self.table, measure, progress=p, **given), title, needs)

    def result(self, measure: str | None = None, parameters: Parameters | None = None) -> Distances:
        """The distances among the items in view, with the whole table as their context."""
        measure, items = measure or self.leading, self.items
        if len(items) < 2 <= len(self.table.items):
            raise InputError(f"The view holds {pluralise(len(items), 'item')}, and needs 2. Choose another.")
        model = self.model(measure, parameters)
        key, needs = self.result_key(measure, parameters), costs.viewing(self.table, len(items))
        return self.cache(key, lambda p: model.distances(items, progress=p), MEASURES[measure].title, needs)

    def results(self) -> list[Distances]:
        return [self.result(measure) for measure in self.measures]

    def model_key(self, measure: str, parameters: Parameters | None = None) -> Hashable:
        """Everything that the model depends on."""
        return _model_key(self.table, measure, self.parameters(measure) if parameters is None else parameters)

    def result_key(self, measure: str, parameters: Parameters | None = None) -> Hashable:
        return "result", self.model_key(measure, parameters), self.positions.tobytes()

    @cached_property
    def positions(self) -> Ints:
        """Where the items in view stand in `table`, in its order."""
        table, view = self.table, self.view
        if view.around is not None:
            centre, count = np.array([table.position(view.around)]), min(view.size, len(table.items)) - 1
            key: Hashable = "around", self.model_key(self.leading), view.around, count
            model = self.model()
            near = self.cache(key, lambda p: model.nearest(centre, count, progress=p)).positions[0]
            return np.union1d(centre, near[near >= 0])
        always = self.filters.always if view.kind == "top" else ()
        key = "drawn", table.digest, repr(view)
        drawn = self.cache(key, lambda _: table.most_frequent(self._candidates, view.size))
        return np.union1d(drawn, table.positions(still_in(table, self.original, always)))

    @cached_property
    def items(self) -> list[str]:
        """The names of the items in view."""
        return [self.table.items[position] for position in self.positions]

    @property
    def view_words(self) -> str:
        """Such as "the 300 most frequent of 1,296 items in Soft drinks"."""
        view = self.view
        if view.around is not None:
            centre = self.table.items[self.table.position(view.around)]
            return f"{centre} and its {min(view.size, len(self.table.items)) - 1:,} nearest"
        shown, total = len(self.positions), len(self._candidates)
        which = f" in {view.group[1]}" if view.group else " selected" if view.kind == "selection" else ""
        part = "all" if shown == total else f"the {shown:,} most frequent of"
        return f"{part} {pluralise(total, 'item')}{which}"

    def members(self, level: str, group: str) -> Ints:
        """The positions of the items that have this value, or this tag, in a column of `item_data`."""
        return self.groups_at(level).get(group, np.zeros(0, int))

    def groups_at(self, level: str) -> dict[str, Ints]:
        return self.cache(("groups", self.table.digest, level), lambda _: groups_at(self.table, level))

    @cached_property
    def focus(self) -> str:
        """The item in view to open on: the sample's own, or the most frequent that is not in nearly all rows.

        A catalogue's best seller may be one of a kind, as bananas are. So there it is one with many rivals.
        """
        table = self.table
        among = self._candidates if len(self._candidates) else np.arange(len(table.items))
        for name in self.view.around, self.source.focus:
            if name and (position := table.find(name)) is not None and position in among:
                return table.items[position]
        telling = np.where(table.counts > _NEARLY_ALL * table.row_count, 0, table.counts)
        leaders = among[np.argsort(-telling[among], kind="stable")[: View().size]]
        if table.levels and len(among) > MAX_DENSE_CONTEXT:
            kinds = table.codes(table.levels[-1])[leaders] + 1
            leaders = leaders[np.argsort(-np.bincount(kinds)[kinds] * (kinds > 0), kind="stable")]
        return table.items[int(leaders[0])]

    @cached_property
    def _candidates(self) -> Ints:
        if self.view.group:
            return self.members(*self.view.group)
        if self.view.kind == "selection":
            return self.table.positions(still_in(self.table, self.original, self.view.selection))
        return np.arange(len(self.table.items))

    def save(self, path: str | PathLike[str]) -> None:
        """Writes a `.icd` file. It contains the data: every row, with its customer and other columns."""
        saved.save(self, path)

    @classmethod
    def open(cls, source: saved.SavedFile) -> Project:
        """From a `.icd` file, or its bytes."""
        return saved.read(source)

    def to_query(self) -> dict[str, list[str]]:
        """Every choice, as text. `urlencode(query, doseq=True)` makes a link of it, and `json` a file."""
        own = query.write(self.source, self.filters, self.view, self.measures, self.settings)
        return {key: list(texts) for key, texts in {**self.pages, **own}.items()}

    @classmethod
    def from_query(
        cls, table: Table, choices: Query, problems: dict[str, str] | None = None, **extras: Any
    ) -> Project:
        """The reverse of `to_query`. `extras` are `fitted` and `cache`.

        A value that makes no sense is refused, or with `problems` passed over and entered there by its key.
        """
        reader = query.Reader(choices)
        source = reader.source()
        project = cls(
            table,
            source=source,
            filters=reader.filters(),
            view=reader.view(),
            measures=reader.measures(),
            settings=reader.settings(source.preset),
            pages=reader.left,
            **extras,
        )
        for key, expected in reader.problems.items():
            if problems is None:
                raise InputError(f"The choice {key} is '{', '.join(choices[key])[:80]}', but {expected}.")
            problems[key] = expected
        return project

    def _headline(self) -> str:
        sizes = pluralise(self.table.row_count, "row"), pluralise(len(self.table.items), "item")
        return f"{self.source.title}, with {sizes[0]} and {sizes[1]}, under {', '.join(self.measures)}"

    def _preview(self) -> pd.DataFrame:
        choices = {name: repr(getattr(self, name)) for name in ("filters", "view", "settings")}
        return pd.DataFrame({"choice": choices})


def _model_key(table: Table, measure: str, parameters: Parameters) -> Hashable:
    # A function or an array is known by its identity, which the cached model keeps from being used again.
    values = sorted((name, repr(value), _identity(value)) for name, value in parameters.items())
    return "model", table.digest, *table.notes, measure, *values


def _identity(value: object) -> int:
    return 0 if isinstance(value, str | int | float | list | tuple | icdcore.Shape) else id(value)
