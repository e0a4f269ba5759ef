"""The simulated chain holds what its description promises, counted straight from its files."""

import io

import pandas as pd
import pytest

import icdcore
from icdcore import samples
from icdcore.samples.chain import GUEST


@pytest.fixture(scope="module")
def lines():
    till, products = (pd.read_csv(io.BytesIO(file)) for file in samples.superstore_files())
    return till.assign(month=pd.to_datetime(till["time"]).dt.month).merge(products, validate="m:1")


def test_a_seed_gives_one_shop():
    table = samples.load("superstore")
    assert samples.is_available("superstore")
    assert (table.row_count, len(table.items)) == (39652, 2682)
    assert table.digest == samples.superstore(0).digest != samples.superstore(1).digest
    assert samples.SAMPLES["superstore"].focus in table.items
    assert samples.superstore(baskets=3).row_count <= 3


def test_the_files_read_back_as_the_table(tmp_path):
    for name, content in zip(("till.csv", "products.csv"), samples.superstore_files(1, 3000), strict=True):
        (tmp_path / name).write_bytes(content)
    made = samples.superstore(1, 3000)
    read = icdcore.read(
        tmp_path / "till.csv", basket="basket", item="product", customer="customer", time="time"
    )
    read = read.with_item_data(tmp_path / "products.csv", name="name", groups=["department", "category"])
    assert (read.matrix[:, read.positions(made.items)] != made.matrix).nnz == 0
    assert read.groups == made.groups and (read.customers == made.customers).all()


def test_guests_seasons_and_the_change_in_july(lines):
    assert 0.06 < (lines["customer"] == GUEST).mean() < 0.1
    assert set(lines.query("category == 'Christmas treats'")["month"]) == {11, 12}
    assert set(lines.query("category == 'Charcoal'")["month"]) == {5, 6, 7, 8}
    holds = pd.crosstab([lines["month"] > 6, lines["basket"]], lines["category"]) > 0
    with_water = holds[holds["Sparkling water"]].groupby("month").mean()
    assert with_water["Beer"][False] > 2 * with_water["Beer"][True]
    assert with_water["Protein bars"][True] > 2 * with_water["Protein bars"][False]


@pytest.mark.parametrize(
    ("category", "loyal", "free"), [("Yogurt", "brand", "size"), ("Crisps", "size", "brand")]
)
def test_customers_are_loyal_to_one_thing_in_a_category(lines, category, loyal, free):
    bought = lines[(lines["category"] == category) & (lines["customer"] != GUEST)]

    def share_of_favourite(trait):
        return pd.crosstab(bought["customer"], bought[trait]).max(axis=1).sum() / len(bought)

    assert share_of_favourite(loyal) > share_of_favourite(free) + 0.1
