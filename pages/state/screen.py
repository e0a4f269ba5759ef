"""What one run of a page shows. Its report, its script and its downloads are made from that."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from icdcore.export.script import Script
from icdcore.report.sections import Block, Kind


@dataclass
class Screen:
    page: str = ""
    tab: str = ""
    blocks: list[Block] = field(default_factory=list)
    script: Script = field(default_factory=Script)
    files: dict[str, Callable[[], bytes | str]] = field(default_factory=dict)
    recording: bool = False
    workspace: Any = None

    def add(self, kind: Kind, content: str | bytes) -> None:
        if self.recording and content:
            self.blocks.append(Block(kind, content))

    def add_choice(self, label: str, words: str) -> None:
        """What a control was set to, since the report has no controls."""
        self.add("choice", words and f"{label}: {words}")


_screen = ContextVar[Screen]("screen")


def screen() -> Screen:
    return _screen.get()


def begin(page: str) -> None:
    _screen.set(Screen(page))


@contextmanager
def reported(recording: bool = True) -> Iterator[None]:
    """What is drawn inside goes into the report, or with False stays out of it."""
    before, screen().recording = screen().recording, recording
    try:
        yield
    finally:
        screen().recording = before
