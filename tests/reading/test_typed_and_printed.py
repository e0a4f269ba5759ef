"""Baskets as people type them, and tables as terminals print them."""

import io

import numpy as np
import pytest
from scipy import sparse
from scipy.io import mmwrite

from icdcore import InputError
from icdcore.reading import inspect, read
from tests.reading.helpers import baskets, noted, other_reading, sets, upload

SHOP = sets("tea,rye bread / tea / jam,rye bread")


def read_twice(text):
    """The table, which the settled options must give again."""
    found = inspect(text.encode())
    assert read(text.encode(), **found.options.given()).digest == found.table.digest
    return found.table


@pytest.mark.parametrize(
    "text",
    [
        "tea\nrye bread\n\ntea\n\njam\nrye bread\n",
        "\r\ntea\r\nrye bread\r\n \r\n\r\ntea\r\n\r\njam\r\nrye bread",
        "tea\nrye bread\n---\ntea\n---\njam\nrye bread\n",
        "Items\ntea\nrye bread\n\ntea\n\njam\nrye bread\n",
        "My shop\n\ntea\nrye bread\n\ntea\n\njam\nrye bread\n",
        "Order 1:\n- tea\n- rye bread\n\nOrder 2:\n- tea\n\nOrder 3:\n- jam\n- rye bread\n",
    ],
)
def test_one_item_a_line(text):
    table = read_twice(text)
    assert baskets(table) == SHOP
    assert noted(table, "blank line")


def test_one_item_a_line_can_be_refused_or_asked_for():
    assert baskets(other_reading(b"a\nb\n\nc\n", "Each line")) == sets("a / b / c")
    assert baskets(read(b"a b\nb a\n\na b\n", separator="newline")) == sets("a b,b a / a b")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a /  / b /  / a", "a / b / a"),
        ("1 2 / 2 3 /  / 4", "1,2 / 2,3 / 4"),
        ("tea jam / tea bun /  / jam bun egg", "tea,jam / tea,bun / jam,bun,egg"),
        ("a / b /  / a,b / c / d / e", "a / b / a,b / c / d / e"),
    ],
)
def test_a_stray_blank_line_joins_nothing(text, expected):
    assert baskets(read(upload(text))) == sets(expected)


LINES = [("order", "item"), ("1", "tea"), ("1", "rye bread"), ("2", "tea"), ("3", "jam"), ("3", "rye bread")]
BOX = "+-------+-----------+\n"


@pytest.mark.parametrize(
    ("above", "line", "rule", "below"),
    [
        ("", " {:>5} | {}\n", "-------+-----------\n", "(5 rows)\n\n"),
        ("", "{}|{}\n", "", "(5 rows)\n"),
        (BOX, "| {:5} | {:9} |\n", BOX, f"{BOX}5 rows in set (0.00 sec)\n"),
        ("# Sales\n\n", "| {} | {} |\n", "|--:|:--|\n", ""),
        ("┌───┬───┐\n", "│ {} │ {} │\n", "├───┼───┤\n", "└───┴───┘\n"),
        ("", "{:>5}  {}\n", "-----  ---------\n", "\n(5 rows affected)\n"),
        ("", "{},{}\n", "-----,----\n", "\n(5 rows affected)\n"),
        ("Sales\n=====\n", "{},{}\n", "", ""),
    ],
)
def test_ruled_tables(above, line, rule, below):
    header, *lines = (line.format(*cells) for cells in LINES)
    table = read_twice("".join([above, header, rule, *lines, below]))
    assert baskets(table) == SHOP
    assert noted(table, "Skipped")


@pytest.mark.parametrize(
    "text",
    [
        '  items\n---------\n {tea,"rye bread"}\n {tea}\n {jam,"rye bread"}\n(3 rows)\n',
        "| a | b |\n|---|---|\n| tea | rye bread |\n| | tea |\n| rye bread | jam |\n",
        "id | items\n---|---\n1 | tea\\|rye bread\n2 | tea\n3 | jam\\|rye bread\n",
        "tea,rye bread\n-----\ntea\n-----\njam,rye bread\n",
    ],
)
def test_rules_around_other_layouts(text):
    assert baskets(read_twice(text)) == SHOP


@pytest.mark.parametrize("form", [sparse.coo_array, np.array])
@pytest.mark.parametrize("values", [[[1, 0, 3], [0, 0, 0], [1, 1, 0], [0, 1, 0]], [[1, 0, 2.5]]])
def test_matrix_market_as_scipy_writes_it(form, values):
    data = io.BytesIO()
    mmwrite(data, form(values))
    table = read(data)
    assert baskets(table) == [{str(n + 1) for n in np.flatnonzero(row)} for row in values]
    assert noted(table, "1 positive value")


def test_matrix_market_patterns_and_refusals():
    top = "%%MatrixMarket matrix coordinate pattern symmetric / % remark / 3 3 2 / 1 1"
    assert baskets(read(upload(f"{top} / 3 2"))) == sets("1 / 3 / 2")
    for end in ("", " / 4 1", " / 2.5 1"):
        with pytest.raises(InputError, match="damaged"):
            read(upload(top + end))


@pytest.mark.parametrize(
    "text",
    [
        'id,items / 1,"2 x tea, 1 x rye bread" / 2,1 x tea / 3,"12× jam, 1 x rye bread"',
        "tea x2,rye bread / tea / jam (x3),rye bread",
        "2 x tea / 1 x rye bread /  / 1 x tea /  / 1 x jam / 3 x rye bread",
    ],
)
def test_amounts_stay_in_names_until_they_are_taken_off(text):
    table = read(upload(text))
    assert "tea x2" in table.items or "2 x tea" in table.items
    assert noted(table, "Set amounts")
    assert baskets(other_reading(upload(text), "amounts")) == SHOP


def test_sizes_are_no_amounts():
    source = upload("4 x 4 truck,Nokia X2 / 2 x 500ml,Nokia")
    assert read(source).notes == []
    assert read(source, amounts=True).items == read(source).items


@pytest.mark.parametrize("options", [{}, {"layout": "binary"}, {"layout": "categorical", "bins": 2}])
def test_a_table_of_ones_and_twos_names_the_choice(options):
    source = upload("id,tea,rye bread,jam,age / 1,1,1,2,31 / 2,1,2,2,1 / 3,2,1,1,27")
    assert noted(read(source, **options), "only 1 and 2 in 3 columns", "present")
    assert baskets(other_reading(source, "1 means", **options)) == SHOP
    assert baskets(other_reading(source, "2 means", **options)) == sets("jam / rye bread,jam / tea")
