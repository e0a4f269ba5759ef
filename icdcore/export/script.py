"""A Python script, written from the very calls that a page makes. Values are literals, so no name is code."""

import inspect
import math
from collections.abc import Callable, Hashable, Mapping
from dataclasses import MISSING, dataclass, fields, is_dataclass
from typing import Any

import numpy as np
import pandas as pd

import icdcore
from icdcore.project import Project

_PRINTED_LINES = 20
_NOTHING = ()  # Every empty tuple is this one, so it says nothing of where it came from.


@dataclass(frozen=True)
class Expression:
    text: str
    key: Hashable  # Everything that its value depends on.


class Script:
    def __init__(self) -> None:
        self.values: dict[str, Any] = {}  # By variable: what running the script must give.
        self._known: dict[int, tuple[object, Expression]] = {}
        self._variables: dict[Hashable, str] = {}
        self._imports, self._lines = {"import icdcore"}, list[str]()

    def know(self, value: object, text: str, key: Hashable) -> None:
        """From now on, `value` as an argument is written as `text`."""
        if not isinstance(value, str | int | float | None):
            self._known[id(value)] = value, Expression(text, key)

    def call(self, function: Callable[..., Any], *given: Any, **named: Any) -> Expression:
        """`function` is defined at the top of a module, or is a method of a known value."""
        if inspect.ismethod(function):
            owner = self.express(function.__self__)
            callee = Expression(f"{owner.text}.{function.__name__}", (owner.key, function.__name__))
        else:
            callee = Expression(self._name_of(function), (function.__module__, function.__name__))
        parts = [*map(self.express, given), *(self._joined(f"{k}={{}}", [v]) for k, v in named.items())]
        text = f"{callee.text}({', '.join(part.text for part in parts)})"
        return Expression(text, (callee.key, *(part.key for part in parts)))

    def assign(self, name: str, call: Expression, value: object) -> None:
        """Adds a line that sets `name`, and one that prints it."""
        if call.key in self._variables:
            # A cache under pressure may have dropped the first value, so that this is an equal one.
            self.know(value, self._variables[call.key], call.key)
            return
        taken = {*self.values, "table", "project"}
        name = next(n for n in (name, *(f"{name}_{n}" for n in range(2, len(taken) + 2))) if n not in taken)
        self._variables[call.key], self.values[name] = name, value
        self.know(value, name, call.key)
        framed = isinstance(value, pd.DataFrame | pd.Series)
        printed = f"{name}.head({_PRINTED_LINES}).to_string()" if framed else name
        self._lines += [f"{name} = {call.text}", f"print({printed})"]

    def express(self, value: Any) -> Expression:
        if id(value) in self._known:
            return self._known[id(value)][1]
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, str | int | float | None):
            text = (
                f"float('{value}')" if isinstance(value, float) and not math.isfinite(value) else repr(value)
            )
            return Expression(text, text)
        for owner, known in self._known.values() if value is not _NOTHING else ():
            # A copy, as another visitor may be adding a cached property to it.
            for name, member in list(getattr(owner, "__dict__", {}).items()):
                if member is value and not name.startswith("_"):
                    return Expression(f"{known.text}.{name}", (known.key, name))
        return self._spelt_out(value)

    def text(self, project: Project) -> str:
        """The whole script. It expects the project's files in its own folder."""
        opening = Script()
        loading = [f"table = {line}" for line in opening._loading(project)]
        usual = Project(project.original)
        choices = [
            f"    {name}={opening.express(getattr(project, name)).text},\n"
            for name in ("filters", "view", "measures", "settings")
            if getattr(project, name) != getattr(usual, name)
        ]
        arguments = f"\n    table,\n{''.join(choices)}" if choices else "table"
        making = (
            f"project = icdcore.Project({arguments})",
            "table = project.table",
            "print(table, *table.notes, sep='\\n')",
        )
        imports = sorted(self._imports | opening._imports, key=lambda line: (line.startswith("from"), line))
        return "\n".join([*imports, "", *loading, *making, "", *self._lines]).rstrip() + "\n"

    def _loading(self, project: Project) -> list[str]:
        source = project.source
        self.know(project.original, "table", None)
        if source.sample:
            fetch = ", download=True" if icdcore.samples.SAMPLES[source.sample].public else ""
            lines = [f"icdcore.samples.load({source.sample!r}{fetch})"]
        elif source.title.endswith(".icd"):
            lines = [f"icdcore.Project.open({source.file!r}).original"]
        else:
            lines = [self.call(icdcore.read, source.file, **source.options).text]
        if source.products:
            lines.append(
                self.call(project.original.with_item_data, source.products, **source.product_options).text
            )
        return lines + (
            [f"table.with_groups(icdcore.read_groups({source.groups!r}))"] if source.groups else []
        )

    def _spelt_out(self, value: Any) -> Expression:
        if isinstance(value, list | tuple):
            form = "[{}]" if isinstance(value, list) else "({},)" if len(value) == 1 else "({})"
            return self._joined(form, value)
        if isinstance(value, Mapping):
            return self._joined("{{{}}}", [self._joined("{}", pair, ": ") for pair in value.items()])
        if isinstance(value, np.ndarray):
            self._imports.add("import numpy")
            return self._joined(f"numpy.array({{}}, {value.dtype.name!r})", [value.tolist()])
        if isinstance(value, Expression):
            return value
        if is_dataclass(value) and not isinstance(value, type) and type(value).__eq__ is not object.__eq__:
            usual = {
                f.name: f.default if f.default_factory is MISSING else f.default_factory()
                for f in fields(value)
            }
            return self.call(type(value), **{n: v for n in usual if (v := getattr(value, n)) != usual[n]})
        raise TypeError(f"A {type(value).__name__} cannot be written into a script. Compute it there, too.")

    def _joined(self, form: str, values: Any, between: str = ", ") -> Expression:
        parts = [self.express(value) for value in values]
        return Expression(form.format(between.join(p.text for p in parts)), (form, *(p.key for p in parts)))

    def _name_of(self, function: Callable[..., Any]) -> str:
        name = function.__name__
        if function.__qualname__ != name or not name.isidentifier():
            raise TypeError(f"{function.__qualname__} cannot be named in a script.")
        if getattr(icdcore, name, None) is function:
            return f"icdcore.{name}"
        self._imports.add(f"from {function.__module__} import {name}")
        return name
