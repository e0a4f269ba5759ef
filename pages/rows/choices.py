"""What the tabs share: the measures that apply to rows, and the rows' own columns."""

import pandas as pd

from icdcore.common.errors import InputError
from icdcore.common.limits import MAX_DENSE_CONTEXT
from icdcore.measures import MEASURES
from icdcore.measures.model import Model
from pages.server.cache import cached
from pages.state.settings import Choice
from pages.state.workspace import TITLES, Workspace
from pages.widgets import text

_MOST_VALUES = 500
_QUICK = 200_000  # Ones in a table whose slower answers need no button.


def row_measures(workspace: Workspace) -> list[str]:
    """Those that also give a distance between rows."""
    if not (names := [name for name in workspace.measures if MEASURES[name].family != "names"]):
        raise InputError("Edit distance compares names, not rows. Add another measure in the sidebar.")
    return names


def leading(workspace: Workspace) -> Model:
    names = row_measures(workspace)
    return workspace.model(workspace.leading if workspace.leading in names else names[-1])


def side_by_side(workspace: Workspace) -> list[Model]:
    """Every such measure, the leading one first. On a catalogue, where each takes a while, the one chosen."""
    names = sorted(row_measures(workspace), key=lambda name: name != workspace.leading)
    if len(workspace.table.items) > MAX_DENSE_CONTEXT and len(names) > 1:
        names = [workspace.measure("rows.measure", names).buttons("Measure", label_visibility="collapsed")]
    return [workspace.model(name) for name in names]


def context_measure(workspace: Workspace) -> Choice:
    """The measure that says which items can stand in for each other."""
    if not workspace.context_measures:
        raise InputError("This needs a context measure. Add Balanced ICD in the sidebar.")
    return workspace.measure("smooth", workspace.context_measures)


def warnings(*models: Model) -> None:
    text.notes([f"{TITLES[m.measure]}: {note}" for m in models if m.run for note in m.run.notes], "warning")


def is_small(workspace: Workspace) -> bool:
    return workspace.table.matrix.nnz <= _QUICK and workspace.table.row_count <= 10_000


def kinds_of_row(workspace: Workspace) -> dict[str, list[str]]:
    """The columns that sort rows into kinds, the label first, each with its values from the most frequent."""
    frame = workspace.table.row_data

    def values(column: pd.Series) -> list[str]:
        counts = column.value_counts()
        return [str(value) for value in counts.index[counts > 0][: _MOST_VALUES + 1]]

    def listed(_: object) -> dict[str, list[str]]:
        columns = sorted(
            frame.columns.difference(["id", "customer", "time"]), key=lambda name: name != "label"
        )
        found = {name: values(frame[name]) for name in columns}
        return {name: kinds for name, kinds in found.items() if 2 <= len(kinds) <= _MOST_VALUES}

    return cached(("kinds of row", workspace.table.digest), listed)
