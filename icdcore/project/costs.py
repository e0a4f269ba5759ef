"""The most bytes that each kind of work takes while it runs. `benchmarks/memory.py` holds them to that."""

from icdcore.measures import MEASURES
from icdcore.table import Table


def reading(file_bytes: int) -> int:
    return 8 * file_bytes


def filtering(table: Table) -> int:
    return int(30 * table.matrix.nnz + 100 * table.row_count)


def fitting(table: Table, measure: str) -> int:
    an_item = 20_000 if MEASURES[measure].family == "context" else 1_000
    return int(60 * table.matrix.nnz + an_item * len(table.items))


def viewing(table: Table, item_count: int) -> int:
    """A matrix of so many items, or what is made from one: a tree, a map, a list of pairs."""
    return int(20 * table.matrix.nnz + 64 * item_count**2)


def download(rows: int, columns: int) -> int:
    return 80 * rows * columns
