"""Reading speed beside the usual Python ways, each from a file to a CSR matrix.

ICD_TEST_DATA=FOLDER python -m benchmarks.reading [--scale ROWS]
"""

import argparse
import csv
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from icdcore.reading import read

RUNS = 5
ITEMS = 1000
BASKETS = {
    "prepared/groceries.csv": ",",
    "prepared/movietweetings.csv": ",",
    "prepared/plants.csv": ",",
    "public/retail.dat": " ",
}
LONG = {
    "files/Groceries_dataset.csv": (["transaction_number", "date"], "items"),
    "files/online_retail.csv.gz": (["InvoiceNo"], "StockCode"),
}


def with_mlxtend(path: Path, separator: str) -> Any:
    from mlxtend.preprocessing import TransactionEncoder

    with path.open(encoding="utf-8", newline="") as file:
        rows = [list(filter(None, row)) for row in csv.reader(file, delimiter=separator)]
    return TransactionEncoder().fit(rows).transform(rows, sparse=True)


def with_pandas(path: Path, basket: list[str], item: str) -> Any:
    frame = pd.read_csv(path)
    rows = pd.factorize(frame[basket[0]])[0]
    for column in basket[1:]:
        codes, values = pd.factorize(frame[column])
        rows = pd.factorize(rows * len(values) + codes)[0]
    return sparse.csr_array((np.ones(len(frame), bool), (rows, pd.factorize(frame[item])[0])))


def compare(name: str, path: Path, baseline: Callable[[Path], Any], target: int) -> None:
    ours, theirs = read(path).matrix, baseline(path)
    if (ours.shape, ours.nnz) != (theirs.shape, theirs.nnz):
        raise SystemExit(f"{name}: the two readers disagree")
    seconds: list[list[float]] = [[], []]
    for _ in range(RUNS):
        for times, reader in zip(seconds, (read, baseline), strict=True):
            start = time.perf_counter()
            reader(path)
            times.append(time.perf_counter() - start)
    own, other = map(statistics.median, seconds)
    print(f"{name:42} {own:8.3f} s {other:8.3f} s {other / own:6.1f}× {target:5}×", flush=True)


def write_baskets(path: Path, rows: int, long: bool = False) -> None:
    """Eight purchases a basket on average, with a long tail of rare items."""
    random = np.random.default_rng(0)
    names = pa.array([f"product {number}" for number in range(ITEMS)])
    with path.open("w") as file:
        file.write("order_id,product\n" if long else "")
        for start in range(0, rows, 100_000):
            sizes = 1 + random.poisson(7, min(100_000, rows - start))
            items = names.take((ITEMS * random.random(sizes.sum()) ** 2).astype(int))
            if long:
                orders = pa.array(start + np.repeat(np.arange(len(sizes)), sizes)).cast(pa.string())
                lines = pc.binary_join_element_wise(orders, items, ",")
            else:
                lines = pc.binary_join(pa.ListArray.from_arrays(np.r_[0, sizes.cumsum()], items), ",")
            file.write("\n".join(lines.to_pylist()) + "\n")


def scale(path: Path, rows: int) -> None:
    """In a process of its own, so that the peak of memory is the reader's."""
    code = (
        "import sys, time, icdcore.reading.pipeline; start = time.perf_counter(); "
        "print(icdcore.read(sys.argv[1]), f'in {time.perf_counter() - start:.1f} s', end='')"
    )
    for count in (rows // 10, rows):
        write_baskets(path, count)
        subprocess.run([sys.executable, "-c", code, path], check=True)
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
        print(f", peak {peak / 2 ** (30 if sys.platform == 'darwin' else 20):.2f} GB", flush=True)


def main(scale_rows: int = 0) -> None:
    print(f"{'Reading':42} {'icdcore':>10} {'baseline':>10} {'ratio':>7} {'target':>6}")
    if folder := os.environ.get("ICD_TEST_DATA"):
        for name, separator in BASKETS.items():
            compare(name, Path(folder, name), partial(with_mlxtend, separator=separator), 3)
        for name, (basket, item) in LONG.items():
            compare(name, Path(folder, name), partial(with_pandas, basket=basket, item=item), 2)
    else:
        print("Set ICD_TEST_DATA to time the real files too.")
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "made.csv")
        write_baskets(path, 200_000)
        compare("200,000 made baskets", path, partial(with_mlxtend, separator=","), 3)
        write_baskets(path, 200_000, long=True)
        compare("the same, long", path, partial(with_pandas, basket=["order_id"], item="product"), 2)
        if scale_rows:
            scale(path, scale_rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=int, default=0, metavar="ROWS", help="also read this many baskets")
    main(parser.parse_args().scale)
