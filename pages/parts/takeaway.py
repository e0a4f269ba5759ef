"""What a visitor can take away: files, the report, and the Python behind a view."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from icdcore import export
from icdcore.matrix import Distances
from icdcore.script import Name, call, script
from pages.parts.workspace import TITLES, Workspace

RESULTS = Name("list(results.values())")
TABLE = Name("table")
COMPARISON = "comparison = icdcore.Comparison(table, results.values())"
_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "html": "text/html",
}


def file_button(label: str, name: str, make: Callable[[], bytes | str], **look: Any) -> None:
    """`make` runs only on a click, and apart from the page, so it may not read settings."""
    kind = _TYPES.get(name.rpartition(".")[2], "text/plain")
    look = {"icon": ":material/download:", "on_click": "ignore"} | look
    st.download_button(label, make, name, kind, key=f"download-{name}", **look)


def table_buttons(label: str, name: str, make: Callable[[], Any], shape: tuple[int, ...] = (1, 1)) -> None:
    """CSV, and Excel if a table of this `shape` fits."""
    file_button(f"{label} (CSV)", f"{name}.csv", lambda: export.to_csv(make()))
    fits = export.fits_excel(*shape)
    reason = None if fits else "Too large for a workbook. Use CSV."
    file_button(
        "Excel", f"{name}.xlsx", lambda: export.to_excel({name: make()}), disabled=not fits, help=reason
    )


def matrices(workspace: Workspace) -> None:
    def buttons(result: Distances) -> None:
        with st.container(horizontal=True, gap="xsmall"):
            table_buttons(f"{TITLES[result.measure]} matrix", result.measure, lambda: result, result.shape)

    for result in workspace.results():
        buttons(result)


def report_button(workspace: Workspace) -> None:
    results, item = workspace.results(), workspace.item().value
    credit = workspace.source.sample.credit if workspace.source.sample else ""

    def make() -> str:
        from icdcore.report import report

        return report(workspace.table, results, title=workspace.source.title, item=item, credit=credit)

    file_button("Report (HTML)", "report.html", make, type="primary", help="One file that opens offline.")


def python(
    workspace: Workspace, view: Sequence[str], measures: Mapping[str, Mapping[str, Any]] | None = None
) -> None:
    """The script for this view. `view` prints its numbers from `table` and `results`."""
    panel = st.expander("Python for this view", icon=":material/code:", key="panel-python", on_change="rerun")
    if not panel.open:
        return
    source = workspace.source
    if source.request:
        loading = [f"table = {call('icdcore.read', source.title, **source.request.options.given())}"]
    else:
        assert source.sample
        fetch = {"download": True} if source.sample.public else {}
        loading = [f"table = {call('icdcore.samples.load', source.sample.name, **fetch)}"]
    if source.groups_file:
        loading.append(
            f"table = {call('table.with_groups', Name(call('icdcore.read_groups', source.groups_file)))}"
        )
    if measures is None:
        measures = {measure: workspace.parameters(measure) for measure in workspace.measures}
    panel.code(script(loading, workspace.filters, measures, view), "python")


def printed(tables: Sequence[str]) -> list[str]:
    return [f"print({table}.to_string())" for table in tables]
