import bz2
import csv
import datetime
import gzip
import io
import lzma
import random
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from icdcore import Cancelled, InputError, Table
from icdcore.common import limits
from icdcore.reading import Upload, inspect, read
from icdcore.reading.formats import text as text_module
from tests.reading.helpers import baskets, noted, sets, upload
from tests.reading.writers import as_csv, as_workbook, as_zip

EXPECTED = sets("a,b / a,b / a,c / c")
ONE_HOT = [[1, 1, 0], [1, 1, 0], [1, 0, 1], [0, 0, 1]]
ROWS = {
    "baskets": [["a", "b"], ["a", "b"], ["a", "c"], ["c"]],
    "long": [["order", "item"], [1, "a"], [1, "b"], [2, "a"], [2, "b"], [3, "a"], [3, "c"], [4, "c"]],
    "binary": [["a", "b", "c"], *ONE_HOT],
    "list": [["id", "items"], [1, "a|b"], [2, "a|b"], [3, "a|c"], [4, "c"]],
}


def as_frame(rows):
    if rows is ROWS["baskets"]:
        return pd.DataFrame([[*row, None][:2] for row in rows])
    return pd.DataFrame(rows[1:], columns=rows[0])


FORMATS = {
    "csv": as_csv,
    "tsv": lambda rows: as_csv(rows, delimiter="\t"),
    "quoted": lambda rows: as_csv(rows, delimiter=";", quoting=csv.QUOTE_ALL),
    "old mac": lambda rows: as_csv(rows, lineterminator="\r"),
    "bom": lambda rows: as_csv(rows).decode().encode("utf-8-sig"),
    "utf-16": lambda rows: as_csv(rows).decode().encode("utf-16"),
    "text file": lambda rows: io.StringIO(as_csv(rows).decode()),
    "gzip": lambda rows: gzip.compress(as_csv(rows)),
    "bzip2": lambda rows: bz2.compress(as_csv(rows), 1),
    "xz": lambda rows: lzma.compress(as_csv(rows)),
    "zip": lambda rows: as_zip({"data.csv": as_csv(rows), "__MACOSX/._data.csv": b"\0" * 999}),
    "xlsx": lambda rows: as_workbook(Empty=[], Data=rows),
    "zipped xlsx": lambda rows: as_zip({"data.xlsx": as_workbook(Data=rows)}),
    "frame": as_frame,
    "parquet": lambda rows: as_frame(rows).rename(columns=str).to_parquet(),
}


@pytest.mark.parametrize("layout", ROWS)
@pytest.mark.parametrize("form", FORMATS)
def test_every_layout_in_every_format(layout, form):
    found = inspect(FORMATS[form](ROWS[layout]))
    assert (found.layout, baskets(found.table)) == (layout, EXPECTED)
    assert found.table.items == ["a", "b", "c"]


ARFF = "% made up\n@RELATION shop\n@attribute a {0}\n@attribute 'b' {0}\n@attribute c {0}\n\n@data\n"


