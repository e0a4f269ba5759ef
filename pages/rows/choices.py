"""The measures that apply to rows."""

from icdcore.common.errors import InputError
from icdcore.measures import MEASURES
from icdcore.measures.matrix import Distances
from pages.state.settings import Choice
from pages.state.workspace import Workspace


def row_results(workspace: Workspace) -> list[Distances]:
    """Those that also give a distance between rows."""
    results = [workspace.result(name) for name in workspace.measures if MEASURES[name].family != "names"]
    if not results:
        raise InputError("Edit distance compares names, not rows. Add another measure in the sidebar.")
    return results


def smoothing_choice(workspace: Workspace) -> Choice:
    """The context measure that smooths rows."""
    if not workspace.context_measures:
        raise InputError("This needs a context measure. Add ICD in the sidebar.")
    return workspace.measure("smooth", workspace.context_measures, "icd")
