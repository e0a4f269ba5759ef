"""The end of every page: the report, a link, and the Python behind what it shows."""

import re
from collections.abc import Hashable
from dataclasses import dataclass, field, replace

import streamlit as st

from icdcore.project import costs, saved
from icdcore.reading import Upload
from icdcore.report.sections import Section
from pages.state.screen import screen
from pages.state.store import kept, store
from pages.state.workspace import Workspace
from pages.widgets import downloads, text


@dataclass
class _Seen:
    """The last screen of each page and tab, for as long as the data and the settings stay."""

    basis: Hashable = None
    sections: dict[str, Section] = field(default_factory=dict)


def footer(workspace: Workspace) -> None:
    with st.container(horizontal=True, gap="xsmall", key="footer"):
        if workspace.measures and len(workspace.table.items) > 1:
            _report(workspace)
        _save(workspace)
        _link(workspace)
    panel = st.expander("Python for this view", icon=":material/code:", key="panel-python", on_change="rerun")
    if panel.open:
        panel.code(screen().script.text(workspace), "python")


def _report(workspace: Workspace) -> None:
    seen, now = kept(_Seen), screen()
    if seen.basis != workspace.basis:
        seen.basis, seen.sections = workspace.basis, {}
    here = Section(f"{now.page}/{now.tab}", workspace.view_words, now.blocks)
    sections = [section for section in seen.sections.values() if section.topic != here.topic]
    if now.page != "data":
        sections.insert(0, here)
    # Screens that show single rows must not be passed on by someone who has forgotten having seen them.
    seen.sections = {section.topic: section for section in sections if section.topic != "rows/nearest"}

    def make() -> str:
        from icdcore.report import project_report

        return project_report(workspace, workspace.item().value, sections)

    holds = "This screen and the others that you have looked at, in one file that opens offline."
    downloads.file_button("Report (HTML)", "report.html", make, help=holds)


def _save(workspace: Workspace) -> None:
    page = screen().page

    def make() -> bytes:
        return saved.to_bytes(replace(workspace, pages={**workspace.pages, "page": [page]}))

    name = re.sub(r"\W+", "-", workspace.source.sample or workspace.source.title.partition(".")[0])
    holds = "One file with all of your choices, to open again here. It contains the data, every row of it."
    needs = costs.saving(workspace.original)
    downloads.file_button(
        "Save project (with data)",
        f"{name or 'project'}.icd",
        make,
        needs,
        help=holds,
        icon=":material/save:",
    )


def _link(workspace: Workspace) -> None:
    panel = st.popover("Link to this view", icon=":material/link:", key="panel-link", on_change="rerun")
    if panel.open:
        with panel:
            st.code(f"{st.context.url}?{store().query}".removesuffix("?"), None, width=520)
            if workspace.data.request and isinstance(workspace.data.request.file, Upload):
                text.hint("It holds your settings but not your file, and will ask for it.")
