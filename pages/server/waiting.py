"""The progress bar, which is also what lets a newer click abandon older work."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape

import streamlit as st

from icdcore.common.progress import Progress

_QUIET_SECONDS, _REFRESH_SECONDS = 0.3, 0.1
_run = threading.local()


def reserve_bar() -> None:
    """One fixed place, since an element that came and went would make all later charts start again."""
    _run.place = st.empty()


@contextmanager
def bar(title: str = "") -> Iterator[Progress]:
    """A callback for `icdcore`. Quick work shows nothing."""
    place = getattr(_run, "place", None)  # There is none in a download, which runs apart from the page.
    due, shown = time.monotonic() + _QUIET_SECONDS, False

    def progress(done: float, text: str) -> None:
        nonlocal due, shown
        if place is None:
            return
        st.session_state.get("visit")  # Any look at the state ends a run that has been replaced.
        if time.monotonic() >= due:
            due, shown = time.monotonic() + _REFRESH_SECONDS, True
            words = escape(": ".join(part for part in (title, text) if part))
            place.html(f'<div class="icd-progress" role="status">{words}<progress value="{done:.3f}"></div>')

    try:
        yield progress
    finally:
        if shown and place is not None:
            place.empty()
