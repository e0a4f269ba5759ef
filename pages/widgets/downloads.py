"""Files to take away. A click runs the page again, and the file is made from that very run.

Streamlit's own button would answer from the run before, which lacks whatever was typed just before the click.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st
from starlette.responses import Response

from icdcore import export
from icdcore.common.errors import InputError
from icdcore.project import costs
from pages.server import waiting
from pages.server.budget import BUDGET
from pages.state.screen import screen
from pages.state.served import Served
from pages.state.store import kept, store
from pages.widgets import text


@dataclass
class _Outbox:
    file: Served | None = None


def file_button(label: str, name: str, make: Callable[[], bytes | str], needs: int = 0, **look: Any) -> None:
    """`make` runs only after a click, at the end of the run, with so many bytes as it `needs` set aside."""

    def within_budget() -> bytes | str:
        with waiting.bar() as progress, BUDGET.reserve(needs, progress):
            return make()

    screen().files[name] = within_budget
    look.setdefault("icon", ":material/download:")
    if refusal := BUDGET.refusal(needs):
        look |= {"disabled": True, "help": refusal}
    st.button(label, f"download-{name}", on_click=_want, args=[name], **look)


def table_buttons(label: str, name: str, make: Callable[[], Any], shape: tuple[int, ...] = (1, 1)) -> None:
    """CSV, and Excel if a table of this `shape` fits."""
    needs, fits = costs.download(*shape), export.fits_excel(*shape)
    file_button(f"{label} (CSV)", f"{name}.csv", lambda: export.to_csv(make()), needs)
    look = {"disabled": not fits, "help": None if fits else "Too large for a workbook. Use CSV."}
    file_button("Excel", f"{name}.xlsx", lambda: export.to_excel({name: make()}), needs * fits, **look)


def prepare() -> dict[str, str] | None:
    """The link by which the browser fetches the file that was asked for. It works once."""
    name, link = store().wanted_file, None
    try:
        if name in screen().files:
            outbox = kept(_Outbox)
            outbox.file = Served(partial(_hand_over, outbox, screen().files[name]()))
            link = {"href": outbox.file.url, "download": name}
    except InputError as error:
        with st.container(key="refusal"):
            text.notes(error.args, "error")
    store().wanted_file = None  # Only now, so that a run abandoned midway leaves the wish for the next.
    return link


def _want(name: str) -> None:
    store().wanted_file = name


def _hand_over(outbox: _Outbox, content: bytes | str, _: object) -> Response:
    outbox.file = None
    return Response(
        content, headers={"Content-Disposition": "attachment"}, media_type="application/octet-stream"
    )
