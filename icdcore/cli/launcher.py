"""Starting the dashboard's server."""

import os
import socket
import sys

from icdcore.cli.launch import Launch
from icdcore.common.home import APP_FOLDER

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
# How the cards of containers, virtual machines and tunnels are named. Nobody in the room can reach those.
_VIRTUAL = (
    *("docker", "br-", "bridge", "veth", "virbr", "lxc", "lxd", "cni", "podman"),
    *("vbox", "virtualbox", "vmnet", "vmware", "tun", "utun", "tap", "wg", "tailscale", "zt"),
)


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
    names = [*_LOOPBACK, *os.environ.get("STREAMLIT_SERVER_ALLOWED_HOSTS", "").split()]
    if host is not None:
        own = _own_names() if host in ("0.0.0.0", "::") else [host]
        # With no address to show, Streamlit would ask an outside service for this machine's.
        arguments += [f"--server.address={host}", f"--browser.serverAddress={own[0]}"]
        names += own
    return arguments + [f"--server.allowedHosts={name}" for name in dict.fromkeys(names)]


def serve(launch: Launch, port: int | None, host: str | None, browser: bool) -> None:
    from streamlit.web.cli import main

    launch.publish()
    sys.argv = ["streamlit", *server_arguments(port, host, browser)]
    main(standalone_mode=False)


def _own_names() -> list[str]:
    """The addresses and names of this machine, starting with the one that others most likely reach."""
    import psutil

    working = {card for card, state in psutil.net_if_stats().items() if state.isup}
    ranked = sorted(
        (
            a.address.startswith(("127.", "169.254.")),
            card not in working,
            card.lower().startswith(_VIRTUAL),
            a.address,
        )
        for card, addresses in psutil.net_if_addrs().items()
        for a in addresses
        if a.family == socket.AF_INET
    )
    name = socket.gethostname()
    return [*(entry[-1] for entry in ranked), name, f"{name}.local"]
