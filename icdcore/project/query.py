"""A project's choices as the query of a link: each key has a list of texts, and defaults are left out."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from icdcore.common.errors import InputError
from icdcore.common.limits import MAX_ITEMS
from icdcore.measures import DEFAULT_MEASURES, MEASURES
from icdcore.measures.icd.kernels import KERNELS, Shape
from icdcore.project.filters import Filters
from icdcore.project.source import Source
from icdcore.project.view import View
from icdcore.samples import SAMPLES

Query = Mapping[str, Sequence[str]]
Settings = Mapping[str, Mapping[str, Any]]
OWN_FILE = "file"
SOURCE_KEYS = ("data", "file", "read", "products", "join", "groups", "origin")
WHERE = "where."
_AUTOMATIC_AT_ZERO = ("sharpness", "iterations", "starts")


def write(source: Source, filters: Filters, view: View, measures: Sequence[str], settings: Settings) -> Query:
    values: dict[str, Any] = {
        "data": source.sample or OWN_FILE,
        "file": source.file,
        "read": _json(source.options),
        "products": source.products,
        "join": _json(source.product_options),
        "groups": source.groups,
        "origin": source.origin,
        "merge": _json([[str(old), str(new)] for old, new in filters.merges]),
        **{WHERE + column: values for column, values in filters.where.items()},
        "from": filters.start,
        "to": filters.end,
        "min_size": filters.min_size or None,
        "max_size": filters.max_size,
        "transpose": 1 if filters.transpose else None,
        "keep": filters.top,
        "min_count": filters.min_count,
        "always": filters.always,
        "without": filters.without,
        "top": view.top,
        "group": view.group,
        "around": view.around,
        "selection": view.selection,
        "measures": None if tuple(measures) == DEFAULT_MEASURES else measures or "",
    }
    for measure in MEASURES:
        preset, given = source.preset.get(measure, {}), settings.get(measure, {})
        for name in {**preset, **given}:
            if name not in preset or given.get(name) != preset[name]:
                values[setting_key(measure, name)] = _setting_text(name, given.get(name, 0))
    return {key: texts for key, value in values.items() if (texts := _texts(value))}


class Reader:
    """Takes choices out of a query. What is left belongs to the pages."""

    def __init__(self, query: Query) -> None:
        self.left = {key: list(texts) for key, texts in query.items() if texts}
        self.problems: dict[str, str] = {}  # By key: what was expected of a value that was passed over.

    def source(self) -> Source:
        data = self._one("data", partial(_among, [OWN_FILE, *SAMPLES]))
        return Source(
            None if data == OWN_FILE else data,
            self._one("file"),
            self._one("read", _options) or {},
            self._one("products"),
            self._one("join", _options) or {},
            self._one("groups"),
            self._one("origin", partial(_among, list(SAMPLES))),
        )

    def filters(self) -> Filters:
        columns = [key.removeprefix(WHERE) for key in self.left if key.startswith(WHERE)]
        return Filters(
            self._one("merge", _pairs) or (),
            {column: self._several(WHERE + column) for column in columns},
            self._one("from"),
            self._one("to"),
            self._one("min_size", partial(_whole, 0, 10**6)) or 0,
            self._one("max_size", partial(_whole, 0, 10**6)) or None,
            self._one("transpose", partial(_among, "01")) == "1",
            self._one("keep", partial(_whole, 1, 10**9)),
            self._one("min_count", partial(_whole, 0, 10**9)),
            self._several("always"),
            self._several("without"),
        )

    def view(self) -> View:
        top = self._one("top", partial(_whole, 2, MAX_ITEMS))
        group, around, selection = self.left.pop("group", []), self._one("around"), self._several("selection")
        if len(group) == 2:
            return View(top, group=(group[0], group[1]))
        if group:
            self.problems["group"] = "it takes a level and a name"
        return View(top, selection=selection) if around is None else View(top, around=around)

    def measures(self) -> tuple[str, ...]:
        if "measures" not in self.left:
            return DEFAULT_MEASURES
        chosen = self._several("measures")
        if set(chosen) <= MEASURES.keys():
            return chosen
        self.problems["measures"] = "not all of those are on offer"
        return DEFAULT_MEASURES

    def settings(self, preset: Settings) -> Settings:
        settings = {}
        for measure, entry in MEASURES.items():
            given = dict(preset.get(measure, {}))
            for parameter in entry.parameters:
                name, key = parameter.name, setting_key(measure, parameter.name)
                parse = kernel_from if name == "kernel" else partial(_parameter, parameter.parse)
                value = list(self._several(key)) if parameter.many else self._one(key, parse)
                if value == 0 and name in _AUTOMATIC_AT_ZERO:
                    given.pop(name, None)
                elif value not in (None, []):
                    given[name] = value
            if groups := self._several(f"{measure}.groups") if measure == "probe" else ():
                given["groups"] = list(groups)
            if "starts" in given:
                given.setdefault("start", "random")
            if given:
                settings[measure] = given
        return settings

    def _one(self, key: str, parse: Callable[[str], Any] = str) -> Any:
        try:
            return parse(self.left.pop(key)[-1]) if key in self.left else None
        except (ValueError, RecursionError) as expected:
            self.problems[key] = str(expected)
            return None

    def _several(self, key: str) -> tuple[str, ...]:
        return tuple(text for text in dict.fromkeys(self.left.pop(key, ())) if text)


def setting_key(measure: str, name: str) -> str:
    return name if name == "probes" else f"{measure}.{name}"


def kernel_from(text: str) -> str | Shape:
    """A kernel's name, or the heights of its control points. Nothing typed is ever evaluated."""
    try:
        return text if text in KERNELS else Shape(tuple(map(float, text.split("_"))))
    except ValueError:
        raise ValueError("there is no such kernel") from None


def kernel_text(kernel: str | Shape) -> str:
    return kernel if isinstance(kernel, str) else "_".join(map(repr, kernel.heights))


def _setting_text(name: str, value: Any) -> Any:
    if isinstance(value, Shape):
        return kernel_text(value)
    if not isinstance(value, str | int | float | list | tuple):
        raise InputError(f"The setting {name} is a {type(value).__name__}, which no link or file can hold.")
    return value


def _texts(value: Any) -> list[str]:
    return [] if value is None else list(map(str, value if isinstance(value, list | tuple) else [value]))


def _json(value: Any) -> str | None:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False) if value else None


def _among(choices: Sequence[str], text: str) -> str:
    if text not in list(choices):
        raise ValueError("there is no such choice")
    return text


def _whole(low: int, high: int, text: str) -> int:
    if not (text.isdecimal() and low <= float(text) <= high):
        raise ValueError(f"it must be a whole number from {low:,} to {high:,}")
    return int(text)


def _parameter(parse: Callable[[str], Any], text: str) -> Any:
    try:
        value = parse(text)
        if isinstance(value, str) or value >= 0:
            return value
    except ValueError:
        pass
    raise ValueError("it must be a number, and not a negative one")


def _options(text: str) -> dict[str, Any]:
    if not isinstance(options := json.loads(text), dict):
        raise ValueError("those are not reading options")
    return options


def _pairs(text: str) -> tuple[tuple[str, str], ...]:
    try:
        return tuple((str(old), str(new)) for old, new in json.loads(text))
    except ValueError, TypeError:
        raise ValueError("those are not pairs of items") from None
