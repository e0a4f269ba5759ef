"""Running the pieces of a loop on every core."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numba

from icdcore.common.progress import Progress, report
from icdcore.compiled.jit import compiled as compiled
from icdcore.compiled.jit import inlined as inlined

CORES: int = numba.config.NUMBA_NUM_THREADS
# Waking a thread costs about as much as this many array cells of work.
_WORTH_A_THREAD = 2**22
_pool = ThreadPoolExecutor(max(CORES - 1, 1), thread_name_prefix=f"icdcore-{os.getpid()}")
# A cancelled job stays in the pool's queue until a thread is free, and so does all that it refers to. So jobs
# are handed only to idle threads. That also keeps a loop inside a loop in its caller's thread.
_idle = threading.Semaphore(CORES - 1)


def parallel_map[Piece, Result](
    work: Callable[[Piece], Result],
    pieces: Sequence[Piece],
    cost: float,
    progress: Progress | None = None,
    text: str = "",
) -> list[Result]:
    """`work` on every piece, in order. `cost` is a rough count of the vectorised operations in all of them.

    The caller works too, so a busy pool never makes it wait, and it alone calls `progress`.
    """
    results: list[Any] = [None] * len(pieces)
    waiting = iter(range(len(pieces)))

    def drain(reporter: Progress | None) -> None:
        for number in waiting:
            results[number] = work(pieces[number])
            report(reporter, (number + 1) / len(pieces), text)

    def help_out() -> None:
        try:
            drain(None)
        finally:
            _idle.release()

    wanted = min(CORES, len(pieces)) - 1 if cost >= _WORTH_A_THREAD else 0
    futures = [_pool.submit(help_out) for _ in range(wanted) if _idle.acquire(blocking=False)]
    try:
        drain(progress)
    finally:
        for _ in waiting:  # After a cancel, leave the helpers nothing to start.
            pass
        for future in futures:
            future.result()
    return results


def parallel_bands[Result](work: Callable[[slice], Result], size: int) -> list[Result]:
    """`work` on bands of a square matrix's rows, each small enough to stay in cache through several steps."""
    height = max(2**17 // max(size, 1), 1)
    bands = [slice(top, min(top + height, size)) for top in range(0, size, height)]
    return parallel_map(work, bands, cost=16 * size * size)


def parallel_spans[Result](
    work: Callable[[int, int], Result],
    count: int,
    cost: float,
    progress: Progress | None = None,
    text: str = "",
    longest: int = 2**30,
) -> list[Result]:
    """`work(start, stop)` on runs of `range(count)`, each short enough to be cancelled promptly."""
    pieces = 1 if cost < _WORTH_A_THREAD else max(4 * CORES, int(cost) >> 28)
    length = min(max(-(-count // pieces), 1), longest)
    starts = range(0, count, length)
    return parallel_map(lambda start: work(start, min(start + length, count)), starts, cost, progress, text)
