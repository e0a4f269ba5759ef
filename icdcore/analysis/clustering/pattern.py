"""Whether items have any pattern to be grouped by. A tree, a map and a best cut can be made of pure noise."""

from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse

from icdcore.analysis.pairs.meetings import INSTEAD, TOGETHER, Meetings, meetings_of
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
    tested, context = table.most_frequent(positions, _TESTED), table.frequency_order[:_CONTEXT]
    kept = np.union1d(tested, context)
    # Among themselves they usually show it, with far less work.
    if any(_have_partners(meetings_of(table), tested, others) for others in (tested, kept)):
        return True
    if table.customers is None:
        return False
    pooled = Meetings(_row_a_customer(table.take_items(kept), table.customers))
    return _have_partners(pooled, np.searchsorted(kept, tested), np.arange(len(kept)))


def patterned_items(result: Distances) -> bool:
    """A matrix that came from no table is taken on trust."""
    if result not in _TESTED_RESULTS:
        _TESTED_RESULTS[result] = result.fitted is None or patterned(result.model.table, result.positions)
    return _TESTED_RESULTS[result]


def _have_partners(meetings: Meetings, tested: Ints, others: Ints) -> bool:
    first, second = (side.ravel() for side in np.meshgrid(tested, others))
    found = meetings.evidence(first, second)
    partnered = np.union1d(first[found.says(TOGETHER)], first[found.says(INSTEAD)])
    return len(partnered) >= max(len(tested) / 10, min(len(tested), 3))


def _row_a_customer(table: Table, customers: Ints) -> Table:
    whose = sparse.csr_array((np.ones(len(customers), np.int32), (customers, np.arange(len(customers)))))
    matrix = (whose @ table.matrix).sign()
    matrix.sort_indices()
    return Table(matrix, table.items, item_data=table.item_data)
