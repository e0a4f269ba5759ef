"""Starting the dashboard's server, and what the command line tells it."""

import json
import os
import socket
import sys
from dataclasses import asdict, dataclass, field
from typing import Any

from icdcore.common.home import APP_FOLDER

_VARIABLE = "ICD_LAUNCH"
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True)
class Launch:
    """The only way a path reaches the server: nothing in the browser can name one."""

    file: str | None = None
    options: dict[str, Any] = field(default_factory=dict)
    groups: str | None = None

    @classmethod
    def current(cls) -> "Launch":
        return cls(**json.loads(os.environ.get(_VARIABLE, "{}")))


def rest_idle_blas() -> None:
    """Call before NumPy loads. OpenBLAS's idle threads would spin for 0.1 s, on cores that the loops need."""
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")


def server_arguments(port: int | None, host: str | None, browser: bool) -> list[str]:
    """The rest, including the safe defaults, is in `.streamlit/config.toml` beside `app.py`."""
    arguments = ["run", str(APP_FOLDER / "app.py")]
    if port is not None:
        arguments.append(f"--server.port={port}")
    if not browser:
        arguments.append("--server.headless=true")
    if host is not None:
        # With no address to show, Streamlit would ask an outside service for this machine's.
        everywhere = host in ("0.0.0.0", "::")
        names = _own_names() if everywhere else [host]
        arguments += [f"--server.address={host}", f"--browser.serverAddress={names[-1]}"]
        if "STREAMLIT_SERVER_ALLOWED_HOSTS" not in os.environ:
            arguments += [f"--server.allowedHosts={name}" for name in dict.fromkeys([*_LOOPBACK, *names])]
    return arguments


def serve(launch: Launch, port: int | None, host: str | None, browser: bool) -> None:
    from streamlit.web.cli import main

    os.environ[_VARIABLE] = json.dumps(asdict(launch))
    sys.argv = ["streamlit", *server_arguments(port, host, browser)]
    import click

    try:
        main(standalone_mode=False)
    except click.Abort:  # Ctrl-C is the ordinary way to stop.
        return


def _own_names() -> list[str]:
    """The names and addresses by which others on the network reach this machine."""
    import psutil

    cards = psutil.net_if_addrs().values()
    addresses = [entry.address for card in cards for entry in card if entry.family == socket.AF_INET]
    name = socket.gethostname()
    return [name, f"{name}.local", *sorted(addresses, key=lambda address: not address.startswith("127."))]
