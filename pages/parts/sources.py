"""Where the data comes from: a sample, or the visitor's own file, which stays in their session."""

import hashlib
import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import streamlit as st

from icdcore import samples
from icdcore.cli.launcher import Launch
from icdcore.common.errors import InputError
from icdcore.groups import Groups
from icdcore.reading import Options, Reading, Upload, inspect, read_groups
from icdcore.table import Table
from pages.parts import settings, waiting
from pages.parts.cache import cached
from pages.parts.settings import Choice, Text

OWN = "file"
# What still makes sense on other data.
_PORTABLE = ("measures", "top", "data")


@dataclass(frozen=True)
class Request:
    """A file and how to read it. A path only ever comes from the command line."""

    file: Upload | Path
    options: Options


@dataclass(frozen=True)
class Source:
    key: str  # Tells apart everything that the table or its notes depend on.
    title: str
    table: Table
    sample: samples.Sample | None = None
    request: Request | None = None
    reading: Reading | None = None
    groups_file: str | None = None


@dataclass(frozen=True)
class _GroupsFile:
    name: str
    groups: Groups
    digest: str

    @classmethod
    def read(cls, name: str, file: Upload | str) -> "_GroupsFile":
        groups = read_groups(file)
        return cls(name, groups, hashlib.sha256(repr(groups).encode()).hexdigest())

    def added_to(self, source: Source) -> Source:
        key = source.key + self.digest
        table = cached(("grouped", key), lambda _: source.table.with_groups(self.groups), hold="grouped")
        return replace(source, key=key, table=table, groups_file=self.name)


def choice() -> Choice:
    own = st.session_state.get("own")
    launched = Launch.current().file
    name = own.title if own else Path(launched).name if launched else "Your own file"
    titles = {sample.name: sample.title for sample in samples.SAMPLES.values()}
    return Choice("data", {OWN: name} | titles, OWN if launched else samples.DEFAULT)


def switched(fresh: bool = False) -> None:
    """Put away the choices made for the data before, and bring back this data's unless it is `fresh`."""

    def belongs(key: str) -> bool:
        return key not in _PORTABLE and not key.startswith("learn") and not key.endswith(".tab")

    put_away, name = st.session_state.setdefault("put away", {}), choice().value
    put_away[st.session_state.get("showing")] = settings.forget(belongs), st.session_state.get("groups")
    earlier, st.session_state["groups"] = ({}, None) if fresh else put_away.get(name, ({}, None))
    settings.restore(earlier)
    st.session_state["showing"] = name
    dismiss_failure()
    _describe_in_address()


def offer(file: Upload | Path, options: Options | None = None) -> None:
    """From a callback: have the next run read this. If it cannot, the data loaded before stays."""
    if options is None:
        options = Options.of(json.loads(_linked_options().value)) if awaited() == file.name else Options()
    st.session_state["incoming"] = Request(file, options)


def failure() -> tuple[Request, InputError] | None:
    return st.session_state.get("failure")


def failure_message(page: str) -> str | None:
    """While other data is loaded, it shows only where it happened and on the Data page."""
    has_data = st.session_state.get("workspace") is not None
    if not (failed := failure()):
        return None
    if has_data and page not in ("data", st.session_state.setdefault("failed on", page)):
        return None
    kept = " The data loaded before is still shown." if has_data else ""
    hint = "" if page == "data" else " The Data page has the reading options."
    return f"{failed[0].file.name} could not be read. {failed[1]}{kept}{hint}"


def record_failure(request: Request, error: InputError) -> None:
    # A traceback would keep all that was read so far alive.
    error.__cause__ = error.__context__ = None
    st.session_state["failure"] = request, error.with_traceback(None)
    st.session_state.pop("failed on", None)


def dismiss_failure() -> None:
    st.session_state.pop("failure", None)


def awaited() -> str | None:
    """The name of the file that a link was made on, while it has not been given."""
    waiting_for_one = choice().value == OWN and "own" not in st.session_state
    return Text("file").value or None if waiting_for_one else None


