"""Each command, from its start to its end."""

import subprocess
import tempfile
from functools import partial

import icdcore
from benchmarks.features import INPUTS
from benchmarks.timing import data_file, duration, header, medians, row
from tests.browser.driver import ICD


def main() -> None:
    names = "Groceries", "Mushrooms", "Online retail 1,000"
    files = [(data_file(INPUTS[name][0]), INPUTS[name][1]) for name in names]
    header("From the command line", *names)
    with tempfile.TemporaryDirectory() as folder:

        def time_of(*arguments: object) -> str:
            run = partial(
                subprocess.run, [ICD, *map(str, arguments)], cwd=folder, check=True, capture_output=True
            )
            return duration(*medians(run, runs=3))

        row("`icd --help`", time_of("--help"), "", "")
        row("`icd inspect`", *(time_of("inspect", file) for file, _ in files))
        for command in ("distances", "clusters", "report"):
            row(f"`icd {command}`", *(time_of(command, file, "--top", top) for file, top in files))
        asked = [(file, icdcore.read(file).items[0], "--top", top) for file, top in files]
        row("`icd neighbours`", *(time_of("neighbours", *arguments) for arguments in asked))


if __name__ == "__main__":
    main()
