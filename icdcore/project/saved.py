"""The `.icd` file: a table, every choice about it, and what was slow to fit. See docs/projects.md."""

import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd
from scipy import sparse

import icdcore
from icdcore.common import limits
from icdcore.common.errors import InputError
from icdcore.common.files import is_project, replacing
from icdcore.common.ones import ones_matrix
from icdcore.measures import restore
from icdcore.project import costs
from icdcore.project.archive import Reader, Writer
from icdcore.reading import Upload
from icdcore.table import Table

VERSION = 1
SavedFile = str | os.PathLike[str] | bytes | Upload
_MANIFEST, _FORMAT = "project.json", "icdcore project"
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, SyntaxError, RuntimeError, MemoryError),
    *(ValueError, TypeError, LookupError, AttributeError, ArithmeticError),
)


class _Refusal(InputError):
    """A cause other than damage."""


def save(project: icdcore.Project, path: str | os.PathLike[str]) -> None:
    if not is_project(path):
        raise InputError(f"A project's name must end in .icd, and {path} does not.")
    with replacing(path) as out:
        write(project, out)


def to_bytes(project: icdcore.Project) -> bytes:
    write(project, out := BytesIO())
    return out.getvalue()


def write(project: icdcore.Project, out: IO[bytes]) -> None:
    table, choices, states = project.original, project.to_query(), {}
    for measure in project.measures:
        with suppress(InputError):  # A measure that refuses this table must not cost the user their work.
            states[measure] = _state(project, measure)
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        store = Writer(archive)
        manifest = {
            "format": _FORMAT,
            "version": VERSION,
            "choices": choices,
            "table": {
                "row_starts": store.array(table.matrix.indptr),
                "row_items": store.array(table.matrix.indices),
                "items": store.column(pd.Series(table.items, dtype="str")),
                "notes": table.notes,
                "row_data": store.frame(table.row_data),
                "item_data": store.frame(table.item_data),
                "levels": table.levels,
            },
            "models": {
                measure: {name: store.array(values) for name, values in state.items()}
                for measure, state in states.items()
                if state
            },
        }
        store.json(manifest, _MANIFEST)
        _require_size(archive, "The project")


def _state(project: icdcore.Project, measure: str) -> dict[str, Any]:
    model = project.model(measure)
    if model.state():  # The first neighbours asked for work out the levels of chance, which are slow too.
        key, needs = ("chance", project.model_key(measure)), costs.fitting(project.table, measure)
        project.cache(
            key,
            lambda p: model.neighbours(model.table.items[0], 1, progress=p),
            "Comparing with chance",
            needs,
        )
    return model.state()


def read(source: SavedFile, **extras: Any) -> icdcore.Project:
    """`extras` are those of `Project.from_query`."""
    with _opened(source) as archive:
        store = Reader(archive)
        manifest = store.json(_MANIFEST)
        if manifest["format"] != _FORMAT or manifest["version"] < 1:
            raise ValueError("another format")
        if manifest["version"] > VERSION:
            raise _Refusal(f"{_name(source)} was saved by a newer icdcore. Upgrade to open it.")
        choices = {str(key): list(map(str, texts)) for key, texts in manifest["choices"].items()}
        project = icdcore.Project.from_query(_table(store, manifest["table"]), choices, **extras)
        fitted = []
        for measure, files in manifest["models"].items():
            state = {name: store.array(file) for name, file in files.items()}
            fitted.append(restore(project.table, measure, project.parameters(measure), state))
        return replace(project, fitted=fitted)


def unpacked_size(source: SavedFile) -> int:
    with _opened(source) as archive:
        return _require_size(archive, _name(source))


@contextmanager
def _opened(source: SavedFile) -> Iterator[zipfile.ZipFile]:
    data = source.data if isinstance(source, Upload) else source
    if not isinstance(data, bytes) and not Path(data).is_file():
        raise InputError(f"There is no file {data}.")
    with BytesIO(data) if isinstance(data, bytes) else Path(data).open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                _require_size(archive, _name(source))
                if any(info.compress_type > zipfile.ZIP_DEFLATED for info in archive.infolist()):
                    raise ValueError("packed in a way that cannot be unpacked piece by piece")
                yield archive
        except _DAMAGE as error:
            if isinstance(error, InputError) and type(error) is not InputError:
                raise  # Such as a server's lack of memory.
            cause = f" {error}" if isinstance(error, InputError) else ""
            raise InputError(f"{_name(source)} is damaged, or is no icdcore project.{cause}") from error


def _require_size(archive: zipfile.ZipFile, name: str) -> int:
    size, most = sum(info.file_size for info in archive.infolist()), limits.MAX_UNPACKED_BYTES
    if size > most:
        raise _Refusal(f"{name} unpacks to {size / 2**30:.1f} GB, and the limit is {most / 2**30:g} GB.")
    return size


def _table(store: Reader, entry: dict[str, Any]) -> Table:
    starts, members = store.array(entry["row_starts"]), store.array(entry["row_items"])
    items = store.column(entry["items"]).astype("str").fillna("").tolist()
    # The compiled loops trust every position.
    checked = sparse.csr_array(
        (np.ones(len(members), np.bool_), members, starts), (len(starts) - 1, len(items))
    )
    checked.check_format(full_check=True)
    if (np.diff(checked.indptr) < 0).any():
        raise ValueError("rows overlap")
    matrix = ones_matrix(checked.indptr, checked.indices, len(items))
    row_data, item_data = store.frame(entry["row_data"]), store.frame(entry["item_data"])
    levels = tuple(item_data[entry["levels"]].columns)
    return Table(matrix, items, list(map(str, entry["notes"])), row_data, item_data, levels)


def _name(source: SavedFile) -> str:
    return (
        source.name
        if isinstance(source, Upload)
        else "The file"
        if isinstance(source, bytes)
        else str(source)
    )
