"""Command-line options, made from the reader's `Options` and the registry's parameters."""

import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Any

import typer

from icdcore.common.errors import InputError
from icdcore.measures import MEASURES

Command = Callable[..., None]
File = Annotated[Path, typer.Argument(metavar="FILE", exists=True, dir_okay=False, allow_dash=True)]
Output = Annotated[Path | None, typer.Option("--output", "-o", dir_okay=False, help="A .csv or .xlsx file.")]
_READING, _PRODUCTS, _FILTERS, _VIEW = "Reading", "A products file", "Filters", "Which items to show"
_SHOWN_AS = {int: "N", bool: None, Path: "FILE"}
MEASURE_HELP = f"One of: {', '.join(MEASURES)}."
OneMeasure = Annotated[str | None, typer.Option("--measure", "-m", metavar="NAME", help=MEASURE_HELP)]
Measures = Annotated[
    list[str] | None, typer.Option("--measure", "-m", metavar="NAME", help=f"{MEASURE_HELP} May be repeated.")
]


@dataclass(frozen=True)
class Extra:
    name: str
    kind: Any
    help: str
    panel: str
    metavar: str | None = None
    flag: str | None = None  # Where it is not made from the name.


def reading_options() -> list[Extra]:
    from icdcore.reading.options import Options

    kinds = {"columns": list[str], "flag": bool, "number": int}
    own = [
        Extra(f.name, kinds.get(f.metadata["kind"], str), f.metadata["help"], _READING)
        for f in fields(Options)
    ]
    several = "May be repeated."
    return [
        *own,
        Extra("groups", Path, "A second file that gives each item's group.", _READING),
        Extra("item_data", Path, "A file with a line an item, joined by id.", _PRODUCTS),
        Extra("item_key", str, "Its column of ids.", _PRODUCTS),
        Extra("item_name", list[str], f"Its column of names. {several}", _PRODUCTS),
        Extra("item_level", list[str], f"Its column of groups, broadest first. {several}", _PRODUCTS),
    ]


def filter_options() -> list[Extra]:
    return [
        Extra("top", int, "Keep only this many of the most frequent items.", _FILTERS),
        Extra("min_count", int, "Keep only the items in at least this many rows.", _FILTERS),
        Extra("always", list[str], "An item to keep, however rare. May be repeated.", _FILTERS),
        Extra("without", list[str], "An item to remove, such as a carrier bag. May be repeated.", _FILTERS),
        Extra("min_size", int, "Keep only the rows with at least this many items.", _FILTERS),
        Extra("max_size", int, "Keep only the rows with at most this many items.", _FILTERS),
        Extra(
            "where",
            list[str],
            "Keep only the rows with this value. May be repeated.",
            _FILTERS,
            "COLUMN=VALUE",
        ),
        Extra("since", str, "Keep only the rows from this time on.", _FILTERS, "TIME", "--from"),
        Extra("until", str, "Keep only the rows up to this time, and at it.", _FILTERS, "TIME", "--to"),
    ]


def view_options() -> list[Extra]:
    context = "The whole table stays the context."
    return [
        Extra("view", str, f"Only the items of this group. {context}", _VIEW, "LEVEL=GROUP"),
        Extra("around", str, "Only this item and its nearest.", _VIEW, "ITEM"),
        Extra("show", int, "At most this many items: the most frequent, or the nearest.", _VIEW),
    ]


def pair(flag: str, text: str) -> tuple[str, str]:
    column, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"{flag} takes a column and a value, as in {flag} store=12, and got '{text}'.")
    return column, value


def flags(given: dict[str, Any]) -> str:
    """Options as they would be typed."""
    words = []
    for name, value in given.items():
        if isinstance(value, bool):
            words.append(_flag(name if value else f"no_{name}"))
        else:
            values = value or ("",) if isinstance(value, tuple) else [value]
            words += [word for part in values for word in (_flag(name), str(part))]
    return shlex.join(words)


def measure_options() -> list[Extra]:
    described = {p.name: p for measure in MEASURES.values() for p in measure.parameters}
    return [
        Extra(p.name, list[str] if p.many else str, p.help, "Measures' parameters")
        for p in described.values()
    ]


def with_options(**groups: Callable[[], list[Extra]]) -> Callable[[Command], Command]:
    """Replace each named parameter of a command by a group of options. It gets those given, as a dict."""

    def decorate(command: Command) -> Command:
        extras = {group: make() for group, make in groups.items()}

        def run(**values: Any) -> None:
            for group, options in extras.items():
                given = {option.name: values.pop(option.name) for option in options}
                values[group] = {name: value for name, value in given.items() if value not in (None, [], ())}
            command(**values)

        own = [p for p in signature(command).parameters.values() if p.name not in groups]
        added = [
            Parameter(
                option.name,
                Parameter.KEYWORD_ONLY,
                default=None,
                annotation=Annotated[
                    option.kind | None,
                    typer.Option(
                        *([option.flag] if option.flag else []),
                        help=option.help,
                        metavar=option.metavar or _SHOWN_AS.get(option.kind, "VALUE"),
                        rich_help_panel=option.panel,
                    ),
                ],
            )
            for options in extras.values()
            for option in options
        ]
        run.__signature__ = signature(command).replace(parameters=[*own, *added])  # type: ignore[attr-defined]
        run.__annotations__ = {p.name: p.annotation for p in (*own, *added)}
        return run

    return decorate


def parameters_by_measure(measures: Sequence[str], typed: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """Each measure gets the parameters that it takes. One that none takes is a mistake."""
    chosen: dict[str, dict[str, Any]] = {}
    for name in measures:
        if name not in MEASURES:
            raise InputError(f"There is no measure '{name}'. {MEASURE_HELP}")
        chosen[name] = {}
        for parameter in MEASURES[name].parameters:
            if (text := typed.get(parameter.name)) is not None:
                try:
                    chosen[name][parameter.name] = text if parameter.many else parameter.parse(text)
                except ValueError as error:
                    raise InputError(
                        f"{_flag(parameter.name)} cannot be '{text}'. {parameter.help}"
                    ) from error
    for unused in typed.keys() - {name for given in chosen.values() for name in given}:
        raise InputError(f"{_flag(unused)} does not apply to {' or '.join(measures)}.")
    return chosen


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
