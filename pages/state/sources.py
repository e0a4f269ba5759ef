"""Where the data comes from: a sample, or the visitor's own files, which nobody else can see."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

import streamlit as st

from icdcore import samples
from icdcore.cli.launch import Launch
from icdcore.common.errors import InputError
from icdcore.common.home import APP_FOLDER
from icdcore.project import Source, costs, query
from icdcore.reading import Options, ReadingError, Upload, read_groups
from icdcore.reading.products import Join, join
from icdcore.table import Table
from pages.server import waiting
from pages.server.cache import cached, forget_results
from pages.state import links
from pages.state.loading import Data as Data
from pages.state.loading import Request as Request
from pages.state.loading import fingerprint, load, size
from pages.state.screen import screen
from pages.state.settings import Choice
from pages.state.store import kept, store

OWN = query.OWN_FILE
Side = Literal["products", "groups"]
_PORTABLE = ("measures", "top", "data")  # What still makes sense on other data.


@dataclass(frozen=True)
class Attachment:
    """A products file or a groups file, and the options of `with_item_data`."""

    file: Upload | Path
    options: Mapping[str, Any]
    key: str


@dataclass
class Files:
    own: Data | None = None
    incoming: Request | None = None
    failure: tuple[Request, InputError] | None = None
    failed_on: str | None = None
    asked_on: str | None = None  # The page to go back to once a question is answered.
    launched: bool = False
    showing: str | None = None
    # By data set, so that each finds its own again.
    attached: dict[tuple[str, Side], Attachment] = field(default_factory=dict)
    refused: dict[tuple[str, Side], InputError] = field(default_factory=dict)
    put_away: dict[str | None, dict[str, list[str]]] = field(default_factory=dict)


def files() -> Files:
    return kept(Files)


def choice() -> Choice:
    own, launched = files().own, Launch.current().file
    name = own.source.title if own else Path(launched).name if launched else "Your own file"
    titles = {sample.name: sample.title for sample in samples.SAMPLES.values()}
    return Choice("data", {OWN: name} | titles, OWN if launched else samples.DEFAULT)


def switched() -> None:
    """Put away the choices made for the data before, and bring back this data's."""

    def belongs(key: str) -> bool:
        return key not in _PORTABLE and not key.startswith("learn") and not key.endswith(".tab")

    now, name = files(), choice().value
    now.put_away[now.showing] = store().forget(belongs)
    store().choices |= now.put_away.pop(name, {})
    now.showing, now.failure = name, None


def offer(file: Upload | Path, options: Options | None = None) -> None:
    """Have the next run read this. If it cannot, the data loaded before stays."""
    files().incoming = Request(file, options or Options())
    if options is None and awaited():
        with suppress(InputError):
            files().incoming = Request(file, Options.of(_linked().options), Options())


def attach(side: Side, file: Upload | Path | None, options: Mapping[str, Any] | None = None) -> None:
    """Give the data in view a products or groups file, or with None take it away."""
    place = choice().value, side
    files().refused.pop(place, None)
    if options is None:
        options = _linked().product_options if side == "products" and place not in files().attached else {}
    if file is None:
        files().attached.pop(place, None)
        store().forget(lambda key: key == side or (side, key) == ("products", "join"))
    else:
        files().attached[place] = Attachment(file, options, repr((fingerprint(file), options)))


def attachment(side: Side) -> Attachment | None:
    return files().attached.get((choice().value, side))


def refusal(side: Side) -> str | None:
    """Why the attached file is not in use. It stays attached, so that other options can be tried."""
    error, given = files().refused.get((choice().value, side)), attachment(side)
    return f"{given.file.name}: {error}" if error and given else None


def failure_message(page: str, has_data: bool) -> str | None:
    """While other data is loaded, it shows only where it happened and on the Data page."""
    now = files()
    if now.failure is None:
        return None
    if _is_question(now.failure[1]):
        return None if page == "data" else f"{now.failure[0].file.name} waits for an answer on the Data page."
    now.failed_on = now.failed_on or page
    if has_data and page not in ("data", now.failed_on):
        return None
    before = " The data loaded before is still shown." if has_data else ""
    hint = "" if page == "data" else " The Data page has the reading options."
    return f"{now.failure[0].file.name} could not be read. {now.failure[1]}{before}{hint}"


def record_failure(request: Request, error: InputError) -> None:
    """A question is put at once, on the Data page."""
    now = files()
    now.failure, now.failed_on = (request, _bare(error)), None
    if _is_question(error) and screen().page != "data":
        now.asked_on = screen().page
        links.go("data")


def _is_question(error: InputError) -> bool:
    return isinstance(error, ReadingError) and bool(error.choices)


def _bare(error: InputError) -> InputError:
    """A traceback would keep all that was read so far alive."""
    error.__cause__ = error.__context__ = None
    return error.with_traceback(None)


def dismiss_failure() -> None:
    files().failure = files().asked_on = None


def awaited() -> str | None:
    """The name of the file that a link was made on, while it has not been given."""
    return store().get("file") or None if choice().value == OWN and files().own is None else None


