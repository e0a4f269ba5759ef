import csv
import json

import pytest

from icdcore.reading import inspect, near_duplicates, read, read_groups
from tests.reading.helpers import baskets

CHOSEN = {"thanksgiving-2015-poll-data.csv": {"columns": "12-24"}, "online_retail.csv.gz": {"quantity": ""}}


def test_files_as_people_save_them(real_data):
    expected = json.loads((real_data / "files/expected.json").read_text("utf-8"))
    assert expected
    for name, counts in expected.items():
        table = read(real_data / "files" / name, keep_case=True, **CHOSEN.get(name, {}))
        found = {
            "rows": table.row_count,
            "empty_rows": (table.sizes == 0).sum(),
            "distinct_items": len(table.items),
            "total_ones": table.matrix.nnz,
            "named_item_count": table.counts[table.position(counts["named_item"])],
        }
        assert found == {key: counts[key] for key in found}, name


def test_the_side_dishes_are_one_click_away(real_data):
    path = real_data / "files/thanksgiving-2015-poll-data.csv"
    only = next(other for other in inspect(path).alternatives if "side dishes" in other.label)
    assert read(path, **only.options.given()).digest == read(path, **CHOSEN[path.name]).digest


@pytest.mark.parametrize("name", ["groceries", "movietweetings", "msweb", "plants"])
def test_basket_files_equal_the_csv_module(real_data, name):
    path = real_data / f"prepared/{name}.csv"
    with path.open(encoding="utf-8", newline="") as file:
        assert baskets(read(path, keep_case=True)) == [
            {cell.strip() for cell in row} for row in csv.reader(file)
        ]


@pytest.mark.parametrize(
    ("path", "rows", "classes"),
    [
        ("prepared/zoo.csv", 101, 7),
        ("prepared/soybean.csv", 683, 19),
        ("public/mushrooms.csv", 8124, 2),
        ("public/vote.arff", 435, 2),
    ],
)
def test_the_class_becomes_row_labels(real_data, path, rows, classes):
    table = read(real_data / path)
    assert (table.row_count, len(table.labels.categories)) == (rows, classes)


def test_group_files(real_data):
    folder = real_data / "prepared"
    assert read_groups(folder / "groceries-groups.csv").labels["frankfurter"] == (
        "meat and sausage",
        "sausage",
    )
    assert read_groups(folder / "plants-groups.csv").labels["Alaska"] == ("West", "Pacific")
    assert read_groups(folder / "movietweetings-groups.csv").labels["The Bank (1915)"] == ("Comedy", "Short")


@pytest.mark.parametrize("name", ["retail.dat", "mushrooms.csv"])
def test_codes_are_no_near_duplicates(real_data, name):
    assert near_duplicates(read(real_data / "public" / name)).empty
