"""A simulated year at a chain of large shops, with customers, times and a products file.

A trip has a few missions, and each mission calls for some categories (`shelves.csv`). Within a category a
customer is loyal to one thing, the brand, the size or the kind, and varies the rest.
"""

from importlib.resources import files
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from icdcore.common.arrays import Floats, Ints
from icdcore.common.errors import require_whole
from icdcore.common.ones import ones_matrix
from icdcore.table import Table

GUEST = 0  # The customer id of everyone without a card.
STORES = ("Centre", "North", "Riverside", "Station")
# From July these categories are bought on another mission, so their neighbours really change.
MOVED_IN_JULY = {"Sparkling water": "fitness", "Hummus": "lunch box"}

# Every department has the shop's own brand too.
_BRANDS = {
    "Drinks": "Brightwell Cascade Tallgrass",
    "Snacks": "Crackle Jolly Nibbler",
    "Dairy": "Meadow Buttercup Highfield",
    "Bakery": "Millstone Hearth Daybreak",
    "Produce": "Greenacre Organic",
    "Meat and fish": "Homestead Harbour",
    "Pantry": "Larder Goldfield Copperpot",
    "Frozen": "Polar Snowcap Northwind",
    "Household": "Gleam Spotless Breeze",
    "Toiletries": "Dewdrop Willow Clearday",
    "Baby": "Cuddle Tiptoe",
    "Pets": "Pawprint Trusty Fourlegs",
    "Seasonal": "Festive Holiday",
}
_RARE_MISSIONS = ("baby", "cat", "dog", "fitness")  # Most customers never go on these.
_GUEST_SHARE = 0.08
_TRIPS_A_CUSTOMER = 25
_ANOTHER_OF_THE_CATEGORY = 0.25


def superstore(seed: int = 0, baskets: int = 40_000) -> Table:
    """Simulated baskets of about 2,700 products, with a customer, a time and a store for each."""
    require_whole("seed", seed, 0)
    require_whole("baskets", baskets, 1)
    random = np.random.default_rng(seed)
    categories = shelves()
    products = _products(categories, random)
    people = baskets // _TRIPS_A_CUSTOMER + 1
    keenness = random.gamma(2, size=people)
    shoppers = random.choice(people, baskets, p=keenness / keenness.sum())
    trips = _trips(shoppers, people, random)
    wanted = _wanted(categories, shoppers, people, trips["time"].dt.month.to_numpy(), random)
    rows, items = [], []
    for number, (_, shelf) in enumerate(products.groupby("category", sort=False)):
        buying = np.flatnonzero(wanted[:, number])
        buying = np.repeat(buying, random.geometric(1 - _ANOTHER_OF_THE_CATEGORY, len(buying)))
        tastes = _tastes(shelf, categories["chosen by"][number], people, random)
        rows.append(buying)
        items.append(shelf.index[0] + _draw(tastes[shoppers[buying]], random))
    row, item = np.concatenate(rows), np.concatenate(items)
    used, sizes = np.unique(row, return_counts=True)
    matrix = ones_matrix(np.append(0, sizes.cumsum()), item[np.argsort(row, kind="stable")], len(products))
    item_data = products[["id", "department", "category", "brand", "size"]]
    return Table(
        matrix, products["name"].tolist(), [], trips.iloc[used], item_data, ("department", "category")
    )


def superstore_files(seed: int = 0, baskets: int = 40_000) -> tuple[bytes, bytes]:
    """The same shop as two CSV files: the till's lines, and the products."""
    table = superstore(seed, baskets)
    rows, items = table.matrix.nonzero()
    till = table.row_data.rename(columns={"id": "basket"}).iloc[rows].assign(product=table.ids[items])
    products = table.item_data.rename(columns={"id": "product"})
    products.insert(1, "name", table.items)
    return till.to_csv(index=False).encode(), products.to_csv(index=False).encode()


