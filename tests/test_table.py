from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import icdcore
from icdcore import InputError, Table
from icdcore.project import Filters, Project
from tests.tables import baskets


def test_repeats_count_once_and_missing_names_are_noted():
    table = Table.from_baskets([["b", "a", "b"], [None, float("nan"), " ", 7], []])
    assert table.items == ["b", "a", "7"]
    assert table.matrix.toarray().tolist() == [[1, 1, 0], [0, 0, 1], [0, 0, 0]]
    assert table.notes == ["Left out 3 blank or missing names."]


def test_a_string_is_not_taken_for_a_basket_of_letters():
    with pytest.raises(InputError, match="Basket 2 is 'jam'"):
        Table.from_baskets([["tea"], "jam"])


def test_items_in_no_row_are_left_out_and_then_too_few():
    table = Table.from_matrix([[1, 0, 0], [1, 0, 0], [0, 0, 0]], items="ayz")
    assert table.items == ["a"]
    with pytest.raises(InputError, match=r"too few items.*'y', 'z'"):
        icdcore.distances(table, "jaccard")


@pytest.mark.parametrize("cell", [-1, np.nan])
def test_a_cell_that_is_neither_present_nor_absent_is_named(cell):
    with pytest.raises(InputError, match=r"matrix\[1, 0\]"):
        Table.from_matrix([[1, 2], [cell, 1]])


def test_the_callers_matrix_is_left_alone():
    given = sparse.csr_array([[2, 0], [0, 3]])
    assert "2 positive values" in Table.from_matrix(given).notes[0]
    assert given.data.tolist() == [2, 3]


def test_names_must_match_the_columns_and_differ():
    with pytest.raises(InputError, match="'tea' repeats"):
        Table.from_matrix(np.eye(3), ["tea", "tea", "jam"])
    with pytest.raises(InputError, match="2 item names for 3 columns"):
        Table.from_matrix(np.eye(3), ["tea", "jam"])


def test_keep_holds_rows_and_order():
    table = baskets("d,a / b,c / b,c / c / a")
    assert (table.keep(top=2).items, table.keep(top=2).row_count) == (["a", "c"], 5)
    assert table.keep(min_count=2).items == ["a", "b", "c"]
    assert table.keep(top=1, always=["d"], without=["c"]).items == ["d", "a"]
    assert table.keep(top=1).drop_empty_rows().row_count == 3
    assert table.keep(top=1).notes == ["Kept 1 of 4 items."]


def test_a_misspelt_name_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean 'Coke'"):
        baskets("Coke,Chips").position("coke")


def test_transpose_swaps_labels_and_groups():
    table = Table.from_baskets([["a", "b"], ["b"]], row_ids=["x", "y"], labels=["p", "q"], groups={"a": "g"})
    turned = table.transpose()
    assert (turned.items, turned.basket(1)) == (["x", "y"], ["x", "y"])
    assert turned.groups.labels == {"x": ("p",), "y": ("q",)}
    assert turned.labels[0] == "g" and pd.isna(turned.labels[1])


def test_a_missing_group_is_no_group():
    table = baskets("a,b,c,d").with_groups(pd.Series({"a": "g", "b": np.nan, "c": None, "d": ""}))
    assert table.groups.labels == {"a": ("g",)}


def test_merges_follow_a_chain():
    table = baskets("a,b / b / c / d").merge({"a": "b", "b": "c"})
    assert dict(zip(table.items, table.counts, strict=True)) == {"c": 3, "d": 1}


def test_the_digest_sees_one_cell_one_name_and_one_label():
    cells = np.ones((60_000, 2))
    changed = cells.copy()
    changed[31_337, 1] = 0
    labels = np.zeros(60_000, int)
    tables = [
        Table.from_matrix(cells, "ab"),
        Table.from_matrix(changed, "ab"),
        Table.from_matrix(cells, "xy"),
        Table.from_matrix(cells, "ab", labels=labels),
        Table.from_matrix(cells, "ab", labels=labels + (np.arange(60_000) == 9)),
        Table.from_matrix(cells, "ab", groups={"a": "g"}),
    ]
    assert len({table.digest for table in tables}) == len(tables)
    assert Table.from_matrix(cells, "ab").digest == tables[0].digest


def test_filters_merge_then_choose_rows_then_items():
    filters = Filters(merges=(("B", "b"),), min_size=2, top=2)
    table = Project(baskets("a,b / B,b / a,B,c / c / c"), filters=filters).table
    assert (table.items, table.counts.tolist()) == (["a", "b"], [2, 2])


def till():
    table = Table.from_baskets(
        [[7, 8], [8, 9], [9], [7, 9]],
        row_ids=list("wxyz"),
        customers=["ann", "bo", None, "ann"],
        times=pd.to_datetime(["2025-06-30 18:00", "2025-01-02 09:00", None, "2025-07-01 00:00"]),
        store=[1, 2, 1, 2],
        groups={7: ["drinks", "tea"], 9: "food"},
    )
    return replace(table, items=["tea", "jam", "bun"])


def test_ids_keep_their_type_and_find_their_items():
    table = till()
    assert table.ids.tolist() == [7, 8, 9] and table.ids.dtype == np.int64
    assert table.positions([9, "8", "tea"]).tolist() == [2, 1, 0]
    assert table.groups.labels == {"tea": ("drinks", "tea"), "bun": ("food",)}


def test_both_frames_follow_every_change():
    table = till().keep(without=["jam"]).where("store", "2").keep_rows(min_size=2)
    assert table.row_data[["id", "customer", "store"]].to_numpy().tolist() == [["z", "ann", 2]]
    assert table.item_data[["id", "group"]].to_numpy().tolist() == [[7, "drinks"], [9, "food"]]
    assert till().where("id", ["y"]).item_data["id"].tolist() == [9]
    assert till().transpose().item_data["store"].tolist() == [1, 2, 1, 2]


def test_a_merged_item_takes_the_group_that_it_lacks():
    assert till().merge({"bun": "jam"}).groups.labels["jam"] == ("food",)


def test_a_period_holds_the_whole_of_its_last_day():
    assert till().during(end="2025-06-30").row_ids.tolist() == ["w", "x"]
    assert till().during("2025-02", "2025-07").row_ids.tolist() == ["w", "z"]
    assert baskets("a / b / a").with_row_data(times=[1, 2, 3]).during("2").row_count == 2
    with pytest.raises(InputError, match="no period"):
        till().during("soon")


def test_guests_and_unknown_customers_are_each_their_own():
    assert till().customers.tolist() == [0, 1, 2, 0]
    table = Table.from_matrix(np.ones((300, 2)), customers=["guest"] * 100 + [*range(100)] * 2)
    assert np.bincount(table.customers).tolist() == [1] * 100 + [2] * 100


def test_labels_with_an_index_are_matched_by_it():
    rows = pd.Series([["tea"], ["jam"]], [101, 102])
    table = Table.from_baskets(rows, labels=pd.Series({102: "south", 101: "north"}))
    assert list(table.labels) == ["north", "south"]
