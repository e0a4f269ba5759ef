"""A visitor's file, or the one named on the command line, as data to work on."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path

from icdcore.common.files import is_project
from icdcore.common.progress import Progress
from icdcore.measures.model import Model
from icdcore.project import Project, Source, costs, saved
from icdcore.reading import Options, Reading, Upload, inspect
from icdcore.reading.products import Join
from icdcore.table import Table
from pages.server import waiting
from pages.server.budget import BUDGET
from pages.server.cache import cached


@dataclass(frozen=True)
class Request:
    """A file and how to read it. A path only ever comes from the command line."""

    file: Upload | Path
    options: Options
    fallback: Options | None = None  # For when the options, which came from a link, do not fit this file.


@dataclass(frozen=True)
class Data:
    key: str  # Tells apart everything that the table or its notes depend on.
    source: Source
    table: Table
    request: Request | None = None
    reading: Reading | None = None
    products: Join | None = None
    fitted: tuple[Model, ...] = ()
    saved: Project | None = None  # If the file was a saved project.


def load(request: Request) -> Data:
    file, title = request.file, f"Reading {request.file.name}"
    options = {} if is_project(file.name) else request.options.given()
    key, source = repr((fingerprint(file), options)), Source(file=file.name, options=options)
    needs = costs.opening(saved.unpacked_size(file)) if is_project(file.name) else costs.reading(size(file))

    def read(progress: Progress) -> Data:
        if is_project(file.name):
            project = saved.read(file)
            credited = replace(source, origin=project.source.sample or project.source.origin)
            return Data(key, credited, project.original, request, fitted=tuple(project.fitted), saved=project)
        reading = inspect(file, progress=progress, **options)
        return Data(key, source, reading.table, request, reading)

    if isinstance(file, Path):
        return cached(("launched", key), read, title, needs=needs)
    # An upload stays out of the shared cache, so that it ends when it is replaced.
    with waiting.bar(title) as progress, BUDGET.reserve(needs, progress) as watched:
        return read(watched)


def size(file: Upload | Path) -> int:
    return len(file.data) if isinstance(file, Upload) else file.stat().st_size if file.is_file() else 0


def fingerprint(file: Upload | Path) -> str:
    if isinstance(file, Upload):
        return file.name + hashlib.sha256(file.data).hexdigest()
    return repr((file, size(file), file.stat().st_mtime_ns if file.is_file() else None))
