"""A products file, joined to the items by id."""

import random

import pandas as pd
import pytest

from icdcore import Table
from icdcore.reading import ReadingError, read, read_groups
from icdcore.reading.products import join
from tests.reading.helpers import noted, upload
from tests.reading.shop import PRODUCTS, export, sales

TILL = read(export({"order": lambda s: s.order, "product": lambda s: s.product.code}, sales(300)))
SMALL = Table.from_baskets([[7, 12], [7, 30]])


def catalogue(**columns):
    return export(columns, PRODUCTS)


def test_key_name_and_levels_are_found_in_any_order_and_language():
    source = catalogue(
        áfa=lambda p: [5, 27][p.code % 2],
        fajta=lambda p: p.kind,
        márka=lambda p: p.brand,
        név=lambda p: p.name,
        bio=lambda p: ["yes", "no"][p.code % 3 > 0],
        cikk=lambda p: f"{p.code:06}",
        osztály=lambda p: p.department,
        ár=lambda p: p.price,
    )
    found = join(TILL, source)
    assert (found.key, found.name, found.groups) == ("cikk", ("név",), ("osztály", "fajta"))
    table = found.table
    assert table.ids.equals(TILL.ids)
    for product in PRODUCTS:
        about = table.item_data.loc[table.position(product.name)]
        assert about[["id", "márka", "ár"]].tolist() == [product.code, product.brand, product.price]
        assert table.groups.labels[product.name] == (product.department, product.kind)
    assert noted(table, "40 of 40", "'cikk'")


def test_a_name_is_put_together_where_no_column_has_one():
    draw = random.Random(0)
    kinds = [("Fresh", "Onions", "Red"), ("Fresh", "Onions", "Sweet onions"), ("Fresh", "Fruit", "Figs")]
    kinds += [("Dry", "Rice", "Brown rice"), ("Dry", "Rice", "Wild"), ("Dry", "Pasta", "Penne")]
    lines = [
        (n, draw.choice(["Own", "Other"]), *kinds[n % 6], draw.choice("123") + " kg") for n in range(120)
    ]
    frame = pd.DataFrame(lines, columns=["no", "brand", "a", "b", "c", "size"])
    table = Table.from_baskets([range(120)]).with_item_data(frame)
    assert table.levels == ("a", "b", "c")
    assert table.items[0] == "Red · Onions · {1} · {5} (0)".format(*lines[0])
    assert table.items[1] == "Sweet onions · {1} · {5} (1)".format(*lines[1])


def test_the_user_chooses_the_columns():
    source = upload(
        "Code;Name;Size;Department;Organic / 007;Tea;S;Drinks;yes / 012;Tea;L;Drinks;no / 9;Jam;S;Food;no"
    )
    found = join(SMALL, source)
    assert (found.table.items, found.unmatched) == (["Tea (7)", "Tea (12)", "30"], ["30"])
    assert (found.groups, found.columns[0], found.first_rows[0][0]) == (("Department",), "Code", "007")
    table = SMALL.with_item_data(source, key=1, name=["name", "size"], groups="Organic")
    assert (table.items, table.levels) == (["Tea · S", "Tea · L", "30"], ("Organic",))
    bare = SMALL.with_item_data(source, name="", groups="")
    assert (bare.items, bare.levels, bare.item_data["Size"].tolist()[:2]) == (SMALL.items, (), ["S", "L"])


def test_ids_that_differ_only_in_zeros_keep_their_own_lines():
    table = Table.from_baskets([["7", "007"]]).with_item_data(upload("id,name / 007,Bond / 7,Seven"))
    assert table.items == ["Seven", "Bond"]


@pytest.mark.parametrize("spelling", ["4215", "004215", "4215.0", "4,215", "4 215"])
def test_a_key_in_another_spelling(spelling):
    assert Table.from_baskets([[4215]]).with_item_data(upload(f"id;name / {spelling};Tea")).items == ["Tea"]


def test_names_stay_and_letter_case_is_no_obstacle():
    table = Table.from_baskets([["Tea", "jam"]]).with_item_data(upload("item,group / TEA,drinks / Jam,food"))
    assert table.groups.labels == {"Tea": ("drinks",), "jam": ("food",)}


@pytest.mark.parametrize(
    "text", ["7::Up::Drama|War / 12::Down::Drama", "id,title,tag / 7,Up,Drama / 7,Up,War / 12,Down,Drama"]
)
def test_tags(text):
    table = SMALL.with_item_data(upload(text), **({"groups": "tag"} if "tag" in text else {}))
    assert (table.groups.labels, table.groups.nested) == ({"Up": ("Drama", "War"), "Down": ("Drama",)}, False)


def test_groups_given_as_numbers():
    source = catalogue(
        product_id=lambda p: p.code, product_name=lambda p: p.name, aisle_id=lambda p: len(p.kind)
    )
    assert TILL.with_item_data(source).levels == ("aisle_id",)


def test_a_file_of_other_products_is_refused_with_its_columns():
    with pytest.raises(ReadingError, match="None of the items") as refusal:
        SMALL.with_item_data(upload("sku,name / A1,Tea / B2,Jam"))
    assert refusal.value.columns == ["sku", "name"]


@pytest.mark.parametrize("extra", ["yes no no yes", "7% 19% 7% 19%", "1,50 2,00 1,50 2,00"])
def test_a_file_of_groups_is_not_grouped_by_a_flag_a_tax_or_a_price(extra):
    lines = zip(
        ["tea", "cola", "jam", "bun"], ["Drinks", "Drinks", "Food", "Food"], extra.split(), strict=True
    )
    groups = read_groups(upload(" / ".join(["Product;Abteilung;Other", *map(";".join, lines)])))
    assert (groups.labels["cola"], groups.titles) == (("Drinks",), ("Abteilung",))
