"""How sure a neighbour is: by how near items come once the table is shuffled."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from icdcore.common.arrays import Floats, Ints
from icdcore.common.ones import ones_matrix
from icdcore.common.progress import Progress, subtask
from icdcore.measures.nearest import FAIR, STRONG, WEAK, Nearest
from icdcore.table import Table

_SAMPLE = 600
_BANDS = 6


class ChanceLevels(NamedTuple):
    counts: Floats
    usual: Floats
    least: Floats


def shuffled(table: Table, seed: int) -> Table:
    indices = np.random.default_rng(seed).permutation(table.matrix.indices)
    return replace(table, matrix=ones_matrix(table.matrix.indptr.copy(), indices, len(table.items)))


def chance_levels(
    table: Table, nearest_in: Callable[[Table, Ints, Progress | None], Nearest], progress: Progress | None
) -> ChanceLevels:
    size = len(table.items)
    chosen = np.argsort(table.counts)[np.linspace(0, size - 1, min(size, _SAMPLE)).round().astype(int)]
    copies = min(-(-_SAMPLE // size), 10)
    away = np.hstack(
        [
            nearest_in(shuffled(table, n), chosen, subtask(progress, n, copies)).distances
            for n in range(copies)
        ]
    )
    bands = np.array_split(np.arange(len(chosen)), min(_BANDS, size))
    levels = [(table.counts[chosen[b]].mean(), np.median(away[b]), away[b].min()) for b in bands]
    return ChanceLevels(*np.array(levels).T)


def grade(chance: ChanceLevels, counts: Ints, positions: Ints, found: Nearest) -> tuple[Any, Floats]:
    usual, least = (np.interp(counts[positions], chance.counts, level)[:, None] for level in chance[1:])
    words = np.select([found.distances < 2 * least - usual, found.distances < least], [STRONG, FAIR], WEAK)
    return words, np.clip(1 - found.distances / np.maximum(usual, 1e-12), 0, 1)
