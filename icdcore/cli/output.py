"""Results go to standard output or a file. Notes and progress go to standard error."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING

from icdcore.common.errors import InputError
from icdcore.common.progress import Progress

if TYPE_CHECKING:
    import pandas as pd

    from icdcore.measures.matrix import Distances

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """A name must not be able to steer the terminal."""
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


def tell(lines: Iterable[str]) -> None:
    for line in lines:
        print(printable(f"Note: {line}"), file=sys.stderr)


@contextmanager
def progress_bar() -> Iterator[Progress | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich import console, progress

    columns = progress.TextColumn("{task.description}", markup=False), progress.BarColumn()
    with progress.Progress(*columns, console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=1)
        yield lambda done, text: bar.update(task, completed=done, description=printable(text))


def check_output(output: Path | None, *inputs: Path | None, suffixes: tuple[str, ...]) -> None:
    """Before any work, so that a slip costs neither the wait nor the data."""
    if output is None:
        return
    if output.exists() and any(path and path.exists() and output.samefile(path) for path in inputs):
        raise InputError(f"{output} is an input. Choose another name for the output.")
    if output.suffix.lower() not in suffixes:
        raise InputError(f"The output's name must end in {' or '.join(suffixes)}, and {output} does not.")
    if not output.parent.is_dir():
        raise InputError(f"There is no folder {output.parent} to write {output.name} in.")


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """An earlier file of that name stays whole until the new one is."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        with partial.open("wb") as out:
            yield out
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_table(content: pd.DataFrame | Distances, name: str, output: Path | None) -> None:
    from icdcore import export

    if output is None:
        export.write_csv(content, sys.stdout.buffer)
        return
    with replacing(output) as out:
        if output.suffix.lower() == ".xlsx":
            out.write(export.to_excel({name: content}))
        else:
            export.write_csv(content, out)