@pytest.mark.parametrize(
    "source",
    [
        upload(ARFF.format("{t}") + "t,t,? / % remark / t,t,? / t,?,t / ?,?,t"),
        upload(ARFF.format("{ 'n', 'y'}") + "'y','y','n' / y, y, n / 'y','n','y' / 'n','n','y'"),
        upload(ARFF.format("{0,1}") + "{0 1, 1 1} / {0 1,1 1} / {0 1, 2 1} / {2 1}"),
        upload(ARFF.format("numeric") + "{0 3, 1 1} / {0 1,1 1} / {0 1, 2 2} / {2 1}"),
        upload("@CONVERTED_FROM_TEXT / @ITEM=1=a / @ITEM=2=b / @ITEM=3=c / 1 2 / 1 2 / 1 3 / 3"),
        upload("@ITEM=1=a / @ITEM=2=b / @ITEM=3=c / 1 -1 2 -1 -2 / 1 2 -1 -2 / 1 3 -1 -2 / 3 -1 -2"),
        upload("a, b=2 / a, b, c=0 / a=1.5, c / c", "shop.basket"),
        upload(
            "a\tb\tc\tnote / d\td\td\tstring / \t\t\tmeta / 1\t1\t0\tx / 1\t1\t0\t / 1\t0\t1\t / 0\t0\t1\tx"
        ),
        upload("a\tb\tc / 0 1\t0 1\t0 1 / \t\t / 1\t1\t0 / 1\t1\t0 / 1\t0\t1 / 0\t0\t1", "shop.tab"),
        pd.DataFrame(ONE_HOT, columns=list("abc"), dtype=bool),
        pd.DataFrame(ONE_HOT, columns=list("abc"), index=list("wxyz"), dtype=float),
        pd.DataFrame(ONE_HOT, columns=list("abc"), index=[0, 0, 1, 1], dtype="boolean"),
        pd.DataFrame(ONE_HOT, columns=list("abc")).astype(pd.SparseDtype(bool, False)),
        pd.DataFrame(ONE_HOT, columns=list("abc")).astype(pd.SparseDtype(int, 0)).assign(id=list("wxyz")),
        pd.DataFrame({"id": range(4), "bought": ROWS["baskets"]}),
        pd.DataFrame({"bought": ROWS["baskets"]}).to_parquet(),
        pd.DataFrame(ROWS["long"][1:], columns=["order", "item"]).set_index("order").astype("category"),
        pd.Series(ROWS["baskets"]),
        ROWS["baskets"],
        dict(enumerate(ROWS["baskets"])),
    ],
    ids=lambda source: type(source).__name__,
)
def test_formats_of_their_own(source):
    assert baskets(read(source)) == EXPECTED


@pytest.mark.parametrize("make", [np.array, sparse.csc_array, sparse.csr_matrix])
def test_matrices(make):
    assert read(make(ONE_HOT)).matrix.toarray().tolist() == ONE_HOT
    with pytest.raises(InputError, match="applies only to files"):
        read(make(ONE_HOT), header=True)


def test_from_frame_takes_the_options():
    frame = pd.DataFrame({"u": [1, 1, 2], "v": [7.0, 8.0, None]})
    assert baskets(Table.from_frame(frame, basket="u", item="v")) == sets("7,8 / -")


def test_the_class_of_arff_and_orange_becomes_labels():
    arff = "@relation r / @attribute a {0,1} / @attribute b {0,1} / @attribute kind {low,'very high'} / @data"
    for source in (
        upload(f"{arff} / 1,0,low / 1,1,'very high'"),
        upload(f"{arff} / {{0 1}} / {{0 1, 1 1, 2 'very high'}}"),
        upload("kind\ta\tb / d\td\td / class\t\t / low\t1\t0 / very high\t1\t1"),
    ):
        table = read(source)
        assert (baskets(table), list(table.labels)) == (sets("a / a,b"), ["low", "very high"])


def test_sheets_and_archive_members_can_be_chosen():
    book = as_workbook(Cover=[["Sales of May"]], May=ROWS["baskets"], June=[["x", "y"]] * 4)
    archive = as_zip({"May": as_csv(ROWS["baskets"]), "June": b"x,y\n" * 4})
    for source in (book, archive):
        found = inspect(source)
        assert baskets(found.table) == EXPECTED
        assert found.sheets[-2:] == ["May", "June"]
        assert noted(found.table, "June")
        assert read(source, sheet="june").items == ["x", "y"]
        with pytest.raises(InputError, match=r"Choose one of .*'May', 'June'"):
            read(source, sheet="July")


