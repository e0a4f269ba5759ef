"""Reading beside the usual Python ways, each from a file to a CSR matrix."""

import csv
import gzip
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from benchmarks.timing import data_file, duration, header, medians, row
from icdcore.reading import read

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
        rows = [list(filter(None, line)) for line in csv.reader(file, delimiter=separator)]
    return TransactionEncoder().fit(rows).transform(rows, sparse=True)


def with_pandas(path: Path, basket: list[str], item: str) -> Any:
    frame = pd.read_csv(path)
    rows = pd.factorize(frame[basket[0]])[0]
    for column in basket[1:]:
        codes, values = pd.factorize(frame[column])
        rows = pd.factorize(rows * len(values) + codes)[0]
    return sparse.csr_array((np.ones(len(frame), bool), (rows, pd.factorize(frame[item])[0])))


def compare(name: str, path: Path, baseline: Callable[[Path], Any], target: int) -> None:
    # The rivals count returns, and keep letter case apart.
    ours, theirs = read(path, quantity="", keep_case=True).matrix, baseline(path)
    if (ours.shape, ours.nnz) != (theirs.shape, theirs.nnz):
        raise SystemExit(f"{name}: the two readers disagree")
    own, other = medians(partial(read, path), partial(baseline, path), runs=7)
    row(name, duration(own), duration(other), f"{other / own:.1f}×", f"{target}×")


def write_baskets(path: Path, rows: int, long: bool = False, items: int = 1000) -> None:
    """Eight purchases a basket on average, with a long tail of rare items."""
    random = np.random.default_rng(0)
    names = pa.array([f"product {number}" for number in range(items)])
    with path.open("w") as file:
        file.write("order_id,product\n" if long else "")
        for start in range(0, rows, 100_000):
            sizes = 1 + random.poisson(7, min(100_000, rows - start))
            bought = names.take((items * random.random(sizes.sum()) ** 2).astype(int))
            if long:
                orders = pa.array(start + np.repeat(np.arange(len(sizes)), sizes)).cast(pa.string())
                lines = pc.binary_join_element_wise(orders, bought, ",")
            else:
                lines = pc.binary_join(pa.ListArray.from_arrays(np.r_[0, sizes.cumsum()], bought), ",")
            file.write("\n".join(lines.to_pylist()) + "\n")


def main() -> None:
    header("Reading", "icdcore", "Rival", "Ratio", "Target")
    for name, separator in BASKETS.items():
        compare(f"Baskets: {Path(name).name}", data_file(name), partial(with_mlxtend, separator=separator), 3)
    for name, (basket, item) in LONG.items():
        compare(
            f"Long: {Path(name).name}", data_file(name), partial(with_pandas, basket=basket, item=item), 1
        )
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "made.csv")
        path.write_bytes(gzip.decompress(data_file("files/online_retail.csv.gz").read_bytes()))
        compare(
            "Long: online_retail.csv", path, partial(with_pandas, basket=["InvoiceNo"], item="StockCode"), 1
        )
        write_baskets(path, 200_000, long=True)
        compare(
            "Long: 200,000 made baskets", path, partial(with_pandas, basket=["order_id"], item="product"), 1
        )
        write_baskets(path, 200_000)
        compare("Baskets: 200,000 made", path, partial(with_mlxtend, separator=","), 3)


if __name__ == "__main__":
    main()
