"""The files named on the command line, and the project that they make."""

from __future__ import annotations

import json
import os
import sys
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import icdcore
from icdcore.common.errors import InputError
from icdcore.common.files import is_project

if TYPE_CHECKING:
    from icdcore.common.progress import Progress
    from icdcore.reading import Reading

_VARIABLE = "ICD_LAUNCH"
_JOIN_OPTIONS = {"item_key": "key", "item_name": "name", "item_level": "groups"}


@dataclass(frozen=True)
class Launch:
    """The only way a path reaches the server: nothing in the browser can name one."""

    file: str | None = None
    options: dict[str, Any] = field(default_factory=dict)
    groups: str | None = None
    products: str | None = None
    product_options: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, file: Path | None, given: dict[str, Any]) -> Launch:
        """From the command's reading options, which are checked before anything is read."""
        options = dict(given)
        groups, products = options.pop("groups", None), options.pop("item_data", None)
        joining = {name: options.pop(flag) for flag, name in _JOIN_OPTIONS.items() if flag in options}
        icdcore.reading.Options.of(options)
        if file is None and given:
            raise InputError("Reading options need a FILE to read.")
        if file and is_project(file) and options:
            raise InputError(f"{file.name} is a saved project, so reading options do not apply.")
        if joining and not products:
            raise InputError("--item-key, --item-name and --item-level need --item-data FILE.")
        for path in groups, products:
            if path and not path.exists():
                raise InputError(f"There is no file {path}.")
        return cls(_whole_path(file), options, _whole_path(groups), _whole_path(products), joining)

    @classmethod
    def current(cls) -> Launch:
        return cls(**json.loads(os.environ.get(_VARIABLE, "{}")))

    def publish(self) -> None:
        os.environ[_VARIABLE] = json.dumps(asdict(self))

    @property
    def paths(self) -> list[Path]:
        return [Path(path) for path in (self.file, self.groups, self.products) if path]

    def open(self, progress: Progress | None = None) -> tuple[icdcore.Project, Reading | None]:
        """The project, and how its file was read unless that is a saved project."""
        from icdcore.project import Project, Source

        assert self.file
        if is_project(self.file):
            project, found = Project.open(self.file), None
        else:
            data = sys.stdin.buffer if self.file == "-" else self.file
            found = icdcore.reading.inspect(data, progress=progress, **self.options)
            project = Project(found.table, source=Source(file=Path(self.file).name, options=self.options))
        table, source = project.original, project.source
        if self.products:
            table = table.with_item_data(self.products, **self.product_options)
            source = replace(source, products=Path(self.products).name, product_options=self.product_options)
        if self.groups:
            table = table.with_groups(icdcore.read_groups(self.groups))
            source = replace(source, groups=Path(self.groups).name)
        return replace(project, original=table, source=source), found


def _whole_path(path: Path | None) -> str | None:
    return None if path is None else "-" if str(path) == "-" else str(path.absolute())