def shelves() -> pd.DataFrame:
    """A line a category: what it holds, what customers choose by, and when and why it is bought."""
    with (files("icdcore.samples") / "shelves.csv").open("rb") as file:
        return pd.read_csv(file, keep_default_na=False)


def _products(categories: pd.DataFrame, random: np.random.Generator) -> pd.DataFrame:
    lines = [
        (
            f"{brand} {shelf['product'].format(kind)} {size}",
            shelf["department"],
            shelf["category"],
            brand,
            size,
            kind,
        )
        for shelf in categories.to_dict("records")
        for brand, kind, size in product(
            ["Value", *_BRANDS[shelf["department"]].split()],
            shelf["kinds"].split("|"),
            shelf["sizes"].split("|"),
        )
    ]
    products = pd.DataFrame(lines, columns=["name", "department", "category", "brand", "size", "kind"])
    return products.assign(id=100_000 + random.choice(900_000, len(products), replace=False))


def _trips(shoppers: Ints, people: int, random: np.random.Generator) -> pd.DataFrame:
    count = len(shoppers)
    minutes = np.sort(random.integers(365, size=count) * 1440 + random.integers(8 * 60, 21 * 60, count))
    usual_store = random.integers(len(STORES), size=people)[shoppers]
    stores = np.where(random.random(count) < 0.85, usual_store, random.integers(len(STORES), size=count))
    columns: dict[str, Any] = {
        "id": 500_001 + np.arange(count),
        "customer": np.where(random.random(count) < _GUEST_SHARE, GUEST, 1001 + shoppers),
        "time": pd.Timestamp("2025-01-01") + pd.to_timedelta(minutes, "min"),
        "store": np.array(STORES)[stores],
    }
    return pd.DataFrame(columns)


def _wanted(
    categories: pd.DataFrame, shoppers: Ints, people: int, months: Ints, random: np.random.Generator
) -> Any:
    """Whether each trip buys from each category."""
    calls = categories["missions"].str.get_dummies("|").T
    later = categories["category"].map(MOVED_IN_JULY).fillna(categories["missions"]).str.get_dummies("|").T
    habits = random.gamma(np.where(calls.index.isin(_RARE_MISSIONS), 0.15, 1.2), size=(people, len(calls)))
    habits[:, calls.index.isin(_RARE_MISSIONS)] *= 4
    needs = np.stack([calls, later.reindex(calls.index)]).astype(np.float32)
    called = np.zeros((len(shoppers), len(categories)), np.float32)
    for share in (1, 0.6, 0.25):  # Of the trips that have a first, a second and a third mission.
        going = np.flatnonzero(random.random(len(shoppers)) < share)
        called[going] += needs[(months[going] > 6).astype(int), _draw(habits[shoppers[going]], random)]
    seasons = [tuple(map(int, (span or "1-12").split("-"))) for span in categories["months"]]
    on_sale = np.array([[first <= month <= last for first, last in seasons] for month in range(13)])
    liking = random.beta(1.2, 1, (people, len(categories))).astype(np.float32)
    chances = (np.minimum(called, 1) * 0.9 + 0.01) * liking[shoppers] * on_sale[months]
    return random.random(chances.shape, np.float32) < chances


def _tastes(shelf: pd.DataFrame, chosen_by: str, people: int, random: np.random.Generator) -> Floats:
    """How much each customer likes each product of one category."""
    tastes = random.lognormal(0, 0.7, (1, len(shelf)))
    for trait in ("brand", "size", "kind"):
        codes, values = pd.factorize(shelf[trait])
        liking = random.exponential(size=(people, len(values))) ** (5 if trait == chosen_by else 1)
        tastes = tastes * liking[:, codes]
    return tastes.astype(np.float32)


def _draw(weights: Floats, random: np.random.Generator) -> Ints:
    """A column for each line, in proportion to its weights."""
    bounds = weights.cumsum(axis=1)
    return np.asarray((bounds < random.random((len(bounds), 1)) * bounds[:, -1:]).sum(axis=1))
