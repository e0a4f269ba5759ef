"""One budget for all visitors' uploads, results and downloads.

What is in use is measured, not added up, so nothing escapes it. What work will need is estimated.
"""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from icdcore.common.errors import InputError
from icdcore.common.progress import Progress, report
from pages.server import machine

MB = 2**20
LIBRARIES = 500 * MB  # Python, the libraries and the compiled loops, on top of the budget.
_SHARE_OF_LIMIT, _LEAST = 0.8, 100 * MB
_KEPT_FOR_SMALL_WORK, _SMALL = 0.1, 0.02  # Shares of the budget.
_WAIT_SECONDS, _CHECK_SECONDS = 120, 0.25
_ADVICE = "Show fewer items, filter the rows, or use the icd command on your own computer."
_FULL = f"The server's memory is taken up just now. Try again in a minute. {_ADVICE}"


class NoRoom(InputError):
    """Work does not fit in the server's memory."""


class Budget:
    def __init__(self, size: int, in_use: Callable[[], int] = lambda: machine.memory_in_use() - LIBRARIES):
        self.size, self.in_use = size, in_use
        # Each frees about so many bytes that can be spared, and says whether it found any.
        self.reclaimers: list[Callable[[int], bool]] = []
        self._reserved: list[tuple[int, int]] = []  # By thread.
        self._lock = threading.Lock()

    @property
    def largest_work(self) -> int:
        return int(self.size * (1 - _KEPT_FOR_SMALL_WORK))

    def refusal(self, needs: int) -> str | None:
        """Why this could not run even on an idle server."""
        if needs <= self.largest_work:
            return None
        return (
            f"This needs about {needs // MB:,} MB of memory, and the server allows "
            f"{self.largest_work // MB:,} MB. {_ADVICE} Whoever runs the server can raise ICD_MEMORY_MB."
        )

    def has_room(self, needs: int) -> bool:
        return needs <= self.size and self._make_room(self.size - needs)

    @contextmanager
    def reserve(self, needs: int, progress: Progress | None = None) -> Iterator[Progress]:
        """Makes room, waits for it, or refuses. The callback given stops work that outgrows the budget."""
        if refusal := self.refusal(needs):
            raise NoRoom(refusal)
        if needs <= self.size * _SMALL:  # It never queues behind large work, which leaves it a share.
            if not self.has_room(needs):
                raise NoRoom(_FULL)
            yield self._watching(progress)
            return
        claim, deadline = (threading.get_ident(), needs), time.monotonic() + _WAIT_SECONDS
        while not self._admit(claim):
            if time.monotonic() > deadline:
                raise NoRoom(_FULL)
            report(progress, 0, "Waiting for memory that other work is using")
            time.sleep(_CHECK_SECONDS)
        try:
            yield self._watching(progress)
        finally:
            self._reserved.remove(claim)

    def _admit(self, claim: tuple[int, int]) -> bool:
        """False means wait. Nothing is let go for work that is only waiting for its turn."""
        most = self.largest_work - claim[1]
        with self._lock:
            running = dict(self._reserved)
            if running and claim[0] not in running:  # Work inside other work cannot wait for that to end.
                if self.in_use() + sum(running.values()) > most:
                    return False
            elif not self._make_room(most):
                raise NoRoom(_FULL)
            self._reserved.append(claim)
            return True

    def _make_room(self, most: int) -> bool:
        while self.in_use() > most:
            machine.give_back_memory()
            if (excess := self.in_use() - most) > 0 and not any(free(excess) for free in self.reclaimers):
                return False
        return True

    def _watching(self, progress: Progress | None) -> Progress:
        due = time.monotonic() + _CHECK_SECONDS

        def watch(done: float, text: str) -> object:
            nonlocal due
            if time.monotonic() >= due:
                due = time.monotonic() + _CHECK_SECONDS
                if not self._make_room(self.size):
                    raise NoRoom(f"This was stopped, as the server's memory ran short. {_ADVICE}")
            return progress(done, text) if progress else None

        return watch


def budget_size(chosen: str | None, limit: int) -> int:
    """What the host chose, in MB, but never more than the machine or its container has."""
    most = max(int(limit * _SHARE_OF_LIMIT) - LIBRARIES, _LEAST)
    if chosen and not (chosen.isdecimal() and int(chosen)):
        raise InputError(f"ICD_MEMORY_MB is '{chosen}'. Give a whole number of megabytes, such as 2000.")
    return min(int(chosen) * MB, most) if chosen else most


BUDGET = Budget(budget_size(os.environ.get("ICD_MEMORY_MB"), machine.memory_limit()))
