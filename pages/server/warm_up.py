"""Run each compiled loop that the first page needs, so that compiling happens once and in sight."""

import gc
from typing import Any

import icdcore
from icdcore.analysis.clustering.trees import tree
from icdcore.analysis.pairs.meetings import meetings_of
from icdcore.common.progress import Progress, report


def prepare(progress: Progress) -> None:
    # Small tables run in double precision and larger ones in single: two sets of loops.
    small, large = (icdcore.Table.from_baskets([i, i + 1] for i in range(count)) for count in (8, 80))
    jobs = [(large, "jaccard"), (small, "probe"), (small, "icd"), (large, "icd"), (large, "balanced-icd")]
    for number, (table, measure) in enumerate(jobs):
        report(progress, (number + 1) / (len(jobs) + 1), "Preparing the loops. The first start compiles them")
        settings: dict[str, Any] = {"iterations": 2} if "icd" in measure else {}
        model = icdcore.fit(table, measure, **settings)
        tree(model.distances())
        model.nearest()
    meetings_of(large)
    gc.freeze()  # The libraries' objects live for good, so no later collection need visit them.
