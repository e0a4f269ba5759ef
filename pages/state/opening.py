"""From the visitor's choices and files to the workspace of one run."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from typing import Any, cast

from icdcore.common.errors import InputError, quote_some
from icdcore.project import View
from pages.server.cache import cached
from pages.state import sources
from pages.state.screen import screen
from pages.state.store import store
from pages.state.workspace import Workspace


def open_workspace() -> Workspace | None:
    if (data := sources.current()) is None:
        return None
    now, problems = store(), dict[str, str]()
    choices = now.choices | {"data": [data.source.sample or sources.OWN]}
    extras = {"data": data, "script": screen().script, "fitted": data.fitted, "cache": _cache}
    found = Workspace.from_query(data.table, choices, problems, **extras)
    for key, expected in problems.items():
        now.reject(key, expected)
    asked = cast("Workspace", replace(found, source=data.source))
    workspace = _usable_view(_usable_filters(asked))
    asked.change(filters=workspace.filters, view=workspace.view, settings=workspace.settings)

    script, table = workspace.script, workspace.table
    script.know(table, "table", (table.digest, *table.notes))
    script.know(workspace, "project", (workspace.basis, repr(workspace.view)))
    screen().workspace = workspace
    return workspace


def _cache(key: Hashable, compute: Callable[[Any], Any], title: str = "", needs: int = 0) -> Any:
    kind = key[0] if isinstance(key, tuple) else key
    return cached(key, compute, title, f"{kind} {title}", needs)


def _usable_filters(workspace: Workspace) -> Workspace:
    """A link, or another reading of the file, may name what this table lacks. That is dropped, and said."""
    filters, original = workspace.filters, workspace.original
    known = _present(workspace, [name for pair in filters.merges for name in pair], "merge", shaped=False)
    filters = replace(filters, merges=tuple(pair for pair in filters.merges if set(pair) <= set(known)))
    workspace = replace(workspace, filters=filters)
    try:
        _ = workspace.shaped
    except InputError as error:
        store().remarks.append(f"{error} The filters on {original.row_count:,} rows are switched off.")
        workspace = replace(
            workspace, filters=replace(filters, where={}, start=None, end=None, transpose=False)
        )
    always, without = (
        _present(workspace, filters.always, "keep"),
        _present(workspace, filters.without, "remove"),
    )
    settings = dict(workspace.settings)
    if "probes" in settings.get("probe", {}):
        probes = list(_present(workspace, settings["probe"]["probes"], "use as probes"))
        settings["probe"] = {**settings["probe"], "probes": probes}
    filters = replace(workspace.filters, always=always, without=without)
    return replace(workspace, filters=filters, settings=settings)


def _usable_view(workspace: Workspace) -> Workspace:
    view, table = workspace.view, workspace.table
    if view.group and not (view.group[0] in table.item_data and len(workspace.members(*view.group))):
        lacking = f"group '{view.group[1]}'"
    elif view.around is not None and table.find(view.around) is None:
        lacking = f"item '{view.around}'"
    else:
        return replace(
            workspace, view=replace(view, selection=_present(workspace, view.selection, "look at"))
        )
    store().remarks.append(f"This data has no {lacking}, so the most frequent items are in view.")
    return replace(workspace, view=View(view.top))


def _present(
    workspace: Workspace, names: Iterable[str], purpose: str, shaped: bool = True
) -> tuple[str, ...]:
    tables = [workspace.original, *([workspace.shaped] if shaped else [])]
    found = {name: any(table.find(name) is not None for table in tables) for name in names}
    if gone := [name for name, there in found.items() if not there]:
        store().remarks.append(
            f"The data no longer has {quote_some(gone)}, which you had chosen to {purpose}."
        )
    return tuple(name for name, there in found.items() if there)
