"""How long work reports progress, and how a caller stops it."""

from collections.abc import Callable

from icdcore.common.errors import Cancelled

Progress = Callable[[float, str], object]
"""Called with the share done (0 to 1) and a short text. It returns True to cancel."""


def report(progress: Progress | None, done: float, text: str) -> None:
    if progress is not None and progress(min(done, 1.0), text) is True:
        raise Cancelled("The progress callback asked to stop.")


def subtask(progress: Progress | None, index: float, total: float, text: str = "") -> Progress | None:
    """The callback for part `index` of `total` equal parts. `text` replaces the part's own."""
    if progress is None:
        return None
    return lambda done, own_text: progress((index + done) / total, text or own_text)


def at_the_start(progress: Progress | None) -> Progress | None:
    """The callback for a short preparation, which can be cancelled but does not move the bar."""
    return None if progress is None else lambda _, text: progress(0, text)
