"""What the benchmarks share: the data, medians taken in turn, and Markdown tables."""

import os
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path


def data_file(name: str) -> Path:
    if "ICD_TEST_DATA" not in os.environ:
        sys.exit("Set ICD_TEST_DATA to the folder of real data. docs/architecture.md says what it holds.")
    return Path(os.environ["ICD_TEST_DATA"], name).resolve()


def medians(*calls: Callable[[], object], runs: int = 5) -> list[float]:
    """Seconds for each call. They take turns, so that a busy moment hits them alike."""
    seconds: list[list[float]] = [[] for _ in calls]
    for _ in range(runs):
        for times, call in zip(seconds, calls, strict=True):
            # OpenBLAS's threads spin for a while after a product, and would slow the next call.
            time.sleep(0.15)
            start = time.perf_counter()
            call()
            times.append(time.perf_counter() - start)
    return [statistics.median(times) for times in seconds]


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def header(*titles: str) -> None:
    print()
    row(*titles)
    row(*["---"] * len(titles))


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
