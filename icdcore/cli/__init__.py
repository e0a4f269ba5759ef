"""The `icd` command. It imports nothing heavy until a command runs."""

import io
import os
import signal
import sys
from collections.abc import Callable

from icdcore.common.errors import InputError
from icdcore.common.files import UNFINISHED

_COMMANDS = {
    "open": "Open the dashboard, on a sample or on FILE. This is what plain `icd [FILE]` does.",
    "inspect": "Show how FILE is read.",
    "distances": "Write the distance between every two items.",
    "neighbours": "List every item's nearest, and how sure each is; or those of ITEM, under each measure.",
    "clusters": "Group the items.",
    "report": "Write one HTML report that opens offline.",
    "save": "Write a .icd file with the data, the choices and the fitted neighbours. Any command opens one.",
}
_HELP = """Which items in basket, 0/1 or categorical data are alike.

icd [FILE] [--port N] [--host H] [--no-browser] opens the dashboard. For the rest, see icd COMMAND --help."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A name may have letters that the terminal lacks.
    arguments = sys.argv[1:]
    if not arguments or arguments[0] not in (*_COMMANDS, "--help", "-h", "--version"):
        arguments = ["open", *arguments]
    if arguments[0] == "--version":
        from importlib.metadata import version

        print(f"icdcore {version('icdcore')}")
        return
    # Ctrl-C is the ordinary way to stop the dashboard.
    serving = arguments[0] == "open"
    stops = signal.SIGINT, signal.SIGTERM
    earlier = [signal.signal(stop, lambda number, _: _end(0 if serving else 128 + number)) for stop in stops]
    try:
        _run(arguments)
    finally:
        for stop, handler in zip(stops, earlier, strict=True):
            signal.signal(stop, handler)


def _end(status: int) -> None:
    """At once, since an exception raised during an import is swallowed, or turned into another."""
    for partial in UNFINISHED:
        partial.unlink(missing_ok=True)
    if sys.stderr.isatty():
        os.write(2, b"\x1b[?25h\n")  # The progress bar hides the cursor.
    os._exit(status)


def _run(arguments: list[str]) -> None:
    import typer

    app = typer.Typer(
        help=_HELP,
        add_completion=False,
        pretty_exceptions_enable=False,
        # Rich takes a moment to load, so it is kept for the long help of a command.
        rich_markup_mode="markdown" if {"-h", "--help"} & set(arguments[1:]) else None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name, summary in _COMMANDS.items():
        app.command(name, help=summary)(_command(name) if name == arguments[0] else lambda: None)
    try:
        app(arguments, prog_name="icd")
    except (InputError, OSError) as error:
        from icdcore.cli.output import printable

        cause = error.strerror if isinstance(error, OSError) and not error.filename else None
        sys.exit(f"icd: {printable(cause or str(error))}")


def _command(name: str) -> Callable[..., None]:
    from icdcore.cli import commands
    from icdcore.cli.launcher import rest_idle_blas

    rest_idle_blas()
    return commands.COMMANDS[name]
