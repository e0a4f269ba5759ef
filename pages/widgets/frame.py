"""One run of any page: what comes before it, and what after."""

from collections.abc import Callable

import streamlit as st

from icdcore.common.errors import InputError, quote_some
from pages.state import links, screen, sources
from pages.state.opening import open_workspace
from pages.state.store import store
from pages.state.workspace import NoData
from pages.widgets import downloads, missing_data, sidebar, takeaway, text


def show(page: str, run: Callable[[], object]) -> None:
    links.follow(page)
    screen.begin(page)
    links.write_address(last=False)
    messages, workspace = st.empty(), None
    try:
        if page != "learn":  # The lessons bring their own data.
            try:
                workspace = open_workspace()
            finally:
                sidebar.show(workspace)
        with screen.reported():
            run()
        if workspace:
            takeaway.footer(workspace)
    except NoData:
        missing_data.show()
    except InputError as error:
        text.notes(error.args, "error")
    with messages:
        _messages(page, workspace is not None)
    links.write_address(downloads.prepare(), last=True)


def _messages(page: str, has_data: bool) -> None:
    remarks, store().remarks = store().remarks, []
    if has_data and (names := sources.awaited_attachments()):
        remarks.append(f"This link was made with {quote_some(names)}, which you can upload on the Data page.")
    if failure := sources.failure_message(page, has_data):
        text.error(failure)
    else:
        text.notes(remarks, "warning")
