"""Answers that the browser fetches apart from a run of the page, each at an address that nobody can guess."""

import secrets
from collections.abc import Callable
from weakref import WeakValueDictionary

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

_PREFIX = "icd-answer-"
_offered = WeakValueDictionary[str, "Served"]()


class Served:
    """It answers for as long as someone keeps it. `url` is relative to any page."""

    def __init__(self, answer: Callable[[Request], Response]) -> None:
        self.answer, self.url = answer, _PREFIX + secrets.token_hex(16)
        _offered[self.url] = self


def _respond(request: Request) -> Response:
    served = _offered.get(_PREFIX + request.path_params["token"])
    response = served.answer(request) if served else Response(status_code=404)
    response.headers["Cache-Control"] = "no-store"
    return response


# The second route serves a server that has a base path.
ROUTES = [Route(f"{base}/{_PREFIX}{{token}}", _respond) for base in ("", "/{base:path}")]
