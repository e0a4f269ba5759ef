"""What a visitor can take away: files, the report, a link, and the Python behind a view."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from icdcore import export
from icdcore.export.script import Name, call, script
from icdcore.measures.matrix import Distances
from icdcore.reading import Upload
from pages.parts import settings, text
from pages.parts.cutting import chosen_clusters
from pages.parts.workspace import CHOSEN, TITLES, Workspace

Parameters = Mapping[str, Mapping[str, Any]]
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


def footer(
    workspace: Workspace, view: Sequence[str], measures: Parameters | None = None, matrices: bool = False
) -> None:
    """The end of every page. `view` prints its numbers from `table` and the `results` of `measures`."""
    with st.container(horizontal=True, gap="xsmall", key="footer"):
        if CHOSEN.value and len(workspace.table.items) > 1:
            _report(workspace)
        if matrices:
            with st.popover("Distance matrices", icon=":material/grid_on:"):
                for result in workspace.results():
                    _matrix(result)
        _link(workspace)
    _python(workspace, view, measures)


def _matrix(result: Distances) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        table_buttons(f"{TITLES[result.measure]} matrix", result.measure, lambda: result, result.shape)


def _report(workspace: Workspace) -> None:
    measures, source = _chosen(workspace), workspace.source
    about: dict[str, Any] = {
        "title": source.title,
        "credit": source.sample.credit if source.sample else "",
        "focus": workspace.item().value,
        "clusters": chosen_clusters(workspace),
    }

    def make() -> str:
        from icdcore.report import report

        return report(workspace.table, [workspace.result(*chosen) for chosen in measures.items()], **about)

    holds = "Neighbours, pairs, heatmaps and your clusters, in one file that opens offline."
    file_button("Report (HTML)", "report.html", make, help=holds)


def _link(workspace: Workspace) -> None:
    panel = st.popover("Link to this view", icon=":material/link:", key="panel-link", on_change="rerun")
    if panel.open:
        with panel:
            st.code(f"{st.context.url}?{settings.query()}".removesuffix("?"), None, width=520)
            if workspace.source.request and isinstance(workspace.source.request.file, Upload):
                text.caption("It holds your settings but not your file, and will ask for it.")


def _chosen(workspace: Workspace) -> Parameters:
    return {measure: workspace.parameters(measure) for measure in CHOSEN.value}


def _python(workspace: Workspace, view: Sequence[str], measures: Parameters | None) -> None:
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
    measures = _chosen(workspace) if measures is None else measures
    panel.code(script(loading, workspace.filters, measures, view), "python")


def printed(tables: Sequence[str]) -> list[str]:
    return [f"print({table}.to_string())" for table in tables]
