"""Runs the benchmarks. ICD_TEST_DATA names the folder of real data."""

import argparse
import subprocess
import sys

SPEED = (
    "targets",
    "neighbours",
    "reading",
    "features",
    "commands",
    "browser",
    "scale",
    "classroom",
    "memory",
)
SCORES = ("quality", "catalogue", "chance", "cuts")

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument(
    "parts", nargs="*", help=f"of {', '.join(SPEED + SCORES)}; default: all but the last four"
)
parts = parser.parse_args().parts or SPEED
if unknown := set(parts) - {*SPEED, *SCORES}:
    parser.error(f"there is no part {unknown.pop()}")
for part in parts:
    # A process each, so that one part's memory and threads do not slow the next.
    print(f"\n## {part}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{part}"], check=True)
