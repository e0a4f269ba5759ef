"""Any table, written in any layout and format, reads back the same."""

import csv
import gzip
import unicodedata

import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from icdcore.reading import inspect, read
from icdcore.reading.values import is_missing
from tests.reading.helpers import baskets
from tests.reading.writers import as_csv, as_workbook, as_zip

AWKWARD = [
    *[
        "007",
        "1.50",
        "1E3",
        "2020-01-01",
        "TRUE",
        "None",
        "=1+1",
        "<b>x</b>",
        "$5 and $6",
        "%{x}",
        "a:b(c),d;",
    ],
    *[
        "salt, coarse",
        '7" pie',
        "two\nlines",
        "Ben's",
        "crème",
        "茶",
        "🍵",
        "whole milk",
        "a\\b",
        "#1",
        "2 x Milk",
    ],
]
LETTERS = st.characters(categories=["L", "N", "P", "S"]) | st.sampled_from("ab7 ,;|\"'\n\t-[]()")
ANY_NAME = st.sampled_from(AWKWARD) | st.text(LETTERS, min_size=1, max_size=5).map(
    lambda name: unicodedata.normalize("NFC", name).strip()
).filter(lambda name: not is_missing(name))
# A word first, so that no name is a number, a flag or a column's title.
WORDED_NAME = st.builds("{} {}".format, st.sampled_from(["red", "thé", "Big"]), ANY_NAME)


def one_item(name):
    """`Butter` and `BUTTER` are read as one."""
    return " ".join(name.casefold().split())


@st.composite
def any_tables(draw):
    names = draw(st.lists(ANY_NAME, min_size=1, max_size=6, unique_by=one_item))
    return draw(st.lists(st.lists(st.sampled_from(names), min_size=1, unique=True), min_size=1, max_size=8))


@st.composite
def clear_tables(draw):
    """Baskets of several sizes, in which every item comes again and changes its place."""
    names = draw(st.lists(WORDED_NAME, min_size=5, max_size=8, unique_by=one_item))
    # With a second separator on every line, the file would have two readings.
    assume(all(sum(mark in name for name in names) < 2 for mark in ";|\t"))
    turns = [(names[start:] + names[:start])[:size] for start in range(len(names)) for size in (2, 3, 4)]
    return draw(st.permutations(turns))


def as_baskets(table):
    # Unless the columns are chosen, a lone cell may be taken for a list, and a first one for a date.
    return table, {"header": False, "columns": "*"}


def as_long(table):
    return [["order", "item"], *([str(n), name] for n, row in enumerate(table) for name in row)], {}


def as_binary(table):
    names = list(dict.fromkeys(name for row in table for name in row))
    rows = [
        ["row id", *names],
        *([f"r{n}", *("01"[name in row] for name in names)] for n, row in enumerate(table)),
    ]
    return rows, {"header": True, "label": ""}


def as_list(table):
    return [["id", "items"], *([str(n), repr(row)] for n, row in enumerate(table))], {}


def as_categorical(table):
    return [["id", "first", "last"], *([str(n), row[0], row[-1]] for n, row in enumerate(table))]


def as_parquet(rows, layout):
    if layout == "baskets":
        frame = pd.DataFrame([dict(enumerate(row)) for row in rows])
    else:
        frame = pd.DataFrame(rows[1:], columns=rows[0])
    return frame.rename(columns=str).to_parquet()


LAYOUTS = {"baskets": as_baskets, "long": as_long, "binary": as_binary, "list": as_list}
TEXTS = {
    "csv": (",", as_csv),
    "tsv": ("\t", lambda rows: as_csv(rows, delimiter="\t")),
    "utf-16": (
        ";",
        lambda rows: as_csv(rows, delimiter=";", quoting=csv.QUOTE_ALL).decode().encode("utf-16"),
    ),
    "gzip": (",", lambda rows: gzip.compress(as_csv(rows))),
    "zip": ("|", lambda rows: as_zip({"data.txt": as_csv(rows, delimiter="|")})),
    "xlsx": (None, lambda rows: as_workbook(Data=rows)),
}
FORMS = st.sampled_from([*TEXTS, "parquet"])


def written(rows, layout, form):
    """The file, and the options that say how its cells are parted."""
    if form == "parquet":
        return as_parquet(rows, layout), {}
    separator, write = TEXTS[form]
    return write(rows), {"separator": separator, "skip": 0}


@pytest.mark.parametrize("layout", LAYOUTS)
@given(table=any_tables(), form=FORMS)
def test_any_table_comes_back_with_options(layout, table, form):
    # Below a header, which Parquet always has, a None that only ends baskets is padding.
    assume((layout, form) != ("baskets", "parquet") or not any("None" in row for row in table))
    rows, options = LAYOUTS[layout](table)
    data, about_file = written(rows, layout, form)
    assert baskets(read(data, layout=layout, **options, **about_file)) == [set(row) for row in table]


@pytest.mark.parametrize("layout", ["long", "binary", "list"])
@given(table=any_tables(), form=FORMS)
def test_below_a_header_the_layout_is_enough(layout, table, form):
    data, _ = written(LAYOUTS[layout](table)[0], layout, form)
    assert baskets(read(data, layout=layout)) == [set(row) for row in table]


@pytest.mark.parametrize("name", [*AWKWARD, "1"])
@pytest.mark.parametrize("orders", [1, 2, 5])
@pytest.mark.parametrize("layout", ["long", "binary"])
def test_a_header_shows_where_the_items_are_whatever_they_look_like(layout, name, orders):
    rows, _ = LAYOUTS[layout]([[name]] * orders)
    assert baskets(read(as_csv(rows), layout=layout)) == [{name}] * orders


@pytest.mark.parametrize("layout", LAYOUTS)
@given(table=clear_tables(), form=FORMS)
def test_a_clear_table_needs_no_option(layout, table, form):
    data, _ = written(LAYOUTS[layout](table)[0], layout, form)
    found = inspect(data)
    assert (found.layout, baskets(found.table)) == (layout, [set(row) for row in table])
    assert read(data, **found.options.given()).digest == found.table.digest


@given(table=clear_tables(), form=FORMS)
def test_categories_come_back(table, form):
    data, _ = written(as_categorical(table), "categorical", form)
    expected = [{f"first={row[0]}", f"last={row[-1]}"} for row in table]
    assert baskets(read(data, layout="categorical")) == expected
