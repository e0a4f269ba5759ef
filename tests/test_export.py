import csv
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

import icdcore
from icdcore import InputError, Table, distances, export
from icdcore.export.script import Script
from tests.tables import AWKWARD, awkward_table


def cells(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))


def test_a_matrix_reads_back_exactly_across_pieces():
    result = distances(Table.from_baskets([f"é{i}", f"é{i + 1}"] for i in range(1100)), "cosine")
    data = export.to_csv(result)
    frame = pd.read_csv(io.BytesIO(data), index_col=0)
    assert data.startswith(b"\xef\xbb\xbf") and list(frame.index) == list(frame.columns) == result.items
    np.testing.assert_array_equal(frame, result.values)


@pytest.mark.parametrize("name", ["=1+1", "+a", "-2+3", "@SUM(A1)", " =1", "\tx", "-1\n=2"])
def test_no_csv_cell_is_a_formula(name):
    rows = cells(export.to_csv(distances(Table.from_baskets([[name, "-5"]]), "jaccard")))
    assert rows[0][1:] == [rows[1][0], rows[2][0]] == [f"'{name}", "-5"]


def test_a_workbook_holds_names_as_text():
    table = awkward_table()
    result = distances(table, "jaccard")
    pairs = icdcore.Comparison(table, [result]).pairs()
    book = openpyxl.load_workbook(io.BytesIO(export.to_excel({"matrix": result, "pairs": pairs})))
    assert [cell.value for cell in book["matrix"][1][1:]] == AWKWARD
    assert book["matrix"]["C2"].value == pytest.approx(result.values[0, 1])
    assert book["pairs"].max_row == len(pairs) + 1
    assert not any(cell.data_type == "f" for sheet in book for row in sheet for cell in row)


def test_a_table_too_large_for_a_workbook_is_refused():
    with pytest.raises(InputError, match="Use CSV"):
        export.to_excel({"big": pd.DataFrame(np.zeros((1_100_000, 1)))})


def test_pieces_share_one_header():
    frame = pd.DataFrame({"item": ["a", None], "n": [1.5, np.nan]})
    assert cells(export.to_csv([frame, frame])) == [["item", "n"], *[["a", "1.5"], ["", ""]] * 2]


@pytest.mark.parametrize("frame", [pd.DataFrame(np.zeros((1, 16_385))), pd.DataFrame({"a": ["x" * 40_000]})])
def test_a_workbook_never_drops_columns_or_letters(frame):
    with pytest.raises(InputError, match="Use CSV"):
        export.to_excel(frame)


def test_a_workbook_keeps_what_excel_would_round_or_take_for_markup():
    frame = pd.DataFrame({"id": [2**53 + 1, 7], "far": [np.inf, np.nan], "name": ["<r>x & y</r>", None]})
    sheet = openpyxl.load_workbook(io.BytesIO(export.to_excel(frame))).active
    assert list(sheet.values)[1:] == [("9007199254740993", "inf", "<r>x & y</r>"), (7, None, None)]


def test_a_script_knows_a_value_that_had_to_be_computed_twice(shop):
    script = Script()
    script.know(shop, "table", "its digest")
    for result in icdcore.distances(shop, "jaccard"), icdcore.distances(shop, "jaccard"):
        script.assign("result", script.call(icdcore.distances, shop, "jaccard"), result)
        assert script.call(icdcore.tree, result).text == "icdcore.tree(result)"