def uploader(label: str, place: str, **look: Any) -> None:
    # A new key after each upload empties the widget, so the file is held and read only once.
    key = f"upload-{place}-{st.session_state.get('uploads', 0)}"

    def received() -> None:
        if file := st.session_state[key]:
            st.session_state["uploads"] = st.session_state.get("uploads", 0) + 1
            (use_groups if place == "groups" else offer)(Upload(file.name, file.getvalue()))

    st.file_uploader(label, key=key, on_change=received, **look)


def use_groups(file: Upload | None) -> None:
    st.session_state.pop("groups error", None)
    try:
        st.session_state["groups"] = file and _GroupsFile.read(file.name, file)
        Text("groups").set(file.name if file else None)
    except InputError as error:
        st.session_state["groups error"] = f"{file.name if file else ''}: {error}"


def current() -> Source | None:
    """None while the chosen data is not here yet: a file to upload, or a sample to download."""
    _read_incoming()
    name = st.session_state["showing"] = choice().value
    source: Source | None = st.session_state.get("own") if name == OWN else _sample(name)
    given: _GroupsFile | None = st.session_state.get("groups")
    if source and given:
        return given.added_to(source)
    if source and (linked := Text("groups").value):
        settings.remark(f"This link was made with the groups in {linked}. Upload them on the Data page.")
        Text("groups").set(None)
    return source


def download(name: str) -> None:
    with waiting.bar("Downloading") as progress:
        samples.load(name, download=True, progress=progress)


def _sample(name: str) -> Source | None:
    def load(progress: Any) -> Source:
        return Source(
            name, samples.SAMPLES[name].title, samples.load(name, progress=progress), samples.SAMPLES[name]
        )

    return cached(("sample", name), load, hold="sample") if samples.is_available(name) else None


def _read_incoming() -> None:
    launch = Launch.current()
    if launch.file and "launched" not in st.session_state:
        st.session_state["launched"] = True
        st.session_state["incoming"] = Request(Path(launch.file), Options.of(launch.options))
        st.session_state["quietly"] = True
    request: Request | None = st.session_state.get("incoming")
    if request is None:
        return
    before, expected = st.session_state.get("own"), awaited()
    try:
        source = _read(request, launch.groups if isinstance(request.file, Path) else None)
    except InputError as error:
        record_failure(request, error)
    else:
        st.session_state["own"] = source
        dismiss_failure()
        if not st.session_state.get("quietly"):
            same_file = before and before.request.file is request.file and choice().value == OWN
            choice().set(OWN)
            if same_file or expected == request.file.name:
                _describe_in_address()
            else:
                switched(fresh=True)
    # Only now, so that a run abandoned midway leaves the request for the next.
    del st.session_state["incoming"]
    st.session_state.pop("quietly", None)


def _read(request: Request, groups_file: str | None) -> Source:
    file = request.file
    if isinstance(file, Upload):
        content = hashlib.sha256(file.data).hexdigest()
    else:
        content = repr((file, *([file.stat().st_mtime_ns, file.stat().st_size] if file.is_file() else [])))
    key = repr((content, file.name, request.options))

    def read(progress: Any) -> Reading:
        return inspect(file, progress=progress, **request.options.given())

    if isinstance(file, Upload):  # Kept out of the shared cache, so that it ends with the visit.
        with waiting.bar("Reading") as progress:
            reading = read(progress)
    else:
        reading = cached(("launched", key), read, "Reading")
    source = Source(key, file.name, reading.table, None, request, reading)
    return _GroupsFile.read(Path(groups_file).name, groups_file).added_to(source) if groups_file else source


def _linked_options() -> Text:
    def check(text: str) -> None:
        try:
            Options.of(json.loads(text))
        except (ValueError, TypeError, RecursionError) as error:
            raise ValueError("those are not reading options") from error

    return Text("read", "{}", check)


def _describe_in_address() -> None:
    """A link cannot hold an upload, so it holds its name and how it was read."""
    own = st.session_state.get("own")
    if own and choice().value == OWN and isinstance(own.request.file, Upload):
        Text("file").set(own.title)
        _linked_options().set(json.dumps(own.request.options.given(), separators=(",", ":")))