def download(name: str) -> None:
    with waiting.bar("Downloading") as progress:
        samples.load(name, download=True, progress=progress)


def current() -> Data | None:
    """None while the chosen data is not here yet: a file to upload, or a sample to download."""
    _read_incoming()
    if store().going_to:  # A saved project opens on its own page, and a question on the Data page.
        st.rerun()
    data = unjoined()
    files().showing = choice().value
    if data is None:
        return None
    data = _joined(_joined(data, "products"), "groups")
    _describe_in_address(data)
    return data


def unjoined() -> Data | None:
    """The chosen data without its attachments."""
    if (name := choice().value) == OWN:
        return files().own
    if not samples.is_available(name):
        return None
    title = samples.SAMPLES[name].title
    table = cached(("sample", name), lambda progress: samples.load(name, progress=progress), title, "sample")
    return Data(name, Source(name), table)


def _joined(data: Data, side: Side) -> Data:
    if (given := attachment(side)) is None:
        return data

    def read(_: object) -> Table | Join:
        if side == "groups":
            return data.table.with_groups(read_groups(given.file))
        return join(data.table, given.file, **given.options)

    key, place = data.key + given.key, (choice().value, side)
    try:
        found = cached((side, key), read, f"Reading {given.file.name}", side, costs.reading(size(given.file)))
    except InputError as error:
        files().refused[place] = _bare(error)
        return data
    files().refused.pop(place, None)
    if isinstance(found, Table):
        return replace(data, key=key, table=found, source=replace(data.source, groups=given.file.name))
    source = replace(data.source, products=given.file.name, product_options=given.options)
    return replace(data, key=key, table=found.table, source=source, products=found)


def _read_incoming() -> None:
    now, launch = files(), Launch.current()
    if launch.file and not now.launched:
        request = Request(Path(launch.file), Options.of(launch.options))
        now.own, now.launched = _read(request), True
        if now.own and now.own.saved and not store().choices:  # A reload keeps the choices in its address.
            _restore(now.own)
        sides: dict[Side, str | None] = {"products": launch.products, "groups": launch.groups}
        for side, path in sides.items():
            if path:
                options = launch.product_options if side == "products" else {}
                now.attached[OWN, side] = Attachment(Path(path), options, fingerprint(Path(path)))
    if now.incoming is None:
        return
    if data := _read(now.incoming):
        _take(data)
        if now.asked_on:
            links.go(now.asked_on)
            now.asked_on = None
    now.incoming = None  # Only now, so that a run abandoned midway leaves the request for the next.


def _take(data: Data) -> None:
    """The work done so far stays, if this is much the same data: read another way, renamed, or a month on."""
    now, before, expected = files(), files().own, awaited()
    if before is None:
        alike = expected is not None
    else:
        known = sum(before.table.find(key) is not None for key in data.table.ids[:1000].tolist())
        same_file = before.request and data.request and before.request.file is data.request.file
        alike = bool(same_file) or known > min(len(data.table.items), 1000) / 2
    now.own, now.failure = data, None
    if choice().value != OWN:
        choice().set(OWN)
        switched()
    restoring = data.saved is not None and expected != data.source.file
    if restoring or not alike:
        now.showing = None
        switched()
        attach("products", None)
        attach("groups", None)
    if restoring:
        _restore(data)
    if before and before.table is not data.table:
        forget_results(but=now)


def _read(request: Request) -> Data | None:
    try:
        return load(request)
    except InputError as error:
        if request.fallback and request.options.given():
            return _read(Request(request.file, request.fallback))
        record_failure(request, error)
        return None


def _restore(data: Data) -> None:
    """Make a saved project's choices, and go to the page on which it was saved."""
    assert data.saved
    # The file stands for all the files that it was made from, and a sample's presets are spelt out.
    choices = replace(data.saved, source=data.source).to_query()
    page = choices.pop("page", [""])[-1]
    choices.pop("origin", None)
    store().follow_link(choices)
    if page in {file.parent.name for file in APP_FOLDER.glob("pages/*/page.py")}:
        links.go(page)


def _linked() -> Source:
    return query.Reader(store().choices).source()


def _describe_in_address(data: Data) -> None:
    """A link cannot hold an upload, so it holds its name and how it was read."""

    def describe(keys: tuple[str, ...], file: Upload | Path, options: Mapping[str, Any]) -> None:
        if isinstance(file, Upload):
            texts = file.name, json.dumps(options, separators=(",", ":")) if options else None
            for key, text in zip(keys, texts, strict=False):
                store().put(key, text)

    if data.request:
        describe(("file", "read"), data.request.file, data.source.options)
    if products := attachment("products"):
        describe(("products", "join"), products.file, products.options)
    if groups := attachment("groups"):
        describe(("groups",), groups.file, {})


def awaited_attachments() -> list[str]:
    """The names of the products and groups files that a link was made with, while they are not here."""
    sides: tuple[Side, ...] = ("products", "groups")
    return [store().get(side) for side in sides if store().get(side) and attachment(side) is None]
