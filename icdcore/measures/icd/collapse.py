"""The check for ICD's known failure: distances that lie on one axis, the mean size of an item's baskets."""

from dataclasses import dataclass

import numpy as np

from icdcore.common.arrays import Floats
from icdcore.common.ranks import spearman
from icdcore.common.triangles import centred_gram, upper_triangle

_MOST_ITEMS = 500
# A handful of items line up by chance.
_FEWEST_ITEMS = 10
_COLLAPSED = 0.9
_SWAYED = 0.8


@dataclass(frozen=True)
class Collapse:
    axis_share: float  # The share of the squared distances that the first axis of classical MDS explains.
    size_correlation: float  # Spearman's ρ with the difference in mean basket size; 0 if sizes never differ.
    item_count: int

    @property
    def collapsed(self) -> bool:
        return self.item_count >= _FEWEST_ITEMS and min(self.axis_share, self.size_correlation) > _COLLAPSED

    @property
    def verdict(self) -> str:
        if self.item_count < _FEWEST_ITEMS:
            return "Too few items to judge a collapse"
        if self.collapsed:
            return "Collapsed onto basket size"
        if self.size_correlation > _SWAYED:
            return "No collapse, but basket size decides much"
        return "No collapse"

    @property
    def sentence(self) -> str:
        return (
            f"{self.verdict}: one axis explains {self.axis_share:.0%} of the distances, and their rank "
            f"correlation with mean basket size is {self.size_correlation:.2f}."
        )


def check_collapse(values: Floats, basket_sizes: Floats) -> Collapse:
    """Past 500 items, it judges by 500 that are spread evenly over the basket sizes."""
    picks = np.linspace(0, len(values) - 1, min(len(values), _MOST_ITEMS)).round().astype(int)
    chosen = np.argsort(basket_sizes, kind="stable")[picks]
    values, sizes = values[np.ix_(chosen, chosen)], basket_sizes[chosen]
    correlation = spearman(upper_triangle(values), upper_triangle(np.abs(sizes[:, None] - sizes)))
    correlation = float(np.nan_to_num(correlation))
    gram = centred_gram(values)
    total = float(np.trace(gram))
    share = min(float(np.linalg.eigvalsh(gram)[-1]) / total, 1.0) if total > 0 else 0.0
    return Collapse(share, correlation, len(basket_sizes))
