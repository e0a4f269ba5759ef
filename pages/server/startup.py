"""From the command to the first chart. Nothing heavy is imported here: a thread does that meanwhile."""

import asyncio
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module

import streamlit as st
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import Route

from icdcore.cli.launcher import rest_idle_blas
from icdcore.figures.assets import PLOTLY_JS
from pages.server import waiting
from pages.server.gate import Gate
from pages.static import frontend

_ready = threading.Event()
_once = threading.Lock()
_stage = [0.0, "Loading the libraries"]


async def _plotly(_: Request) -> FileResponse:
    # A stated encoding spares the file from being compressed again for every visitor.
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Content-Encoding": "identity"}
    return FileResponse(PLOTLY_JS, headers=headers, media_type="text/javascript")


# The second route serves a server that has a base path.
ROUTES = [Route(f"{base}/{frontend.PLOTLY_NAME}", _plotly) for base in ("", "/{base:path}")]
MIDDLEWARE = [Middleware(Gate)]


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    _begin()
    threading.Thread(target=_keep_tidy, args=[asyncio.get_running_loop()], daemon=True).start()
    if not st.get_option("server.headless"):
        # Streamlit opens a browser for a plain script, but not for an `st.App`.
        threading.Timer(0.2, lambda: webbrowser.open(_own_address())).start()
    yield


def _own_address() -> str:
    host, port, base = (st.get_option(f"server.{name}") for name in ("address", "port", "baseUrlPath"))
    host = "localhost" if host in (None, "0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    return f"{scheme}://{host}:{port}/{base.strip('/')}".rstrip("/")


def open_page() -> None:
    """Wait in sight for the libraries and the compiled loops."""
    waiting.reserve_bar()
    with st.container(key="unseen-timer"):
        _rerun_on_reconnecting()
    _begin()
    if not _ready.is_set():
        with waiting.bar() as progress:
            while not _ready.wait(0.05):
                progress(*_stage)  # type: ignore[arg-type]


@st.fragment(run_every=24 * 3600)
def _rerun_on_reconnecting() -> None:
    """Only a page with a timer runs again when its server is back. Another would drop its next upload."""


def _begin() -> None:
    if _once.acquire(blocking=False):
        rest_idle_blas()
        threading.Thread(target=_warm_up, name="icdcore-warm-up", daemon=True).start()


def _warm_up() -> None:
    def announce(done: float, text: str) -> None:
        _stage[:] = done, text

    try:
        import_module("pages.server.warm_up").prepare(announce)
    finally:
        _ready.set()


def _keep_tidy(loop: asyncio.AbstractEventLoop) -> None:
    _ready.wait()
    import_module("pages.server.cache").keep_tidy(loop)
