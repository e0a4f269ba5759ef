"""One cache for all visitors, bounded by size, in which the same request is computed once.

Streamlit's own caches hash only a sample of a large array, and cannot report progress or be abandoned.
Keys here hold a digest of the whole table and every setting.
"""

import sys
import threading
import time
from asyncio import AbstractEventLoop
from collections.abc import Callable, Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st
from cachetools import LRUCache

from icdcore.common.progress import Progress
from icdcore.measures.model import Model
from icdcore.table import Table
from pages.server import machine, visits, waiting
from pages.server.budget import BUDGET, MB

_MISSING = object()
_LARGEST_CACHE = 2048 * MB


class Cache:
    def __init__(self, most_bytes: int) -> None:
        self.most_bytes = most_bytes
        self._entries: LRUCache[Hashable, tuple[Any, int]] = LRUCache(most_bytes, lambda entry: entry[1])
        self._running: dict[Hashable, threading.Event] = {}
        self._lock = threading.Lock()

    @property
    def bytes(self) -> int:
        return int(self._entries.currsize)

    def peek(self, key: Hashable) -> Any:
        with self._lock:
            return self._entries.get(key, (_MISSING,))[0]

    def get[Value](self, key: Hashable, compute: Callable[[Progress], Value], progress: Progress) -> Value:
        """If someone else is computing it, wait; if they abandon it, take over."""
        mine = threading.Event()
        while (theirs := self._running.setdefault(key, mine)) is not mine:
            while not theirs.wait(0.05):
                progress(0, "Waiting for the same request")
        try:
            value: Value = self.peek(key)
            if value is _MISSING:
                value = compute(progress)
                self.store(key, value)
            return value
        finally:
            del self._running[key]
            mine.set()

    def store(self, key: Hashable, value: object) -> None:
        if (size := size_of(value) + 1024) <= self.most_bytes:
            with self._lock:
                self._entries[key] = value, size

    def discard(self, keys: Iterable[Hashable]) -> None:
        with self._lock:
            for key in keys:
                self._entries.pop(key, None)

    def shrink(self, by_bytes: int) -> bool:
        """Drops the least recently used, and says whether there was any."""
        with self._lock:
            before = self.bytes
            while self._entries and before - self.bytes < by_bytes:
                self._entries.popitem()
            return self.bytes < before


def size_of(value: object) -> int:
    """The bytes that keeping `value` keeps alive, but for a table or a model that it only refers to."""
    total, seen, waiting = 0, set(), [value]
    while waiting:
        part = waiting.pop()
        if id(part) in seen or callable(part) or (isinstance(part, Table | Model) and part is not value):
            continue
        seen.add(id(part))
        if isinstance(part, np.ndarray) and isinstance(part.base, np.ndarray):
            waiting.append(part.base)
        elif isinstance(part, np.ndarray | pd.Index | pd.Categorical):
            total += part.nbytes
        else:
            total += sys.getsizeof(part)
            if isinstance(part, dict):
                waiting += list(part.values())
            elif isinstance(part, list | tuple):
                waiting += part
            elif hasattr(part, "__dict__") and not isinstance(part, pd.DataFrame | pd.Series):
                waiting += list(vars(part).values())
    return total


CACHE = Cache(min(BUDGET.size // 2, _LARGEST_CACHE))


def forget_closed_tabs(after_seconds: float, loop: AbstractEventLoop) -> bool:
    """An upload ends with its visit, and so does all that was computed from it."""
    ended = visits.end_closed(after_seconds, loop)
    CACHE.discard([key for visit in ended for key in list(visit.private_keys)])
    return bool(ended)


def forget_results(but: object) -> None:
    """For when the visitor's file is replaced: all that they hold `but` this would keep its table alive."""
    visit = visits.current()
    CACHE.discard(list(visit.private_keys))
    visit.private_keys.clear()
    kept = {name: thing for name, thing in visit.belongings.items() if thing is but}
    visit.end()
    visit.belongings |= kept


def keep_tidy(loop: AbstractEventLoop) -> None:
    """Runs beside the server's `loop` for good."""
    BUDGET.reclaimers += [
        CACHE.shrink,
        lambda _: forget_closed_tabs(0, loop),
        lambda _: visits.release_idle(),
    ]
    while True:
        time.sleep(1)
        # A little before Streamlit's own time is up, after which a session can no longer be closed.
        if forget_closed_tabs(0.8 * st.get_option("server.disconnectedSessionTTL"), loop):
            time.sleep(1)
            machine.give_back_memory()


def cached[Value](
    key: Hashable, compute: Callable[[Progress], Value], title: str = "", hold: str = "", needs: int = 0
) -> Value:
    """`compute(progress)`, or what it gave before. It is refused if the bytes that it `needs` do not fit.

    The visitor also keeps the last value for each name in `hold`, so that neither other visitors nor a
    result too large for the cache make them compute what they are looking at again.
    """
    visit = visits.current()
    if (held := visit.held.get(hold)) and held[0] == key:
        return held[1]  # type: ignore[no-any-return]
    del held
    visit.held.pop(hold, None)

    def within_budget(progress: Progress) -> Value:
        if visit.has_uploaded:
            visit.private_keys.add(key)
        with BUDGET.reserve(needs, progress) as watched:
            return compute(watched)

    value: Value = CACHE.peek(key)
    if value is _MISSING:
        with waiting.bar(title) as progress:
            value = CACHE.get(key, within_budget, progress)
    if hold:
        visit.held[hold] = key, value
    return value


def on_request[Value](
    name: str, label: str, key: Hashable, compute: Callable[[Progress], Value], needs: int = 0
) -> Value | None:
    """Slow work behind a button, with a way to cancel. Once done it stays until `key` changes."""
    place = st.empty()
    if visits.current().held.get(name, (_MISSING,))[0] != key:
        if not place.button(label, key=f"run-{name}", type="primary", icon=":material/play_arrow:"):
            return None
        # Any click starts a new run of the page, which ends this one.
        place.button("Cancel", key=f"cancel-{name}", icon=":material/stop:")
    try:
        return cached(key, compute, hold=name, needs=needs)
    finally:
        place.empty()
