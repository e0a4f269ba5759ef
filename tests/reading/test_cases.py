"""Small inputs that break similar tools."""

import numpy as np
import pytest

from icdcore import InputError
from icdcore.reading import Upload, read
from tests.reading.helpers import baskets, noted, sets, upload


def test_padding_is_not_data():
    table = read(upload("tea,, / tea,jam,bun / jam,bun,"))
    assert (table.row_count, table.items, table.counts.tolist()) == (3, ["tea", "jam", "bun"], [2, 2, 2])


def test_whole_basket_in_one_cell():
    assert baskets(read(upload('"tea,jam" / "tea,bun" / "jam,bun"'))) == sets("tea,jam / tea,bun / jam,bun")
    assert read(upload('"salt, coarse",yeast')).items == ["salt, coarse", "yeast"]


def test_no_silent_coercion():
    source = upload("a,b / 1,2 / 2,1 / 1,-1")
    with pytest.raises(InputError, match="Row 3 of the column 'b' holds '-1'"):
        read(source, layout="binary")
    assert "b=-1" in read(source).items
    table = read(source, present=1)
    assert baskets(table) == sets("a / b / a")
    assert noted(table, "'1' as present")


def test_counts_and_missing_values_are_noted():
    table = read(upload("a,b / 1,2 / 0,1 / NA,0 / 1,0"))
    assert baskets(table) == sets("a,b / b / - / a")
    assert noted(table, "1 positive value")
    assert noted(table, "1 missing value", "NA")


@pytest.mark.parametrize("slip", ["yse", "-1", "inf"])
def test_a_slip_is_named(slip):
    with pytest.raises(InputError, match=f"Row 2 of the column 'b' holds '{slip}'"):
        read(upload(f"a,b,c / 1,0,1 / 0,{slip},1 / 1,1,0 / 1,0,0"))


NAMES = ["007", "1.50", "1E3", "2020-01-01", "TRUE", "NA", "nan", "null", "None"]


@pytest.mark.parametrize(
    "text",
    [
        ",".join(NAMES) + " / 007",
        "order,item / " + " / ".join(f"1,{name}" for name in NAMES),
        "id,items / 1," + ";".join(NAMES) + " / 2,NA",
        ",".join(NAMES) + " / " + ",".join("1" * len(NAMES)) + " / " + ",".join("0" * len(NAMES)),
    ],
)
def test_names_stay_as_typed(text):
    assert read(upload(text)).items == NAMES


def test_items_in_no_row_are_left_out_with_a_note():
    table = read(upload("a,y,z / 1,0,0 / 1,0,0 / 0,0,0"))
    assert (table.items, table.row_count) == (["a"], 3)
    assert noted(table, "'y', 'z'")


def test_a_repeated_header_name_gives_distinct_items():
    table = read(upload("tea,tea,jam / 1,0,1 / 0,1,1"))
    assert table.items == ["tea", "tea (column 2)", "jam"]
    assert noted(table, "repeats 'tea'")


def test_numbers_as_baskets():
    assert baskets(read(upload("2,10 / 10,1E3 / 2,1E3"))) == sets("2,10 / 10,1E3 / 2,1E3")


def test_a_thousand_baskets_of_one_item():
    for pattern in ("{}", "item{}", "item {}"):
        table = read(upload("\n".join(map(pattern.format, range(1000)))))
        assert table.items == list(map(pattern.format, range(1000)))


@pytest.mark.parametrize("pattern", ["{},{}", "i{},i{}", "item{},item{}"])
def test_a_chain_has_no_id_column_and_no_header(pattern):
    table = read(upload("\n".join(pattern.format(i, i + 1) for i in range(3000))))
    assert (table.row_count, len(table.items), table.matrix.nnz) == (3000, 3001, 6000)


def test_the_same_file_name_with_new_content():
    rows = b"1,1\n" * 59_999
    tables = [read(Upload("a.csv", data)) for data in (b"a,b\n1,1\n" + rows, b"a,b\n" + rows + b"1,0\n")]
    renamed = read(Upload("a.csv", b"x,y\n1,1\n" + rows))
    assert [table.counts.tolist() for table in tables] == [[60_000, 60_000], [60_000, 59_999]]
    assert renamed.items == ["x", "y"]
    assert len({table.digest for table in [*tables, renamed]}) == 3


def test_an_open_file_can_be_read_twice(tmp_path):
    (tmp_path / "a.csv").write_text("a,b\na,c\n")
    with (tmp_path / "a.csv").open("rb") as file:
        first, second = read(file), read(file)
    assert np.array_equal(first.matrix.toarray(), second.matrix.toarray())
    assert second.row_count == 2


def test_markup_stays_text():
    names = ["<b>x</b>", "$5 and $6", "$a$", ":red[z]", "%{x}", "![i](x.png)", "=1+1", "a:b(c),d;"]
    line = ",".join(f'"{name}"' for name in names)
    assert read(upload(f"{line} / =1+1,$a$")).items == names


def test_an_upload_is_never_a_path(tmp_path):
    secret = tmp_path / "secret.csv"
    secret.write_text("hidden,words\n")
    assert read(Upload(str(secret), b"a,b\n")).items == ["a", "b"]
    assert read(str(secret).encode(), separator=",").items == [str(secret)]
