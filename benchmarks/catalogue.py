"""How right the neighbours of a whole catalogue are, beside every peer, and how well confidence sorts them.

python -m benchmarks.catalogue [--item2vec]
"""

import sys
from typing import Any

import numpy as np
import pandas as pd

import icdcore
from benchmarks import peers
from benchmarks.ablations import ablations, first_scores
from benchmarks.journey import journey, without_customers
from benchmarks.timing import header, row
from icdcore import Table
from icdcore.common.ones import pool_rows
from icdcore.compiled.threads import CORES
from icdcore.measures.nearest import Nearest
from tests.noise.shuffles import shuffled


def same_type(table: Table, nearest: Any) -> float:
    """The share of each item's five nearest that have its category and type."""
    types = pd.factorize(table.item_data["product_category"].fillna("") + table.item_data["product_type"])[0]
    five = nearest[:, :5]
    return float(np.mean((types[five] == types[:, None]) & (five >= 0)))


def item2vec_nearest(table: Table) -> Any:
    from benchmarks.item2vec import item_vectors

    vectors = item_vectors(table, CORES, vector_size=64, epochs=20, sample=0).astype(np.float32)
    blocks = np.array_split(vectors, 40)
    return peers.without_itself(np.vstack([np.argsort(-block @ vectors.T)[:, :6] for block in blocks]), 5)


def before_the_circle(table: Table) -> Any:
    scores, found = first_scores(icdcore.fit(table)), Nearest.empty(len(table.items), 5)
    found.fill(slice(None), scores.indptr, scores.indices, -scores.data, table.name_ranks)
    return found.positions


def against_peers(baskets: Table, customers: Table) -> None:
    pooled = pool_rows(customers.matrix, customers.customers)
    finders = {"cosine": peers.cosine_nearest, "BM25": peers.bm25_nearest, "ALS": peers.als_nearest}
    scores = {
        f"`implicit` {name}": [same_type(baskets, find(matrix)) for matrix in (baskets.matrix, pooled)]
        for name, find in finders.items()
    }
    if "--item2vec" in sys.argv:
        scores["item2vec"] = [same_type(baskets, item2vec_nearest(baskets)), np.nan]
    best = np.fmax.accumulate(np.nanmax(list(scores.values()), axis=0))
    ours = [same_type(table, icdcore.fit(table).nearest(count=5).positions) for table in (baskets, customers)]
    header(f"Same type at 5, {len(baskets.items):,} items", "Baskets", "With customers")
    for name, pair in (scores | {"Balanced ICD": ours}).items():
        row(name, *("" if np.isnan(score) else f"{score:.3f}" for score in pair))
    row("Over the best peer", *(f"{ratio:.2f}×" for ratio in ours / best))


def ingredients(*tables: Table) -> None:
    header("Same type at 5", "Baskets", "With customers")
    row("no circle", *(f"{same_type(table, before_the_circle(table)):.3f}" for table in tables))
    for name, parameters in ablations():
        found = (icdcore.fit(table, **parameters).nearest(count=5).positions for table in tables)
        row(name, *(f"{same_type(tables[0], nearest):.3f}" for nearest in found))


def confidence(**tables: Table) -> None:
    header("First neighbours of the top 8,000", "Strong", "Fair", "Weak")
    for name, table in tables.items():
        top, categories = table.by_frequency[:8000], table.codes("product_category")
        for title, data in (name, table), (f"{name}, shuffled", shuffled(table)):
            near = icdcore.fit(data).neighbours(top, count=1)
            same = categories[near.positions[:, 0]] == categories[near.items]
            words = (near.confidence[:, 0] == word for word in ("strong", "fair", "weak"))
            row(
                title,
                *(f"{has.mean():.1%}; {same[has].sum() / max(has.sum(), 1):.0%} right" for has in words),
            )


def main() -> None:
    customers = journey()
    baskets = without_customers(customers)
    against_peers(baskets, customers)
    ingredients(baskets, customers)
    confidence(Baskets=baskets, Customers=customers)


if __name__ == "__main__":
    main()
