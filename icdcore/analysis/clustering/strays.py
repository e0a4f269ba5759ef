"""Items that sit far from their own group: misfiled, or bought for another purpose than their shelf says."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from icdcore.analysis.clustering.modularity import link_count
from icdcore.analysis.clustering.pattern import NO_PATTERN, patterned_items
from icdcore.analysis.clustering.traits import chance_of_as_many, memberships
from icdcore.common.display import Displayed
from icdcore.common.errors import InputError, pluralise, require_choice
from icdcore.common.progress import Progress
from icdcore.measures.matrix import Distances
from icdcore.measures.nearest import WEAK, Nearest
from icdcore.table import Table

_FEWEST_ROWS = 20  # With fewer, an item's neighbours may be what a few baskets happened to hold.


@dataclass(frozen=True, eq=False, repr=False)
class Strays(Displayed):
    level: str
    lines: pd.DataFrame
    patterned: bool

    def to_frame(self) -> pd.DataFrame:
        """`item`, its `group`, the group it `sits with`, that group's `share` of its nearest, and `id`."""
        return self.lines

    @property
    def sentence(self) -> str:
        if not self.patterned:
            return f"No item can be said to sit far from its own group: {NO_PATTERN}."
        if self.lines.empty:
            return "No item clearly sits outside its own group."
        item, group, other = self.lines.iloc[0, :3]
        count = len(self.lines)
        own = "sits outside its" if count == 1 else "sit outside their"
        return f"{pluralise(count, 'item')} {own} own group. {item} is in {group}, but sits with {other}."


def strays(result: Distances, level: str | None = None, progress: Progress | None = None) -> Strays:
    """The items whose nearest, in the whole table, are mostly of one other group and never of their own.

    `level` is one of the table's `levels`: by default the second, or the first if those groups are small.
    """
    table = result.model.table
    positions = result.positions[table.counts[result.positions] >= _FEWEST_ROWS]
    if not table.levels:
        raise InputError("The items have no groups. Add groups or a products file first.")
    level = level or _usual_level(table)
    require_choice("level", level, table.levels)
    member, groups = memberships(table.item_data[level].explode(), len(table.items))
    count = link_count(len(table.items))
    near = result.model.nearest(positions, count, progress=progress)
    nearest = near.positions
    listed = np.nonzero(nearest >= 0)[0], nearest[nearest >= 0]
    links = sparse.csr_array((np.ones(len(listed[0]), int), listed), (len(positions), len(table.items)))
    votes, own, sizes = links @ member, member[positions], member.sum(axis=0)
    # An item can be far only from a group that has others to be near.
    apart = ((votes * own).sum(axis=1) == 0) & (own @ sizes > count / 2)
    votes = votes.tocoo()
    kept = apart[votes.row] & (votes.data > count / 2)
    rows, others, found = votes.row[kept], votes.col[kept], votes.data[kept]
    sure = chance_of_as_many(found, count, sizes[others], len(table.items) - 1) * len(result) < 0.05
    patterned = patterned_items(result)
    order = np.flatnonzero(sure & patterned)
    if len(order):  # The others are to be good matches, and not merely the least bad.
        grades, _ = result.model.grade(positions[rows[order]], Nearest(*(part[rows[order]] for part in near)))
        order = order[(grades != WEAK).mean(axis=1) > 0.5]
    order = order[np.lexsort((-table.counts[positions[rows[order]]], -found[order]))]
    lines = pd.DataFrame(
        {
            "item": table.name_array[positions[rows[order]]],
            "group": [", ".join(map(str, groups[own[[row]].indices])) for row in rows[order]],
            "sits with": groups[others[order]].astype(str),
            "share": found[order] / count,
            "id": table.ids[positions[rows[order]]],
        }
    )
    return Strays(level, lines.drop_duplicates("item", ignore_index=True), patterned)


def _usual_level(table: Table) -> str:
    second = table.levels[:2][-1]
    return second if len(table.items) > 10 * table.codes(second).max() else table.levels[0]