def test_workbook_cells_keep_their_look():
    rows = [["order", "item"], [1, 85123], [1, datetime.date(2020, 1, 2)], [1, 1.5], [1, "007"]]
    assert read(as_workbook(Data=rows)).items == ["85123", "2020-01-02", "1.5", "007"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("names", [["crème", "thé"], ["Käse", "Müsli"], ["jalapeño", "£5"], ["ñ", "é"]])
def test_encodings(encoding, names):
    assert read(",".join(names).encode(encoding)).items == names


def test_a_given_encoding():
    assert read("чай,хлеб\n".encode("cp1251"), encoding="cp1251").items == ["чай", "хлеб"]
    for wrong in ("utf-8", "klingon", "zip"):
        with pytest.raises(InputError, match="Set encoding"):
            read("thé,jam\n".encode("cp1252"), encoding=wrong)


def test_both_forms_of_an_accent_are_one_name():
    assert read(upload("th\u00e9,jam / the\u0301\u00a0,bun")).counts.tolist() == [2, 1, 1]


MANY = as_csv([[f"item{i}", f"item{i * 7 % 100}"] for i in range(2000)])


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (b"", "empty"),
        (b" \n\r\n", "empty"),
        (b",,\n,,\n", "no rows"),
        (b"order_id,product\n", "no rows"),
        (b"a,b\n0,0\n0,0\n", "no row holds any item"),
        (random.Random(0).randbytes(3000), "binary"),
        (bytes(500), "binary"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1", "binary"),
        (b'[{"id": 1, "items": ["a"]', "JSON"),
        (b'{"name": "shop", "open": true}', "no list of records"),
        (b"SQLite format 3\0" + bytes(99), "SQLite"),
        (b"$FL2@(#) IBM SPSS STATISTICS", "SPSS"),
        (b"%PDF-1.7", "PDF"),
        (b"<!DOCTYPE html><html>", "HTML"),
        (b'a,b\n"c,d\ne,f\n', "'c,d' is never closed"),
        (gzip.compress(MANY)[:-200], "cut short"),
        (as_zip({"a.csv": MANY})[:-200], "cut short"),
        (as_zip({}), "holds no file"),
        (as_workbook(Data=ROWS["long"])[:-99], "cut short"),
        (as_workbook(Data=[]), "empty"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "damaged"),
        (as_frame(ROWS["long"]).to_parquet()[:-9], "cut short"),
        (b"@relation r\n@attribute a {0,1}\n", "@data"),
        (ARFF.format("{0,1}").encode() + b"{0 1}\n{0 1, 2", "closing brace"),
        (pd.DataFrame(), "no rows"),
        ("no such file.csv", "Cannot open"),
        ("a,b\nc,d", "StringIO"),
        (7, "Cannot read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(source, message):
    with pytest.raises(InputError, match=message):
        read(source)


def test_limits(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 20_000)
    for packed in (gzip.compress(MANY), as_zip({"a.csv": MANY}), as_workbook(Data=[["a", "b"]] * 999)):
        with pytest.raises(InputError, match="Unpacked"):
            read(packed)
    monkeypatch.setattr(limits, "MAX_UPLOAD_BYTES", 5)
    with pytest.raises(InputError, match="upload is over the limit"):
        read(Upload("a.csv", b"a,b\na,c\n"))


@pytest.mark.parametrize("layout", ROWS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_small_pieces_give_the_same_table(monkeypatch, layout, encoding):
    draw = random.Random(3)
    names = ["tea", "salt, coarse", "two\nlines", '7" pie', "jam", "bun"]
    wanted = [draw.sample(names, draw.randint(1, 4)) for _ in range(400)] + [["crème", "tea"]]
    names.append("crème")
    rows = {
        "baskets": wanted,
        "long": [["order", "item"], *([n, name] for n, row in enumerate(wanted) for name in row)],
        "binary": [names, *([int(name in row) for name in names] for row in wanted)],
        "list": [["id", "items"], *([n, "|".join(row)] for n, row in enumerate(wanted))],
    }
    monkeypatch.setattr(text_module, "PIECE_BYTES", 1000)
    assert baskets(read(as_csv(rows[layout]).decode().encode(encoding))) == [set(row) for row in wanted]


def test_progress_and_cancel(monkeypatch):
    monkeypatch.setattr(text_module, "PIECE_BYTES", 1000)
    shares = []
    read(MANY, progress=lambda done, text: shares.append(done))
    assert shares == sorted(shares)
    assert (len(shares) > 20, shares[-1]) == (True, 1)
    with pytest.raises(Cancelled):
        read(MANY, progress=lambda done, text: done > 0.5)


def test_the_import_is_light():
    code = "import sys, icdcore.reading; print({'numpy', 'pyarrow', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
