"""Taking a file from the visitor."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from icdcore.reading import Upload
from pages.server import visits
from pages.state import sources
from pages.state.store import store


def uploader(label: str, place: str, take: Callable[[Upload], object] = sources.offer, **look: Any) -> None:
    """`place` is unique on the page. A new key after each upload empties the widget."""
    key = f"upload-{place}-{store().uploads}"

    def received() -> None:
        if file := st.session_state[key]:
            store().uploads += 1
            take(visits.take_upload(file))

    st.file_uploader(label, key=key, on_change=received, max_upload_size=visits.upload_limit_mb(), **look)
