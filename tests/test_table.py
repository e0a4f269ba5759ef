import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import icdcore
from icdcore import InputError, Table
from icdcore.project.filters import Filters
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
    table = filters.apply(baskets("a,b / B,b / a,B,c / c / c"))
    assert (table.items, table.counts.tolist()) == (["a", "b"], [2, 2])
