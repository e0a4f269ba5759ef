"""What each command does: read, call `icdcore`, write."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import icdcore
from icdcore.cli import options
from icdcore.cli.options import File, Measures, OneMeasure, Output, with_options
from icdcore.cli.output import check_output, printable, progress_bar, tell, write_table
from icdcore.common.errors import pluralise, quote_some
from icdcore.common.files import replacing
from icdcore.measures import DEFAULT_MEASURES, MEASURES, RECOMMENDED

if TYPE_CHECKING:
    from icdcore.measures.matrix import Distances
    from icdcore.reading import Reading
    from icdcore.table import Table

Given = dict[str, Any]
_TABLES = ".csv", ".xlsx"
_REPORT_ITEMS = 300
_computing = with_options(
    kept=options.filter_options, parameters=options.measure_options, reading=options.reading_options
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
    from icdcore.cli.launcher import Launch, serve
    from icdcore.reading.options import Options

    groups = reading.pop("groups", None)
    Options.of(reading)
    if file is None and (reading or groups):
        raise icdcore.InputError("Reading options need a FILE to read.")
    serve(Launch(_whole_path(file), reading, _whole_path(groups)), port, host, browser)


@with_options(reading=options.reading_options)
def inspect(file: File, reading: Given) -> None:
    found, table = _read(file, reading)
    frequent = sorted(zip(-table.counts, table.items, strict=True))[:5]
    lines = [
        found.sentence,
        f"{pluralise(table.row_count, 'row')} ({int((table.sizes == 0).sum()):,} empty), "
        f"{pluralise(len(table.items), 'item')}, {pluralise(table.matrix.nnz, 'one')}",
        "Most frequent: " + ", ".join(f"{name} ({-count:,})" for count, name in frequent),
        *(
            f"Row {table.row_name(row)}: {quote_some(table.basket(row), 8)}"
            for row in range(min(table.row_count, 3))
        ),
        *(f"Note: {note}" for note in table.notes),
        *(f"Or: {other.label}, with {_flags(other.options.given())}" for other in found.alternatives),
    ]
    print(printable("\n".join(lines)))


@_computing
def distances(
    file: File,
    reading: Given,
    kept: Given,
    parameters: Given,
    measure: OneMeasure = RECOMMENDED,
    output: Output = None,
) -> None:
    check_output(output, file, reading.get("groups"), suffixes=_TABLES)
    _, (result,) = _measure(file, reading, kept, [measure], parameters)
    write_table(result, measure, output)


@_computing
def neighbours(
    file: File,
    focus: Annotated[str, typer.Argument(metavar="ITEM")],
    reading: Given,
    kept: Given,
    parameters: Given,
    measure: Measures = None,
    count: Annotated[int, typer.Option("--count", "-n", min=1, help="How many neighbours.")] = 10,
    output: Output = None,
) -> None:
    check_output(output, file, reading.get("groups"), suffixes=_TABLES)
    _, results = _measure(file, reading, _keeping(focus, kept), measure, parameters)
    frame = icdcore.neighbour_table(results, focus, count)
    if output or not sys.stdout.isatty():
        write_table(frame, "neighbours", output)
        return
    from rich import box, console, table

    grid = table.Table("", *(MEASURES[result.measure].title for result in results), box=box.SIMPLE_HEAD)
    for rank, lines in frame.groupby("rank"):
        cells = zip(lines["item"], lines["distance"], strict=True)
        grid.add_row(str(rank), *(printable(f"{distance:.3f} {name}") for name, distance in cells))
    console.Console(markup=False, emoji=False).print(grid)


@_computing
def clusters(
    file: File,
    reading: Given,
    kept: Given,
    parameters: Given,
    measure: OneMeasure = RECOMMENDED,
    linkage: Annotated[str, typer.Option(help="average, complete, single, weighted or ward.")] = "average",
    count: Annotated[int | None, typer.Option("--count", "-n", help="Default: the best silhouette.")] = None,
    height: Annotated[float | None, typer.Option(help="Cut the tree at this distance instead.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="A .csv, .xlsx or .nwk file.")] = None,
) -> None:
    check_output(output, file, reading.get("groups"), suffixes=(*_TABLES, ".nwk", ".newick"))
    _, (result,) = _measure(file, reading, kept, [measure], parameters)
    with progress_bar() as progress:
        tree = icdcore.tree(result, linkage, progress=progress)
    if output and output.suffix.lower() not in _TABLES:
        with replacing(output) as out:
            out.write(tree.to_newick().encode())
        return
    found = icdcore.cut(result, tree, count, height)
    tell(found.notes)
    if output or not sys.stdout.isatty():
        write_table(found.to_frame(), "clusters", output)
        return
    for number, names in enumerate(found.members, 1):
        print(printable(f"{number}. {names[0]}" + (f": {', '.join(names[1:])}" if names[1:] else "")))


@_computing
def report(
    file: File,
    reading: Given,
    kept: Given,
    parameters: Given,
    measure: Measures = None,
    focus: Annotated[
        str | None, typer.Option(help="The item to open on. Default: the most frequent.")
    ] = None,
    output: Annotated[Path, typer.Option("--output", "-o", dir_okay=False)] = Path("report.html"),
) -> None:
    check_output(output, file, reading.get("groups"), suffixes=(".html", ".htm"))
    if not {"top", "min_count"} & kept.keys():
        kept["top"] = _REPORT_ITEMS
    table, results = _measure(file, reading, _keeping(focus, kept), measure, parameters)
    with replacing(output) as out:
        out.write(icdcore.report.report(table, results, title=file.name, focus=focus).encode())
    print(f"Wrote {output}", file=sys.stderr)


def _keeping(item: str | None, kept: Given) -> Given:
    return kept if item is None else kept | {"always": [*kept.get("always", ()), item]}


def _read(file: Path, given: Given) -> "tuple[Reading, Table]":
    from icdcore import reading

    groups = given.pop("groups", None)
    with progress_bar() as progress:
        found = reading.inspect(sys.stdin.buffer if str(file) == "-" else file, progress=progress, **given)
    return found, found.table.with_groups(reading.read_groups(groups)) if groups else found.table


def _measure(
    file: Path, reading: Given, kept: Given, measures: list[str] | None, typed: Given
) -> "tuple[Table, list[Distances]]":
    chosen = options.parameters_by_measure(measures or list(DEFAULT_MEASURES), typed)
    found, table = _read(file, reading)
    sizes = {name: kept.pop(name) for name in ("min_size", "max_size") if name in kept}
    table = table.keep_rows(**sizes).keep(**kept)
    tell([found.sentence, *table.notes])
    with progress_bar() as progress:
        results = [
            icdcore.distances(table, name, progress=progress, **given) for name, given in chosen.items()
        ]
    for result in results:
        collapsed = result.run and result.parameters and result.run.collapse.collapsed
        remarks = (
            [f"{result.run.collapse.sentence} Try --sharpness auto."] if result.run and collapsed else []
        )
        tell(f"{result.measure}: {note}" for note in (*result.notes, *remarks))
    return table, results


def _whole_path(path: Path | None) -> str | None:
    return str(path.resolve()) if path else None


def _flags(given: Given) -> str:
    import shlex

    words = []
    for name, value in given.items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            words.append(f"--{flag}" if value else f"--no-{flag}")
        else:
            values = value or ("",) if isinstance(value, tuple) else [value]
            words += [word for part in values for word in (f"--{flag}", str(part))]
    return shlex.join(words)


COMMANDS = {
    "open": open_dashboard,
    "inspect": inspect,
    "distances": distances,
    "neighbours": neighbours,
    "clusters": clusters,
    "report": report,
}
