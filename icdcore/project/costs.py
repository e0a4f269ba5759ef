"""About the most bytes that each kind of work takes. `benchmarks/memory.py` sets them beside real peaks."""

from collections.abc import Iterable

from icdcore.common.limits import MAX_DENSE_CONTEXT
from icdcore.measures import MEASURES
from icdcore.measures.matrix import Distances
from icdcore.measures.model import Model
from icdcore.table import Table

# A file is read a piece at a time. A piece swells far more than what is kept of it.
_A_PIECE, _SWELLING, _KEPT = 90 * 2**20, 25, 4


def reading(file_bytes: int) -> int:
    return min(_SWELLING * file_bytes, _A_PIECE + _KEPT * file_bytes)


def largest_file(room: int) -> int:
    """The reverse of `reading`."""
    return max(room // _SWELLING, (room - _A_PIECE) // _KEPT)


def opening(unpacked_bytes: int) -> int:
    return 4 * unpacked_bytes


def saving(table: Table) -> int:
    return int(10 * table.matrix.nnz + 200 * table.row_count + 3_000 * len(table.items))


def filtering(table: Table) -> int:
    return int(30 * table.matrix.nnz + 100 * table.row_count)


def fitting(table: Table, measure: str) -> int:
    """With the shuffled copies by which its first neighbours are judged."""
    an_item = 12_000 if MEASURES[measure].family == "context" else 0
    return int(40 * table.matrix.nnz + an_item * len(table.items)) + viewing(table, 0)


def viewing(table: Table, item_count: int) -> int:
    """A matrix of so many items, or what is made from one: a tree, a map, a list of pairs."""
    context = min(len(table.items), MAX_DENSE_CONTEXT)
    return int(20 * table.matrix.nnz) + max(30 * context**2, 70 * item_count**2)


def analysing(table: Table, arguments: Iterable[object]) -> int:
    """Any other work, by the matrices and models among its arguments."""
    parts = [part for given in arguments for part in (given if isinstance(given, list) else [given])]
    sizes = [len(p) if isinstance(p, Distances) else 0 for p in parts if isinstance(p, Distances | Model)]
    return viewing(table, max(sizes)) if sizes else 0


def download(rows: int, columns: int) -> int:
    return 80 * rows * columns
