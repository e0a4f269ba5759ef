"""A simulated shop with two dials, for showing how a measure can be misled."""

import numpy as np

from icdcore.samples.simulation import DEPARTMENTS
from icdcore.table import Table

_BASKETS, _PRODUCTS_A_DEPARTMENT = 4000, 6
_TYPICAL_SIZE, _LARGEST_SIZE = 5, 30


def shop(loyalty: float, size_spread: float, seed: int = 0) -> Table:
    """Each shopper favours one department, whose products are 1 + `loyalty` times as likely as others.

    With `size_spread`, baskets range from a quick errand to the weekly shop, and each product leans to one
    or the other, whatever its department. With both at 0, products are drawn blindly.
    """
    departments = {
        product: department
        for department, shelves in DEPARTMENTS.items()
        for product in [name for shelf in shelves.values() for name in shelf][:_PRODUCTS_A_DEPARTMENT]
    }
    random = np.random.default_rng(seed)
    favoured = random.choice(list(DEPARTMENTS), (_BASKETS, 1)) == np.array(list(departments.values()))
    bulk = size_spread * random.standard_normal((_BASKETS, 1))
    sizes = np.clip(np.round(_TYPICAL_SIZE * np.exp(bulk)), 1, _LARGEST_SIZE)
    leanings = random.permutation(np.linspace(-1, 1, len(departments)))
    # Taking the largest after adding Gumbel noise draws without replacement, in proportion to the odds.
    appeal = np.log1p(loyalty * favoured) + bulk * leanings + random.gumbel(size=favoured.shape)
    return Table.from_matrix((-appeal).argsort().argsort() < sizes, departments, groups=departments)
