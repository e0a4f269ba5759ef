"""Checks on each HTTP request, before Streamlit sees it."""

from fnmatch import fnmatchcase

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from pages.server.budget import BUDGET


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = await _refusal(Request(scope)) if scope["type"] == "http" else None
        await (refusal or self.app)(scope, receive, send)


async def _refusal(request: Request) -> PlainTextResponse | None:
    # A load balancer asks for the server's health by its bare address.
    if not _is_allowed(request.headers.get("host", "")) and not request.url.path.endswith("/_stcore/health"):
        advice = "Whoever runs the server can add it to STREAMLIT_SERVER_ALLOWED_HOSTS."
        return PlainTextResponse(f"icdcore does not answer to this name. {advice}", 403)
    length = request.headers.get("content-length", "")
    if request.method == "PUT" and not await run_in_threadpool(BUDGET.has_room, int(length or 0)):
        return PlainTextResponse("The server has no memory for this file just now.", 507)
    return None


def _is_allowed(host: str) -> bool:
    """Streamlit checks only the WebSocket."""
    name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
    allowed = st.get_option("server.allowedHosts") or ["*"]
    return any(fnmatchcase(name.lower().rstrip("."), pattern.lower().rstrip(".")) for pattern in allowed)
