"""Moving between places, the address, and the browser's Back button."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qs

import streamlit as st

from pages.state.store import store
from pages.static import frontend


def is_place(key: str) -> bool:
    """Whether a choice says where the visitor is. Back restores only these, so it never undoes work."""
    return key in ("item", "other", "learn.lesson", "learn.step") or key.endswith(".tab")


def go(page: str, choices: Mapping[str, str | None] | None = None) -> None:
    """From a callback: make these choices, and show the top of the page in this folder of `pages/`."""
    for key, value in (choices or {}).items():
        store().put(key, value)
    store().going_to = page
    store().jumps += 1


def open_item(item: str) -> None:
    go("items", {"item": item, "other": None, "items.tab": None})


def open_pair(first: str, second: str, measure: str | None = None) -> None:
    """Why these two items are as close as they are, under `measure` if the click was on one."""
    if first == second:
        return open_item(first)
    under = {"why": measure} if measure else {}
    return go("items", {"item": first, "other": second, "items.tab": "pair"} | under)


def follow(page: str) -> None:
    """A callback may not change the page, so the run after it does."""
    now = store()
    wanted, now.going_to = now.going_to, None
    if wanted not in (None, page):
        # With any other query, Streamlit would first put the page being left into the history again.
        st.switch_page(f"pages/{wanted}/page.py", query_params=now.address)


def write_address(download: Mapping[str, str] | None = None, *, last: bool) -> None:
    """Early in a run, so that a reload during long work loses nothing, and again as its last act."""
    now = store()
    now.runs += 1
    now.address = dict(now.choices)
    data = {
        "query": now.query,
        "place": repr(sorted(choice for choice in now.choices.items() if is_place(choice[0]))),
        "visit": now.name,
        "jumps": now.jumps,
        "returned": now.returned,
        "run": now.runs,
        "last": last,
        "download": download,
    }
    if last:
        frontend.address(key="unseen-end", data=data)
    else:
        frontend.address(data=data, **frontend.listening("unseen-address", returned=_returned))


def _returned(to: Mapping[str, Any]) -> None:
    """After Back or Forward; or `whole`, once a page that stayed open meets a restarted server."""
    now, choices = store(), parse_qs(str(to["query"]), keep_blank_values=True)
    now.returned = to["at"]
    if to["whole"]:
        now.follow_link(choices)
    else:
        now.forget(is_place)
        now.choices |= {key: texts for key, texts in choices.items() if is_place(key)}
