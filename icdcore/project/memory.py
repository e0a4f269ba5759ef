"""Where a project keeps what it has computed."""

from collections.abc import Callable, Hashable
from typing import Any, Protocol

from icdcore.common.progress import Progress


class Cache(Protocol):
    def __call__[Value](
        self, key: Hashable, compute: Callable[[Any], Value], title: str = "", needs: int = 0
    ) -> Value:
        """`compute(progress)`, or what it gave for this key before.

        `title` names the work for a person, and `needs` is about how many bytes it takes.
        """
        ...


class Memory:
    """Keeps everything for as long as the project, and those made from it, live."""

    def __init__(self, progress: Progress | None = None) -> None:
        self.progress = progress
        self._values: dict[Hashable, Any] = {}

    def __call__[Value](
        self, key: Hashable, compute: Callable[[Any], Value], title: str = "", needs: int = 0
    ) -> Value:
        if key not in self._values:
            self._values[key] = compute(self.progress)
        value: Value = self._values[key]
        return value
