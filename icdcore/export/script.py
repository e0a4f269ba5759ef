"""A short Python script that reproduces a view. Every value in it is a literal, so no name becomes code."""

from collections.abc import Mapping, Sequence
from typing import Any

from icdcore.measures.icd.kernels import Shape
from icdcore.project.filters import Filters


def call(function: str, *given: Any, **named: Any) -> str:
    """The text of a call. A `Name` is written as it is, and anything else as a literal."""
    return (
        f"{function}({', '.join([*map(_literal, given), *(f'{k}={_literal(v)}' for k, v in named.items())])})"
    )


class Name(str):
    """A variable or an expression of the script's own."""


def script(
    loading: Sequence[str], filters: Filters, measures: Mapping[str, Mapping[str, Any]], view: Sequence[str]
) -> str:
    """`loading` must set `table`. The lines of `view` may use it and `results`, a dict by measure."""
    lines = ["import icdcore", "", *loading]
    if filters != Filters():
        lines.append(f"table = icdcore.Project(table, filters=icdcore.{filters!r}).table")
    if not measures:
        return "\n".join([*lines, *view, ""])
    lines.append("results = {")
    for measure, parameters in measures.items():
        lines.append(f"    {measure!r}: {call('icdcore.distances', Name('table'), measure, **parameters)},")
    return "\n".join([*lines, "}", "", *view, ""])


def _literal(value: Any) -> str:
    if isinstance(value, Name):
        return str(value)
    if isinstance(value, Shape):
        return f"icdcore.Shape({value.heights!r})"
    return "float('inf')" if value == float("inf") else repr(value)
