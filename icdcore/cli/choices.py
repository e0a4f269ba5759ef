"""A command's options as a `Project`, the same that the dashboard would hold."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from icdcore.cli import options
from icdcore.cli.launch import Launch
from icdcore.cli.output import progress_bar, tell
from icdcore.common.errors import InputError, require_whole
from icdcore.common.files import is_project
from icdcore.common.progress import Progress
from icdcore.measures import DEFAULT_MEASURES, RECOMMENDED

if TYPE_CHECKING:
    from icdcore.project import Filters, Project, View
    from icdcore.reading import Reading

Given = dict[str, Any]


@contextmanager
def working_on(
    launch: Launch,
    chosen: Given,
    parameters: Given,
    measures: Sequence[str] | None,
    several: bool = False,
    focus: str | None = None,
) -> Iterator[tuple[Project, Progress | None]]:
    """Options go on top of a saved project's choices. Without `measures`, it takes one or `several`."""
    from icdcore.project import Memory

    if not is_project(launch.file or ""):  # A slip should not wait for the reading.
        usual = DEFAULT_MEASURES if several else [RECOMMENDED]
        options.parameters_by_measure(measures or usual, parameters)
    with progress_bar() as progress:
        project, found = opened(launch, progress)
        measures = measures or (project.measures if several and project.measures else [project.leading])
        typed = options.parameters_by_measure(measures, parameters)
        project = project.with_choices(
            filters=_filters(project.filters, chosen, focus),
            view=_view(project.view, chosen),
            measures=tuple(typed),
            settings={**project.settings, **{m: {**project.settings.get(m, {}), **typed[m]} for m in typed}},
            cache=Memory(progress),
        )
        tell([*([found.sentence] if found else []), *project.table.notes])
        if focus is not None:
            project.table.position(focus)
        yield project, progress


def opened(launch: Launch, progress: Progress | None) -> tuple[Project, Reading | None]:
    """A question from the reader comes with each answer as options to paste."""
    from icdcore.reading import ReadingError

    try:
        return launch.open(progress)
    except ReadingError as error:
        if not error.choices:
            raise
        answers = [f"  {c.label}:\n    {options.flags(c.options.given())}" for c in error.choices]
        raise InputError("\n".join([error.question, *answers])) from error


def _filters(saved: Filters, chosen: Given, focus: str | None) -> Filters:
    given = {option.name: chosen[option.name] for option in options.filter_options() if option.name in chosen}
    where: dict[str, list[str]] = {}
    for column, value in (options.pair("--where", text) for text in given.pop("where", ())):
        where.setdefault(column, []).append(value)
    for name, least in ("top", 1), ("min_count", 0):
        require_whole(name, given.get(name, least), least)
    always = [*saved.always, *given.pop("always", ()), *([] if focus is None else [focus])]
    without = [*saved.without, *given.pop("without", ())]
    given |= {"start": given.pop("since", saved.start), "end": given.pop("until", saved.end)}
    return replace(saved, where={**saved.where, **where}, always=always, without=without, **given)


def _view(saved: View, chosen: Given) -> View:
    from icdcore.project import View

    require_whole("--show", chosen.get("show", 2), 2)
    if "view" in chosen or "around" in chosen:
        group = options.pair("--view", chosen["view"]) if "view" in chosen else None
        return View(chosen.get("show"), group, chosen.get("around"))
    return replace(saved, top=chosen.get("show", saved.top))
