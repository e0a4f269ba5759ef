"""Tables for tests."""

import numpy as np
from hypothesis import strategies

from icdcore import Table


def baskets(text):
    """From `a,b / a,c`."""
    return Table.from_baskets(row.strip().split(",") for row in text.split("/"))


def random_table(seed, rows=40, items=9, density=0.3, **extras):
    """Every item is used, and frequencies vary."""
    random = np.random.default_rng(seed)
    cells = random.random((rows, items)) < density * random.uniform(0.3, 1.7, items)
    cells[random.integers(rows, size=items), np.arange(items)] = True
    return Table.from_matrix(cells, [f"item {number}" for number in range(items)], **extras)


def as_sets(table):
    return [set(np.flatnonzero(row).tolist()) for row in table.matrix.toarray()]


small_tables = (
    strategies.lists(
        strategies.lists(strategies.sampled_from("abcdefg"), max_size=5), min_size=1, max_size=14
    )
    .map(Table.from_baskets)
    .filter(lambda table: len(table.items) > 1)
)

# Names that some layer would run, were they not kept as text.
AWKWARD = [
    "<b>x</b>",
    "$5 and $6",
    "$a$",
    ":red[z]",
    "%{x}",
    "![i](x.png)",
    "=1+1",
    "a:b(c),d;",
    "</script>",
    "it's",
]


def awkward_table():
    return Table.from_matrix(random_table(0, 200, len(AWKWARD)).matrix, AWKWARD)
