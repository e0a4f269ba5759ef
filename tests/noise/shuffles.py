"""Tables with nothing in them to find. Every claim of the product is tested on them in this folder."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from icdcore import Table


def shuffled(table, seed=0):
    """A till file with its item column shuffled: sizes and frequencies stay, but for repeats within a row."""
    old = table.matrix
    items = np.random.default_rng(seed).permutation(old.indices)
    matrix = sparse.csr_array((old.data.copy(), items, old.indptr.copy()), old.shape)
    matrix.sum_duplicates()
    matrix.data[:] = 1
    return replace(table, matrix=matrix)


def independent(seed=0, rows=4000, items=120, size=6, unequal=False, **extras):
    """Items of very different frequency that ignore each other. `unequal` gives rows of 1 to most items."""
    random = np.random.default_rng(seed)
    appeal = 1 / np.arange(3, items + 3)
    appetite = random.lognormal(-0.6, 1.1, rows) if unequal else np.ones(rows)
    cells = random.random((rows, items)) < -np.expm1(-size * np.outer(appetite, appeal / appeal.sum()))
    return Table.from_matrix(cells, [f"item {number}" for number in range(items)], **extras)


def habitual(seed=0, customers=150, visits=30, items=120):
    """Each customer keeps buying a few favourites, drawn at random: much repetition, and no pattern."""
    random = np.random.default_rng(seed)
    appeal = 1 / np.arange(10, items + 10)
    favourites = random.random((customers, items)) < 8 * appeal / appeal.sum()
    whose = np.repeat(np.arange(customers), random.geometric(1 / visits, customers))
    cells = random.random((len(whose), items)) < np.where(favourites, 0.5, 0.005)[whose]
    return Table.from_matrix(cells, [f"item {number}" for number in range(items)], customers=whose)


def survey(seed=0, rows=3000, questions=6):
    """Categorical columns whose answers ignore each other."""
    random = np.random.default_rng(seed)
    answers = [random.choice(4, rows, p=random.dirichlet([3] * 4)) for _ in range(questions)]
    names = [f"q{question}={answer}" for question in range(questions) for answer in range(4)]
    table = Table.from_matrix(np.hstack([np.eye(4)[column] for column in answers]), names)
    variables = [name.partition("=")[0] for name in table.items]
    return replace(table, item_data=table.item_data.assign(variable=variables))


def with_random_labels(table, seed=0, count=2):
    """A label drawn for each customer, or for each row if there are none."""
    whose = np.arange(table.row_count) if table.customers is None else table.customers
    drawn = np.random.default_rng(seed).integers(count, size=whose.max() + 1)[whose]
    return table.with_row_data(labels=pd.Categorical.from_codes(drawn, list("abcdefghij"[:count])))


def with_random_groups(table, seed=0, count=6):
    drawn = np.random.default_rng(seed).integers(count, size=len(table.items))
    return table.with_groups({item: f"group {n}" for item, n in zip(table.items, drawn, strict=True)})


NOISE = {
    "equal sizes": independent,
    "unequal sizes": lambda seed=0: independent(seed, unequal=True),
    "habits": habitual,
    "survey": survey,
}
