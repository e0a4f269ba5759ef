"""Results go to standard output or a file. Notes and progress go to standard error."""

from __future__ import annotations

import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING

from icdcore.common.errors import InputError
from icdcore.common.files import replacing
from icdcore.common.progress import Progress

if TYPE_CHECKING:
    import pandas as pd

    from icdcore.measures.matrix import Distances

_STANDARD = Path("-")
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
    written = _file_behind(output or _STANDARD, sys.stdout)
    read = [_file_behind(path, sys.stdin) for path in inputs if path]
    if written and any(status and os.path.samestat(written, status) for status in read):
        raise InputError(f"{output or 'Standard output'} is an input. Choose another name for the output.")
    if output is None:
        return
    if output.suffix.lower() not in suffixes:
        raise InputError(f"The output's name must end in {' or '.join(suffixes)}, and {output} does not.")
    if not output.parent.is_dir():
        raise InputError(f"There is no folder {output.parent} to write {output.name} in.")


def write_table(content: pd.DataFrame | Distances, name: str, output: Path | None) -> None:
    from icdcore import export

    if output is None:
        # A new file may be opened in Excel. A pipe, or the middle of a file, must not get the mark.
        redirected = _file_behind(_STANDARD, sys.stdout)
        export.write_csv(content, sys.stdout.buffer, mark=redirected is not None and not redirected.st_size)
        return
    with replacing(output) as out:
        if output.suffix.lower() == ".xlsx":
            out.write(export.to_excel({name: content}))
        else:
            export.write_csv(content, out, mark=True)


def _file_behind(path: Path, stream: IO[str]) -> os.stat_result | None:
    """The ordinary file, if any, that `path` names. `-` names `stream`."""
    try:
        status = os.fstat(stream.fileno()) if path == _STANDARD else path.stat()
    except OSError:
        return None
    return status if stat.S_ISREG(status.st_mode) else None
