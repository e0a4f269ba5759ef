"""Whether items have any pattern to be grouped by. A tree, a map and a best cut can be made of pure noise."""

from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse

from icdcore.analysis.pairs.meetings import INSTEAD, TOGETHER, Meetings
from icdcore.common.arrays import Ints
from icdcore.measures.matrix import Distances
from icdcore.table import Table

NO_PATTERN = "these items meet others no more and no less often than chance would have it"
_TESTED, _CONTEXT = 100, 300
# The cut, its sentence and the strays all ask about one result.
_TESTED_RESULTS: WeakKeyDictionary[Distances, bool] = WeakKeyDictionary()


def patterned(table: Table, positions: Ints) -> bool:
    """Whether a tenth of the items, and at least three, go with or avoid some item beyond chance.

    The most frequent are tested, since they have the most evidence: in rows, and failing that in customers.
    """
    tested = most_frequent(table, positions, _TESTED)
    kept = np.union1d(tested, most_frequent(table, np.arange(len(table.items)), _CONTEXT))
    part, tested = table.take_items(kept), np.searchsorted(kept, tested)
    return _have_partners(part, tested) or (
        table.customers is not None and _have_partners(_row_a_customer(part, table.customers), tested)
    )


def patterned_items(result: Distances) -> bool:
    """A matrix that came from no table is taken on trust."""
    if result not in _TESTED_RESULTS:
        _TESTED_RESULTS[result] = result.fitted is None or patterned(result.model.table, result.positions)
    return _TESTED_RESULTS[result]


def most_frequent(table: Table, positions: Ints, count: int) -> Ints:
    return np.asarray(positions[np.lexsort((table.name_ranks[positions], -table.counts[positions]))[:count]])


def _have_partners(table: Table, tested: Ints) -> bool:
    first, second = (side.ravel() for side in np.meshgrid(tested, np.arange(len(table.items))))
    found = Meetings(table).evidence(first, second)
    partnered = np.union1d(first[found.says(TOGETHER)], first[found.says(INSTEAD)])
    return len(partnered) >= max(len(tested) / 10, min(len(tested), 3))


def _row_a_customer(table: Table, customers: Ints) -> Table:
    whose = sparse.csr_array((np.ones(len(customers), np.int32), (customers, np.arange(len(customers)))))
    matrix = (whose @ table.matrix).sign()
    matrix.sort_indices()
    return Table(matrix, table.items, item_data=table.item_data)
