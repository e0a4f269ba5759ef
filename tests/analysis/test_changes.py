from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import icdcore
from icdcore import InputError, Segment, Table, compare_neighbours
from icdcore.analysis.rows.segments import two_halves
from icdcore.samples.chain import MOVED_IN_JULY

EARLY, LATE = Segment(end=1999), Segment(start=2000)


def compared(shop, later):
    """The shop, with `later` applied to each basket of its second half."""
    rows = [shop.basket(row) for row in range(shop.row_count)]
    table = Table.from_baskets(rows[:2000] + [later(row) for row in rows[2000:]], times=range(4000))
    return compare_neighbours(table, icdcore.fit(table, "balanced-icd"), EARLY, LATE)


def test_two_items_that_change_places_are_found_although_the_range_changes_too(shop):
    renamed = {"Pepsi": "Tea", "Tea": "Pepsi", "Sponges": "Brushes"}
    found = compared(shop, lambda row: [renamed.get(item, item) for item in row])
    changed = found.to_frame().set_index("item")
    meetings = icdcore.Meetings(shop)
    partners = {name for item in ("Pepsi", "Tea") for name in meetings.partners(shop.position(item))["item"]}
    assert set(changed.index[:2]) == {"Pepsi", "Tea"}
    assert set(changed.index[2:]) <= {"Coke", "RC Cola", "Coffee", *partners}
    assert "Coke" in changed["nearer in first"]["Pepsi"] and "Coffee" in changed["nearer in second"]["Pepsi"]
    assert (found.only_first, found.only_second, found.sizes) == (["Sponges"], ["Brushes"], (2000, 2000))


def test_selling_less_is_no_change_of_neighbours(shop):
    random = np.random.default_rng(0)
    found = compared(
        shop, lambda row: [i for i in row if i not in ("Coke", "Flour") or random.random() < 0.2]
    )
    assert found.to_frame().empty and found.sentence.startswith("No item of the 61")


def test_the_superstores_moved_categories_are_found():
    table = icdcore.samples.load("superstore").keep(top=700)
    halves = Segment(end="2025-06"), Segment(start="2025-07")
    changed = compare_neighbours(table, icdcore.fit(table, "balanced-icd"), *halves).to_frame()
    categories = table.item_data["category"][table.positions(changed["item"])]
    assert set(categories) >= set(MOVED_IN_JULY) and categories.isin(list(MOVED_IN_JULY)).mean() >= 0.9


@pytest.mark.parametrize(
    ("first", "message"),
    [
        (Segment(end=-1), "has no rows"),
        (Segment(end=3), "Fewer than 3 items"),
        (Segment(), "within the other"),
    ],
)
def test_what_cannot_be_compared_is_refused(shop, shop_results, first, message):
    with pytest.raises(InputError, match=message):
        compare_neighbours(shop.with_row_data(times=range(4000)), shop_results["ppmi"], first, LATE)


def test_segments_by_period_and_column():
    table = Table.from_baskets([["a"], ["a"], ["b"], ["a"]], times=[4, 3, 2, 1], store=[7, 8, 7, 7])
    assert Segment(where=("store", 7)).rows(table).tolist() == [0, 2, 3]
    assert Segment("a", where=("store", "7"), start=2).rows(table).tolist() == [0]
    assert Segment("a", where=("store", 7), start=2).name == "store 7, from 2, holds a"


@pytest.mark.parametrize(
    ("times", "name"),
    [
        (pd.date_range("2025-01-20", periods=360, freq="D"), "2025-01 to 2025-06"),
        (pd.date_range("2025-01-20", periods=240, freq="h", tz="UTC"), "2025-01-20 to 2025-01-24"),
        (
            pd.date_range("2025-01-20 08:00", periods=4, freq="h"),
            "2025-01-20 08:00:00 to 2025-01-20 09:00:00",
        ),
        ([3, 1, 2, 4, 4], "1 to 2"),
    ],
)
def test_the_two_halves_of_the_time_share_out_the_rows(times, name):
    table = Table.from_baskets([["a"]] * len(times), times=times)
    first, second = two_halves(table)
    assert first.name == name and sorted([*first.rows(table), *second.rows(table)]) == [*range(len(times))]


def test_a_season_that_moves_many_items_a_little_is_found_and_goes_with_the_dates(real_data):
    table = icdcore.read(real_data / "files" / "online_retail.csv.gz").keep(top=800)
    dates = np.random.default_rng(0).permutation(table.times.to_numpy())
    halves = icdcore.Segment(end="2011-05"), icdcore.Segment(start="2011-06")
    real, by_chance = (
        icdcore.compare_neighbours(each, icdcore.fit(each, "balanced-icd"), *halves).to_frame()
        for each in (table, replace(table, row_data=table.row_data.assign(time=dates)))
    )
    assert len(real) > 40 and by_chance.empty
