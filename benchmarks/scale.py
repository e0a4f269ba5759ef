"""Whole commands on large files: time and peak memory, from the file to the written table."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd

from benchmarks.journey import journey, journey_files
from benchmarks.reading import write_baskets
from benchmarks.timing import duration, header, row
from tests.browser.driver import ICD

# Linux counts a parent's memory in its child's peak, so a small process stands between.
_RUN = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def measure(work: str, *arguments: object) -> None:
    os.sync()
    start = time.perf_counter()
    command = [sys.executable, "-c", _RUN, ICD, *map(str, arguments)]
    peak = int(subprocess.run(command, check=True, capture_output=True).stdout)
    gigabytes = peak * (1 if sys.platform == "darwin" else 1024) / 1e9
    row(work, duration(time.perf_counter() - start), f"{gigabytes:.2f} GB")


def main() -> None:
    header("Command", "Time", "Peak memory")
    with tempfile.TemporaryDirectory() as folder:
        file, out = Path(folder, "baskets.csv"), ("-o", Path(folder, "out.csv"))
        till, products = journey_files()
        lines = pd.read_csv(till)
        lines[lines["product_id"].isin(journey().ids)].to_csv(file, index=False)
        options = "--customer", "household_id", "--item-data", products, *out
        measure("`icd neighbours`, Journey's scored items", "neighbours", file, *options)
        measure("The same, all of Journey", "neighbours", till, *options)
        measure("The same, within categories", "neighbours", till, "--within", "product_category", *options)
        for rows in 1_000_000, 10_000_000:
            write_baskets(file, rows, items=100_000)
            measure(f"`icd neighbours`, {rows:,} made baskets of 100,000 items", "neighbours", file, *out)
        for rows in 1_000_000, 10_000_000:
            write_baskets(file, rows, items=1000)
            # A fixed count, so that the sizes do the same work for each row.
            icd = "distances", file, "-m", "icd", "--iterations", "5", *out
            measure(f"`icd distances -m icd`, {rows:,} made baskets of 1,000 items", *icd)


if __name__ == "__main__":
    main()
