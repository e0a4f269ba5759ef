"""What each command does: make a project, call `icdcore`, write."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import icdcore
from icdcore.cli import options
from icdcore.cli.choices import Given, opened, working_on
from icdcore.cli.launch import Launch
from icdcore.cli.options import File, Measures, OneMeasure, Output, with_options
from icdcore.cli.output import check_output, printable, progress_bar, tell, write_table
from icdcore.common.errors import InputError, pluralise, quote_some
from icdcore.common.files import is_project, replacing
from icdcore.common.limits import MAX_ITEMS
from icdcore.common.progress import Progress
from icdcore.measures import MEASURES

if TYPE_CHECKING:
    import pandas as pd

    from icdcore import Distances, Project
    from icdcore.measures.model import Model

_TABLES = ".csv", ".xlsx"
_computing = with_options(
    chosen=options.filter_options, parameters=options.measure_options, reading=options.reading_options
)
_viewing = with_options(
    chosen=lambda: options.view_options() + options.filter_options(),
    parameters=options.measure_options,
    reading=options.reading_options,
)


@with_options(reading=options.reading_options)
def open_dashboard(
    reading: Given,
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", exists=True, dir_okay=False)] = None,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="Default: 8501, or the next free.")
    ] = None,
    host: Annotated[
        str | None, typer.Option(help="The address to listen on. Default: this machine only.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open a browser window.")] = True,
) -> None:
    from icdcore.cli.launcher import serve

    serve(Launch.of(file, reading), port, host, browser)


@with_options(reading=options.reading_options)
def inspect(file: File, reading: Given) -> None:
    with progress_bar() as progress:
        project, found = opened(Launch.of(file, reading), progress)
    table = project.table
    frequent = sorted(zip(-table.counts, table.items, strict=True))[:5]
    columns = {"rows": list(table.row_data), "items": [name for name in table.item_data if name != "id"]}
    lines = [
        found.sentence if found else f"A saved project on {project.source.title}.",
        f"{pluralise(table.row_count, 'row')} ({int((table.sizes == 0).sum()):,} empty), "
        f"{pluralise(len(table.items), 'item')}, {pluralise(table.matrix.nnz, 'one')}",
        "Most frequent: " + ", ".join(f"{name} ({-count:,})" for count, name in frequent),
        *(f"Known of the {what}: {quote_some(names, 20)}" for what, names in columns.items() if names),
        *(
            f"Row {table.row_name(row)}: {quote_some(table.basket(row), 8)}"
            for row in range(min(table.row_count, 3))
        ),
        *(f"Note: {note}" for note in table.notes),
        *(
            f"Or: {other.label}, with {options.flags(other.options.given())}"
            for other in (found.alternatives if found else ())
        ),
    ]
    print(printable("\n".join(lines)))


@_viewing
def distances(
    file: File,
    reading: Given,
    chosen: Given,
    parameters: Given,
    measure: OneMeasure = None,
    output: Output = None,
) -> None:
    launch = _checked(file, reading, output, _TABLES)
    with working_on(launch, chosen, parameters, [measure] if measure else None) as (project, _):
        result = _matrix(project, file)
    write_table(result, result.measure, output)


@_computing
def neighbours(
    file: File,
    reading: Given,
    chosen: Given,
    parameters: Given,
    focus: Annotated[str | None, typer.Argument(metavar="[ITEM]", help="A name or an id.")] = None,
    measure: Measures = None,
    count: Annotated[int, typer.Option("--count", "-n", min=1, help="How many neighbours.")] = 10,
    within: Annotated[
        str | None,
        typer.Option(metavar="LEVEL", help="Only neighbours in the item's own group."),
    ] = None,
    output: Output = None,
) -> None:
    launch = _checked(file, reading, output, _TABLES)
    if focus is None and len(measure or ()) > 1:
        raise InputError("Every item's neighbours take one --measure. Name an ITEM to compare several.")
    with working_on(launch, chosen, parameters, measure, focus is not None, focus) as (project, progress):
        if within is not None:
            project.table.codes(within)  # A wrong level should not wait for the fit.
        models = [project.model(name) for name in project.measures]
        if focus is None:
            from icdcore.analysis.pairs.evidence import with_evidence

            near = with_evidence(models[0].neighbours(None, count, within, progress=progress), progress)
            tell([near.sentence])
            frame = near.to_frame()
        else:
            frame = _nearest_to(focus, models, count, within, progress)
    _tell_notes(models)
    if output or focus is None or not sys.stdout.isatty():
        write_table(frame, "neighbours", output)
        return
    from rich import box, console, table

    grid = table.Table("", *(MEASURES[model.measure].title for model in models), box=box.SIMPLE_HEAD)
    for rank, lines in frame.groupby("rank"):
        cells = {m: f"{d:.3f} {name}" for m, d, name in lines[["measure", "distance", "item"]].to_numpy()}
        grid.add_row(str(rank), *(printable(cells.get(model.measure, "")) for model in models))
    console.Console(markup=False, emoji=False).print(grid)


@_viewing
def clusters(
    file: File,
    reading: Given,
    chosen: Given,
    parameters: Given,
    measure: OneMeasure = None,
    linkage: Annotated[str, typer.Option(help="average, complete, single, weighted or ward.")] = "average",
    count: Annotated[int | None, typer.Option("--count", "-n", help="Default: the suggested cut.")] = None,
    height: Annotated[float | None, typer.Option(help="Cut the tree at this distance instead.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="A .csv, .xlsx or .nwk file.")] = None,
) -> None:
    launch = _checked(file, reading, output, (*_TABLES, ".nwk", ".newick"))
    with working_on(launch, chosen, parameters, [measure] if measure else None) as (project, progress):
        result = _matrix(project, file)
        tree = icdcore.tree(result, linkage, progress=progress)
    if output and output.suffix.lower() not in _TABLES:
        with replacing(output) as out:
            out.write(tree.to_newick().encode())
        return
    found = icdcore.cut(result, tree, count, height)
    tell([found.sentence, *found.notes])
    if output or not sys.stdout.isatty():
        write_table(found.to_frame(), "clusters", output)
        return
    for number, (name, members) in enumerate(zip(found.names, found.members, strict=True), 1):
        print(printable(f"{number}. {name}: {', '.join(members)}"))
    if found.unclustered:
        print(printable(f"In no cluster: {', '.join(found.unclustered)}"))


@_viewing
def report(
    file: File,
    reading: Given,
    chosen: Given,
    parameters: Given,
    measure: Measures = None,
    focus: Annotated[str | None, typer.Option(help="The item to open on. Default: a frequent one.")] = None,
    output: Annotated[Path, typer.Option("--output", "-o", dir_okay=False)] = Path("report.html"),
) -> None:
    launch = _checked(file, reading, output, (".html", ".htm"))
    with working_on(launch, chosen, parameters, measure, True, focus) as (project, _):
        if {"top", "min_count"} & chosen.keys():
            project = _showing_all(project)
        results = project.results()
        page = icdcore.report.project_report(project, focus)
    _tell_notes(results)
    with replacing(output) as out:
        out.write(page.encode())
    print(f"Wrote {output}", file=sys.stderr)


@_viewing
def save(
    file: File,
    reading: Given,
    chosen: Given,
    parameters: Given,
    output: Annotated[Path, typer.Option("--output", "-o", dir_okay=False, help="A .icd file.")],
    measure: Measures = None,
) -> None:
    launch = _checked(file, reading, output, (".icd",))
    with working_on(launch, chosen, parameters, measure, True) as (project, _):
        for (
            name
        ) in project.measures:  # A wrong view or parameter is refused now, not when the file is opened.
            project.model(name)
        tell([f"The view holds {project.view_words}."])
        project.save(output)
    print(f"Wrote {output}. It contains the data, so share it as you would the data.", file=sys.stderr)


def _checked(file: Path, reading: Given, output: Path | None, suffixes: tuple[str, ...]) -> Launch:
    launch = Launch.of(file, reading)
    check_output(output, *launch.paths, suffixes=suffixes)
    return launch


def _showing_all(project: Project) -> Project:
    """A file has room for more items than a screen."""
    view = project.view
    if view.top or view.kind == "around":
        return project
    project = project.with_choices(view=replace(view, top=len(project.table.items)))
    if len(project.positions) > MAX_ITEMS:
        raise InputError(
            f"There are {len(project.positions):,} items, and a matrix holds at most {MAX_ITEMS:,}. "
            "Choose some with --view LEVEL=GROUP, --around ITEM or --show N, or use icd neighbours."
        )
    return project


def _matrix(project: Project, file: Path) -> Distances:
    project = project if is_project(file) else _showing_all(project)
    result = project.result()
    if len(result.items) < len(project.table.items):
        tell([f"The view holds {project.view_words}."])
    _tell_notes([result])
    return result


def _nearest_to(
    item: str, models: list[Model], count: int, within: str | None, progress: Progress | None
) -> pd.DataFrame:
    import pandas as pd

    table, frames = models[0].table, []
    for model in models:
        near = model.nearest(table.positions(item), count, table.codes(within) if within else None, progress)
        found = near.positions[0] >= 0
        positions = near.positions[0][found]
        lines = {"measure": model.measure, "rank": range(1, len(positions) + 1)}
        lines |= {"item": [table.items[i] for i in positions], "distance": near.distances[0][found]}
        frames.append(pd.DataFrame(lines | {"id": table.ids[positions]}))
    frame = pd.concat(frames)
    return frame.drop(columns="id") if list(map(str, table.ids)) == table.items else frame


def _tell_notes(results: Iterable[Distances | Model]) -> None:
    for result in results:
        notes = list(result.notes)
        if result.run and result.parameters and result.run.collapse.collapsed:
            notes.append(f"{result.run.collapse.sentence} Try --sharpness auto.")
        tell(f"{result.measure}: {note}" for note in notes)


COMMANDS = {
    "open": open_dashboard,
    "inspect": inspect,
    "distances": distances,
    "neighbours": neighbours,
    "clusters": clusters,
    "report": report,
    "save": save,
}
