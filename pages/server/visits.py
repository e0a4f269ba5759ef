"""What each visitor holds, kept where it can be let go.

Left alone, Streamlit keeps every upload and callback of a visit, and a closed tab's until another closes.
Its documented names cannot end those, so this module alone reaches into its runtime.
"""

import asyncio
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

import icdcore
from icdcore.project import costs
from pages.server.budget import BUDGET, MB

if TYPE_CHECKING:
    from streamlit.runtime.uploaded_file_manager import UploadedFile

_IDLE_SECONDS = 600
_visits: dict[str, Visit] = {}


@dataclass(eq=False)
class Visit:
    belongings: dict[str, Any] = field(default_factory=dict)
    held: dict[str, tuple[Hashable, Any]] = field(default_factory=dict)  # Results in view, with their keys.
    callbacks: dict[str, Callable[[], object]] = field(default_factory=dict)
    private_keys: set[Hashable] = field(default_factory=set)  # What it has had computed since an upload.
    has_uploaded: bool = False
    last_run: float = field(default_factory=time.monotonic)
    last_connected: float = field(default_factory=time.monotonic)

    def end(self) -> None:
        self.belongings.clear()
        self.held.clear()
        self.callbacks.clear()


def current() -> Visit:
    """Work apart from any page, such as a search, gets a visit that holds nothing."""
    context = get_script_run_ctx(suppress_warning=True)
    if context is None:
        return Visit()
    if "visit" not in st.session_state:
        st.session_state["visit"] = Visit()
    visit: Visit = st.session_state["visit"]
    visit.last_run = visit.last_connected = time.monotonic()
    _visits[context.session_id] = visit
    return visit


def belongings() -> dict[str, Any]:
    """The place for anything large. It is emptied once the tab has closed."""
    return current().belongings


def callback(name: str, function: Callable[[], object]) -> Callable[[], object]:
    """For a widget: it calls the latest `function` of this name, and keeps no earlier table alive."""
    current().callbacks[name] = function
    return lambda: current().callbacks.get(name, lambda: None)()


def upload_limit_mb() -> int:
    """The largest file that the budget could read."""
    fitting = costs.largest_file(BUDGET.largest_work) // MB
    return max(min(fitting, int(st.get_option("server.maxUploadSize"))), 1)


def take_upload(file: UploadedFile) -> icdcore.reading.Upload:
    """Streamlit would keep its own copy, of every file given, until the visit ends."""
    context = get_script_run_ctx()
    assert context
    context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
    current().has_uploaded = True
    return icdcore.reading.Upload(file.name, file.getvalue())


def end_closed(after_seconds: float, loop: asyncio.AbstractEventLoop) -> list[Visit]:
    """Ends the visits whose tabs have been gone so long. Until then, a lost connection loses nothing."""

    async def close(session: str) -> None:
        runtime.get_instance().close_session(session)

    ended = []
    for session, visit in list(_visits.items()):
        if runtime.get_instance().is_active_session(session):
            visit.last_connected = time.monotonic()
        elif time.monotonic() - visit.last_connected >= after_seconds and _visits.pop(session, None) is visit:
            asyncio.run_coroutine_threadsafe(close(session), loop).result()
            visit.end()
            ended.append(visit)
    return ended


def release_idle() -> bool:
    """Lets go of the results of tabs that were left open. They are computed again on the next click."""
    idle = [v for v in list(_visits.values()) if v.held and time.monotonic() - v.last_run > _IDLE_SECONDS]
    for visit in idle:
        visit.held.clear()
    return bool(idle)
