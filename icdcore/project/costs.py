"""The most bytes that each kind of work takes while it runs. `benchmarks/memory.py` holds them to that."""

from collections.abc import Iterable

from icdcore.measures import MEASURES
from icdcore.measures.matrix import Distances
from icdcore.table import Table


def reading(file_bytes: int) -> int:
    return 8 * file_bytes


def opening(unpacked_bytes: int) -> int:
    return 4 * unpacked_bytes


def saving(table: Table) -> int:
    return int(10 * table.matrix.nnz + 200 * table.row_count + 3_000 * len(table.items))


def filtering(table: Table) -> int:
    return int(30 * table.matrix.nnz + 100 * table.row_count)


def fitting(table: Table, measure: str) -> int:
    an_item = 20_000 if MEASURES[measure].family == "context" else 1_000
    return int(60 * table.matrix.nnz + an_item * len(table.items))


def viewing(table: Table, item_count: int) -> int:
    """A matrix of so many items, or what is made from one: a tree, a map, a list of pairs."""
    return int(20 * table.matrix.nnz + 64 * item_count**2)


def analysing(table: Table, arguments: Iterable[object]) -> int:
    """Any other work, by the matrices among its arguments."""
    parts = [part for given in arguments for part in (given if isinstance(given, list) else [given])]
    sizes = [len(part) for part in parts if isinstance(part, Distances)]
    return viewing(table, max(sizes)) if sizes else 0


def download(rows: int, columns: int) -> int:
    return 80 * rows * columns
