"""What is claimed of real tills and of their shuffled copies, and how long the test of all pairs takes."""

from functools import partial

import numpy as np

import icdcore
from benchmarks.timing import data_file, duration, header, medians, row
from icdcore.analysis.pairs.meetings import INSTEAD, TOGETHER
from tests.noise.shuffles import shuffled

TOP = 1000


def claims(table: icdcore.Table) -> list[str]:
    """Among the most frequent items, with the whole table tested."""
    frequent = table.by_frequency[:TOP]
    first, second = table.positions(frequent)[np.array(np.triu_indices(len(frequent), 1))]
    found = icdcore.Meetings(table).evidence(first, second)
    listed = icdcore.substitutes(icdcore.fit(table, "balanced-icd"), frequent).listed.any(axis=1)
    return [f"{flags.sum():,}" for flags in (found.says(TOGETHER), found.says(INSTEAD), listed)]


def main() -> None:
    tills = {
        "Groceries": icdcore.read(data_file("public/groceries.csv")),
        "Online retail": icdcore.read(data_file("files/online_retail.csv.gz")),
        "retail.dat": icdcore.read(data_file("public/retail.dat")),
    }
    header("Data", "Together", "Instead", "Items with a substitute", "Testing all pairs", "SciPy's XᵀX alone")
    for name, till in tills.items():
        for title, table in ((name, till), (f"{name}, shuffled", shuffled(till))):
            found, counting = claims(table), partial(table.matrix.T.tocsr().dot, table.matrix)
            row(title, *found, *map(duration, medians(partial(icdcore.Meetings, table), counting, runs=3)))


if __name__ == "__main__":
    main()
