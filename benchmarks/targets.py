"""Each measure beside its best plain rival, and the main loops beside the machine's limit."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import simsimd
from scipy.spatial.distance import pdist, squareform

import icdcore
from benchmarks.timing import data_file, duration, header, medians, row
from icdcore import Table
from icdcore.compiled.cityblock import cityblock
from icdcore.compiled.packing import pack_rows
from icdcore.compiled.smoothing import padded, smoothed_sums
from icdcore.compiled.threads import CORES


def plain_icd(table: Table, iterations: int = 10) -> Any:
    x, count = table.matrix.astype(float), len(table.items)
    sharpness = (count - 2) * (count - 1) / count
    d = 1 - np.eye(count)
    for _ in range(iterations):
        g = 1 / (1 + sharpness * d / d.mean())
        smooth = 1 - np.exp(x @ np.log1p(-g / g.sum(axis=1, keepdims=True)))
        d = squareform(pdist(x.T @ smooth / table.counts[:, None], "cityblock"))
    return d / d.mean()


def sparse_jaccard(table: Table) -> Any:
    both = (table.matrix.T @ table.matrix).toarray()
    return 1 - both / (both.diagonal()[:, None] + both.diagonal() - both)


def plain_probe(table: Table) -> Any:
    both = (table.matrix.T @ table.matrix).toarray()
    given = both / both.diagonal()[:, None]
    np.fill_diagonal(given, 0)
    return squareform(pdist(given, "cityblock")) - given - given.T


def compare(
    work: str,
    target: int,
    ours: Callable[[], Any],
    *rivals: Callable[[], Any],
    runs: int = 9,
) -> None:
    """Against the fastest of `rivals`, once the answers are seen to agree."""
    answer = ours().values
    error = max(np.abs(answer - np.asarray(rival())).max() for rival in rivals)
    own, *others = medians(ours, *rivals, runs=runs)
    row(work, duration(own), duration(min(others)), f"{min(others) / own:.1f}×", f"{target}×", f"{error:.0e}")


def limits(table: Table) -> None:
    """A matrix product is the usual yardstick for how many vector steps a machine can take."""
    count = len(table.items)
    (block,) = pack_rows(table.matrix.indptr, table.matrix.indices, table.counts)
    g, sums, out = (
        padded(count, count, np.float32),
        padded(count, count, np.float32),
        np.empty((count, count), "f4"),
    )
    g[:count, :count] = np.random.default_rng(0).random((count, count)) / count
    square = np.ones((2048, 2048), np.float32)
    # The same rows over few items: the same arithmetic, with every tile in the first-level cache.
    cached = block._replace(items=block.items % 48)
    jobs = [
        partial(smoothed_sums, [block], g, sums),
        partial(smoothed_sums, [cached], g, sums),
        partial(cityblock, sums, out),
        partial(np.matmul, square, square.copy()),
    ]
    passing, in_cache, comparing, product = medians(*jobs, runs=15)
    peak = 2048**3 / product
    header("Loop, retail-1000", "Time", "Steps a second", "Of a matrix product's")
    for name, seconds, steps in (
        ("Pass over the rows", passing, 3 * len(block.items) * g.shape[1]),
        ("The same, all in the first-level cache", in_cache, 3 * len(block.items) * g.shape[1]),
        ("L1 between centroids", comparing, 3 * count * count / 2 * g.shape[1]),
    ):
        row(name, duration(seconds), f"{steps / seconds / 1e9:.0f} billion", f"{steps / seconds / peak:.0%}")


def main() -> None:
    retail = icdcore.read(data_file("public/retail.dat"))
    thousand = retail.keep(top=1000)
    header("Work", "icdcore", "Rival", "Ratio", "Target", "Largest difference")
    for name, table, target, runs in (
        ("retail-1000", thousand, 35, 5),
        ("retail-2000", retail.keep(top=2000), 40, 3),
        ("MS Web", icdcore.read(data_file("prepared/msweb.csv")), 15, 9),
    ):
        ours = partial(icdcore.distances, table, "icd", iterations=10)
        compare(f"ICD, 10 iterations, {name}", target, ours, partial(plain_icd, table), runs=runs)

    def measured(measure: str) -> icdcore.Distances:
        # A copy has none of the work that a table or its models keep.
        return icdcore.distances(replace(thousand), measure)

    bits = np.ascontiguousarray(np.packbits(thousand.matrix.T.astype(bool).toarray(), axis=1))
    packed = partial(simsimd.cdist, bits, bits, metric="jaccard", dtype="bin8", threads=CORES)
    compare(
        "Jaccard, retail-1000", 5, partial(measured, "jaccard"), partial(sparse_jaccard, thousand), packed
    )
    compare("Probe, retail-1000", 18, partial(measured, "probe"), partial(plain_probe, thousand))
    limits(thousand)


if __name__ == "__main__":
    main()
