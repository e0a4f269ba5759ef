"""Every item's ten nearest in a whole catalogue: the time beside `implicit`, and the main loop's limit."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from scipy import sparse

import icdcore
from benchmarks import peers
from benchmarks.journey import journey, without_customers
from benchmarks.timing import duration, header, medians, row
from icdcore import Table
from icdcore.compiled.jit import compiled
from icdcore.compiled.products import Compressed, add_product
from icdcore.compiled.threads import parallel_spans
from icdcore.measures.balanced.contexts import THEMES, Contexts
from icdcore.measures.balanced.likeness import Likeness


def nearest(table: Table, measure: str, confidence: bool) -> Callable[[], object]:
    # A copy has none of the work that a table or its models keep.
    return lambda: icdcore.neighbours(replace(table), measure, confidence=confidence).to_frame()


def against_peers(baskets: Table, customers: Table) -> None:
    als, cosine = (partial(find, baskets.matrix) for find in (peers.als_nearest, peers.fit_cosine))
    header(f"Ten nearest of {len(baskets.items):,} items", "icdcore", "`implicit`", "Ratio", "Target")
    for peer, runs, works in (
        (
            als,
            3,
            {
                "Balanced ICD, baskets; ALS": (nearest(baskets, "balanced-icd", False), 2),
                "With customers, confidence and evidence; ALS": (nearest(customers, "balanced-icd", True), 1),
            },
        ),
        (
            cosine,
            9,
            {f"{name}; cosine": (nearest(baskets, name.lower(), False), 2) for name in ("Cosine", "Jaccard")},
        ),
    ):
        theirs, *ours = medians(peer, *(call for call, _ in works.values()), runs=runs)
        for (name, (_, target)), own in zip(works.items(), ours, strict=True):
            row(name, duration(own), duration(theirs), f"{theirs / own:.1f}×", f"{target}×")


def limits(table: Table) -> None:
    """The two loops that compare every item with every other, beside the same work at its easiest."""
    everyone, model = np.arange(len(table.items)), icdcore.fit(table)
    profiles = Contexts(table, None).profiles(None)
    additions = float(np.square(np.bincount(profiles.indices), dtype=float).sum())
    # One short list of additions, again and again, in the first-level cache.
    ones = Compressed.of(sparse.csr_array(np.ones((1024, 1024))), np.float32)
    same = ones._replace(columns=np.zeros_like(ones.columns))
    square = np.ones((2048, 2048))

    def cached() -> None:
        parallel_spans(partial(_add_rows, same, ones), 1024, 2**30)

    jobs = partial(Likeness(table, profiles).candidates, everyone, None), cached, model.nearest
    finding, adding, ranking, product = medians(*jobs, partial(np.matmul, square, square.copy()))
    header("Loop", "Time", "Steps a second", "Of the limit")
    for name, seconds, steps, limit in (
        ("Candidates: scattered additions", finding, additions, 1024**3 / adding),
        ("Nearest: multiply-adds", ranking, THEMES * len(everyone) ** 2, 2048**3 / product),
    ):
        row(name, duration(seconds), f"{steps / seconds / 1e9:.1f} billion", f"{steps / seconds / limit:.0%}")


@compiled
def _add_rows(left: Compressed, right: Compressed, start: int, stop: int) -> float:
    sums = np.zeros(1024)
    for line in range(start, stop):
        add_product(left, line, right, sums)
    return float(sums[0])


def main() -> None:
    customers = journey()
    baskets = without_customers(customers)
    icdcore.neighbours(icdcore.samples.load("superstore"), "cosine")  # Compiles the loops.
    icdcore.neighbours(icdcore.samples.load("superstore"))
    against_peers(baskets, customers)
    limits(baskets)


if __name__ == "__main__":
    main()
