"""One cache for all visitors, bounded by size, in which the same request is computed once.

Streamlit's own caches hash only a sample of a large array, and cannot report progress or be abandoned.
Keys here hold a digest of the whole table and every setting.
"""

import os
import sys
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import streamlit as st

from icdcore.common.progress import Progress
from pages.parts import waiting

Value = TypeVar("Value")
_MISSING = object()


class Cache:
    def __init__(self, most_bytes: int) -> None:
        self.most_bytes, self.bytes = most_bytes, 0
        self._entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._running: dict[Hashable, threading.Event] = {}
        self._lock = threading.Lock()

    def peek(self, key: Hashable) -> Any:
        with self._lock:
            if key not in self._entries:
                return _MISSING
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def get(self, key: Hashable, compute: Callable[[Progress], Value], progress: Progress) -> Value:
        """If someone else is computing it, wait; if they abandon it, take over."""
        mine = threading.Event()
        while (theirs := self._running.setdefault(key, mine)) is not mine:
            while not theirs.wait(0.05):
                progress(0, "Waiting for the same request")
        try:
            value: Value = self.peek(key)
            if value is _MISSING:
                value = compute(progress)
                self._store(key, value)
            return value
        finally:
            del self._running[key]
            mine.set()

    def _store(self, key: Hashable, value: object) -> None:
        size = size_of(value) + 1024
        with self._lock:
            if size <= self.most_bytes:
                self._entries[key] = value, size
                self.bytes += size
            while self.bytes > self.most_bytes:
                self.bytes -= self._entries.popitem(last=False)[1][1]


def size_of(value: object) -> int:
    """The bytes that keeping `value` keeps alive."""
    total, seen, waiting = 0, set(), [value]
    while waiting:
        part = waiting.pop()
        if id(part) in seen or callable(part):
            continue
        seen.add(id(part))
        if isinstance(part, np.ndarray) and isinstance(part.base, np.ndarray):
            waiting.append(part.base)
        elif isinstance(part, np.ndarray | pd.Index | pd.Categorical):
            total += part.nbytes
        else:
            total += sys.getsizeof(part)
            if isinstance(part, dict):
                waiting += part.values()
            elif isinstance(part, list | tuple):
                waiting += part
            elif hasattr(part, "__dict__") and not isinstance(part, pd.DataFrame | pd.Series):
                waiting += vars(part).values()
    return total


CACHE = Cache(int(os.environ.get("ICD_MEMORY_MB", "512")) * 2**20)


def cached(key: Hashable, compute: Callable[[Progress], Value], title: str = "", hold: str = "") -> Value:
    """`compute(progress)`, or what it gave before.

    The visitor also keeps the last value for each name in `hold`, so that neither other visitors nor a
    result too large for the cache make them compute what they are looking at again.
    """
    held: dict[str, tuple[Hashable, Any]] = st.session_state.setdefault("held", {}) if hold else {}
    if hold in held and held[hold][0] == key:
        return held[hold][1]  # type: ignore[no-any-return]
    held.pop(hold, None)
    value: Value = CACHE.peek(key)
    if value is _MISSING:
        with waiting.bar(title) as progress:
            value = CACHE.get(key, compute, progress)
    held[hold] = key, value
    return value


def on_request(name: str, label: str, key: Hashable, compute: Callable[[Progress], Value]) -> Value | None:
    """Slow work behind a button, with a way to cancel. Once done it stays until `key` changes."""
    held = st.session_state.setdefault("held", {})
    place = st.empty()
    if name not in held or held[name][0] != key:
        if not place.button(label, key=f"run-{name}", type="primary", icon=":material/play_arrow:"):
            return None
        # Any click starts a new run of the page, which ends this one.
        place.button("Cancel", key=f"cancel-{name}", icon=":material/stop:")
    try:
        return cached(key, compute, hold=name)
    finally:
        place.empty()
