"""From a file of up to ten million baskets to a written matrix: time and peak memory of the whole command."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.reading import write_baskets
from benchmarks.timing import duration, header, row
from tests.browser.driver import ICD

# Rows and items.
SIZES = (1_000_000, 1000), (10_000_000, 1000), (1_000_000, 5000), (10_000_000, 5000)
# Linux counts a parent's memory in its child's peak, so a small process stands between.
_RUN = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def main() -> None:
    header("Rows", "Items", "Measure", "Time", "Peak memory")
    with tempfile.TemporaryDirectory() as folder:
        file, out = Path(folder, "baskets.csv"), Path(folder, "out.csv")
        for rows, items in SIZES:
            write_baskets(file, rows, items=items)
            os.sync()
            for measure in ("icd", "balanced-icd"):
                # A fixed count, so that the sizes do the same work for each row.
                command = [ICD, "distances", file, "-m", measure, "--iterations", "5", "-o", out]
                start = time.perf_counter()
                peak = subprocess.run(
                    [sys.executable, "-c", _RUN, *command], check=True, capture_output=True
                ).stdout
                gigabytes = int(peak) * (1 if sys.platform == "darwin" else 1024) / 1e9
                row(
                    f"{rows:,}",
                    f"{items:,}",
                    measure,
                    duration(time.perf_counter() - start),
                    f"{gigabytes:.2f} GB",
                )


if __name__ == "__main__":
    main()
