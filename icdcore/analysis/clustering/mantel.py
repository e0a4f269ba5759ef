"""Whether two measures agree about which items are near each other."""

import math
from dataclasses import dataclass

import numpy as np

from icdcore.analysis.clustering.pattern import NO_PATTERN, patterned_items
from icdcore.analysis.clustering.trees import require_same
from icdcore.common.arrays import Floats
from icdcore.common.display import Displayed
from icdcore.common.errors import require_choice, require_whole
from icdcore.common.progress import Progress
from icdcore.common.ranks import mean_ranks, pearson
from icdcore.compiled.squares import shuffled_product
from icdcore.compiled.threads import parallel_map
from icdcore.measures.matrix import Distances

_AGREEMENT = ((0.8, "closely"), (0.5, "on the broad picture, but not in detail"), (0, "only a little"))


@dataclass(frozen=True, repr=False)
class Mantel(Displayed):
    correlation: float
    p_value: float  # Two-sided.
    permutations: int
    patterned: bool = True  # Two measures also agree about noise, since both read the same noise.

    @property
    def sentence(self) -> str:
        if not self.patterned:
            return f"There is nothing to agree on: {NO_PATTERN}."
        if math.isnan(self.correlation):
            return "One measure puts every pair equally far apart, so the two cannot be compared."
        if self.p_value > 0.05:
            verdict = "agree no more than chance would have it"
        elif self.correlation < 0:
            verdict = "disagree: what is near under one tends to be far under the other"
        else:
            verdict = "agree " + next(words for least, words in _AGREEMENT if self.correlation >= least)
        return f"The two measures {verdict} (correlation {self.correlation:.2f})."


def mantel(
    first: Distances,
    second: Distances,
    method: str = "spearman",
    *,
    permutations: int = 999,
    seed: int = 0,
    progress: Progress | None = None,
) -> Mantel:
    """The correlation of two matrices, and how often shuffling one's items gives as strong a one."""
    from scipy.spatial.distance import squareform

    require_choice("method", method, ("pearson", "spearman"))
    require_whole("permutations", permutations, 1)
    require_same(first.items, second.items)
    pairs: list[Floats] = [first.condensed(), second.condensed()]
    if method == "spearman":
        pairs = [mean_ranks(values) for values in pairs]
    correlation = pearson(*pairs)
    if np.isnan(correlation):
        return Mantel(correlation, float("nan"), permutations)
    # Single precision halves the memory that each shuffle has to read.
    centred = [values - values.mean() for values in pairs]
    a, b = (squareform((values / np.linalg.norm(values)).astype(np.float32)) for values in centred)
    unshuffled = np.tile(np.arange(len(a), dtype=np.uint16), (permutations, 1))
    orders = list(np.random.default_rng(seed).permuted(unshuffled, axis=1))
    cost = permutations * a.size * 8
    shuffled = parallel_map(
        lambda order: shuffled_product(a, b, order), orders, cost, progress, "Mantel test"
    )
    as_strong = np.count_nonzero(np.abs(shuffled) >= abs(correlation) - 1e-6)
    return Mantel(
        correlation, (int(as_strong) + 1) / (permutations + 1), permutations, patterned_items(first)
    )
