"""Surveys, field notes, other programs' formats and other libraries' objects."""

import gzip
import io
import json
import random

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pyarrow import feather, parquet

import icdcore
from icdcore import InputError, Table
from icdcore.common import limits
from icdcore.reading import ReadingError, Upload, inspect, read
from icdcore.reading.formats import delimited
from tests.reading.helpers import baskets, sets, upload
from tests.reading.writers import as_csv


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Name,Paid at,Lineitem name / #1,2025-01-01 09:00,tea / #1,,jam / #1,,bun"
            " / #2,2025-01-02 09:00,tea / #2,,bun / #2,,oat / #3,2025-01-03 09:00,jam / #3,,bun",
            "tea,jam,bun / tea,bun,oat / jam,bun",
        ),
        (
            "Name,Lineitem name,Lineitem sku / #1,tea, / #1,jam, / #2,tea, / #2,bun,B1 / #3,jam, / #3,bun,B1",
            "tea,jam / tea,bun / jam,bun",
        ),
        (
            "id,no_faktur,nama_produk,qt / 1,1,teh,1 / 2,1,gula,2 / 3,2,gula,1 / 4,2,roti,1 / 5,3,teh,1"
            " / 6,3,roti,2",
            "teh,gula / gula,roti / teh,roti",
        ),
        (
            "site,oak,ash,elm / A,0,1,0 / B,1,0,1 / C,2,1,0 / D,3,0,1 / E,4,1,0 / F,8,0,1 / G,18,1,1",
            "ash / oak,elm / oak,ash / oak,elm / oak,ash / oak,elm / oak,ash,elm",
        ),
        (
            "RespondentID,Member?,Which?,, / ,Response,tea,jam,bun / 11,Yes,tea,jam, / 12,No,,jam,bun"
            " / 13,Yes,tea,,bun / 14,No,tea,,",
            "Member?,tea,jam / jam,bun / Member?,tea,bun / tea",
        ),
        (
            ",qty,qty,qty / product,bun,jam,tea / order,,, / 101,,1,1 / 102,1,1,1 / 103,1,,1",
            "jam,tea / bun,jam,tea / bun,tea",
        ),
        ("11,12.0, / 11,12.0,13.0 / 13,14.0, / 11,, / 14,12.0,", "11,12 / 11,12,13 / 13,14 / 11 / 14,12"),
        (
            "SET_A\thttp://x/a\tTP53\tMYC / SET_B\thttp://x/b\tMYC\tIL6\tJUN / SET_C\thttp://x/c\tTP53\tJUN",
            "TP53,MYC / MYC,IL6,JUN / TP53,JUN",
        ),
        ("id,cast / 1,\"[u'Ann', u'Bo']\" / 2,\"[u'Bo', u'Z\\xeb']\"", "Ann,Bo / Bo,Zë"),
        ("# made / 1 -1 2 -1 -2 / % note / <0> 2 -1 <1> 3 -1 -2", "1,2 / 2,3"),
        ("<0> 1 2 -1 <1> 3 -1 -2 / <0> 2 -1 -2", "1,2,3 / 2"),
        ("1 2 3 / # a remark / 2 3 / % another / 1 4", "1,2,3 / 2,3 / 1,4"),
        ("order,item / 1,tea / 1,jam / 2,tea / 2,bun /  / Total,4 / Printed on 3 May", "tea,jam / tea,bun"),
    ],
)
def test_small_files(text, expected):
    assert baskets(read(upload(text))) == sets(expected)


def test_gene_sets_by_their_ending():
    table = read(upload("ONE\tna\tTP53\tMYC / TWO\tna\tMYC\tIL6\tJUN", "sets.gmt"))
    assert (baskets(table), list(table.row_ids)) == (sets("TP53,MYC / MYC,IL6,JUN"), ["ONE", "TWO"])


def test_options_that_hold_commas():
    books = "Books, papers or talks"
    cells = [f"{books}, Web", "Web, Friends", books, f"{books}, Friends"]
    for rows in ([["Where?"], *zip(cells)], [["id", "Where?"], *enumerate(cells)]):
        assert set(read(as_csv(rows)).items) - {"Where?"} == {books, "Web", "Friends"}


def test_a_wide_header():
    names = [f"{number:04} {'x' * 75}" for number in range(4000)]
    assert read(as_csv([names, *np.eye(4, dtype=int).repeat(1000, axis=1)])).items == names


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1251", "чай хлеб молоко сыр масло яблоки"),
        ("gbk", "牛奶 面包 鸡蛋 苹果 茶叶 咖啡"),
        ("shift_jis", "牛乳 パン たまご りんご お茶"),
        ("big5", "牛奶 麵包 雞蛋 蘋果 茶葉 咖啡"),
        ("euc_kr", "우유 빵 계란 사과 커피"),
        ("cp1252", "TEA JAM BUN £10-VOUCHER"),
        ("cp1252", "café crème pêche pain lait"),
    ],
)
def test_other_scripts(encoding, names):
    draw = random.Random(0)
    rows = [draw.sample(names.split(), draw.randint(1, 3)) for _ in range(300)]
    assert baskets(read(as_csv(rows).decode().encode(encoding))) == list(map(set, rows))


def drawn(columns, rows=300):
    draw = random.Random(2)
    cells = (
        [make(n, draw) if callable(make) else draw.choice(make) for make in columns.values()]
        for n in range(rows)
    )
    return as_csv([list(columns), *cells])


def abundance(share, scale):
    return lambda _, draw: (
        round(draw.expovariate(1) * scale + 1, None if scale > 3 else 1) * (draw.random() < share)
    )


def ticked(_, draw):
    return ";".join(draw.sample(["Python", "R", "SQL", "Julia", "C"], draw.randint(1, 3)))


SPECIES = {
    f"Species {n}": abundance(share, 9) for n, share in enumerate([1, 0.9, 0.6, 0.4, 0.3, 0.2, 0.1, 0.1])
}
LIKERT = {f"Q{n}": ["agree", "neutral", "disagree"] for n in range(9)}


def test_species_beside_their_sites_details():
    table = read(
        drawn({"plot": lambda n, _: f"P{n}", "altitude": range(300, 900), "pH": [5.5, 6.1]} | SPECIES)
    )
    assert (table.items, table.counts[0]) == (list(SPECIES), 300)
    assert list(table.row_data) == ["id", "altitude", "pH"]


def test_a_melted_species_table_keeps_its_zeros_out():
    wide = pd.read_csv(io.BytesIO(drawn({"lieu": lambda n, _: f"P{n}"} | SPECIES, 40)))
    melted = wide.melt("lieu", var_name="espèce", value_name="n")
    for frame in (melted, melted.sort_values("lieu", kind="stable")):
        try:
            table = read(frame.to_csv(index=False).encode())
        except ReadingError as question:
            table = read(
                frame, **next(c for c in question.choices if c.options.item == "espèce").options.given()
            )
        assert dict(zip(table.items, table.counts, strict=True)) == (wide[list(SPECIES)] > 0).sum().to_dict()


@pytest.mark.parametrize(
    "columns",
    [
        {
            "age": range(29, 78),
            "sex": "01",
            "pain": "0123",
            "pressure": range(94, 200),
            "fat": range(126, 400),
        }
        | {"sugar": "0001", "rate": range(71, 200), "vessels": "00123", "target": "01"},
        {"PassengerId": lambda n, _: n + 1, "Survived": "01", "Pclass": "123", "Sex": ["male", "female"]}
        | {
            "Name": lambda n, _: f"Name{n}, Mr. A{n}",
            "Age": ["", *range(1, 9)],
            "SibSp": "0001",
            "Parch": "00012",
        },
        {
            "country": lambda n, _: f"Land {'ABCDEFGHIJKLMNOPQRSTUVWXYZ'[n // 12]}",
            "year": lambda n, _: 1952 + n % 12 * 5,
        }
        | {"life": lambda _, draw: draw.uniform(40, 80), "people": range(10**6, 10**8)},
        {"Timestamp": lambda n, _: f"3/{n // 20 + 1}/2025 9:{n % 20 + 10}:00", "Town": ["Ely", "Rye"]}
        | LIKERT,
        {"wave": lambda n, _: n // 100 + 1, "zip": range(10000, 10200)} | LIKERT,
    ],
)
def test_tables_of_people_and_places_are_categorical(columns):
    found = inspect(drawn(columns))
    assert found.layout == "categorical"
    assert found.table.item_data["variable"].tolist() == [name.split("=")[0] for name in found.table.items]


def test_one_list_among_many_questions_is_a_question():
    with pytest.raises(ReadingError) as question:
        read(drawn({"id": lambda n, _: n, "Languages": ticked} | LIKERT))
    assert {choice.options.layout for choice in question.value.choices} >= {"list", "categorical"}


def test_a_surveys_other_columns_stay_with_its_rows():
    table = read(
        drawn({"when": lambda n, _: f"2025-03-{n % 28 + 1:02}", "Town": ["Ely", "Rye"], "Use?": ticked})
    )
    assert (len(table.items), list(table.row_data)) == (5, ["time", "Town"])


LINES = [{"order": 1, "product": "tea"}, {"order": 1, "product": "jam"}, {"order": 2, "product": "tea"}]
NESTED = [
    {
        "id": 1,
        "buyer": {"town": "Ely"},
        "lines": [{"name": "tea", "unit": "g"}, {"name": "jam", "unit": "g"}],
    },
    {"id": 2, "buyer": {"town": "Rye"}, "lines": [{"name": "tea", "unit": "g"}]},
]
AMOUNTS = {"u1": {"tea": 1, "jam": 2}, "u2": {"tea": 1, "jam": 0}}


def written(write, table):
    data = io.BytesIO()
    write(table, data)
    return data.getvalue()


@pytest.mark.parametrize(
    "source",
    [
        LINES,
        NESTED,
        AMOUNTS,
        [{"tea": 1, "jam": 2}, {"tea": 3}],
        pl.DataFrame(LINES),
        pl.LazyFrame(LINES),
        pl.Series([["tea", "jam"], ["tea"]]),
        pa.Table.from_pylist(LINES),
        pa.Table.from_pylist(LINES).to_batches()[0],
        *(
            json.dumps(data, indent=1).encode()
            for data in (LINES, NESTED, AMOUNTS, {"n": 2, "orders": NESTED})
        ),
        json.dumps({"u1": ["tea", "jam"], "u2": ["tea"]}).encode(),
        "\n".join(map(json.dumps, NESTED)).encode(),
        *(pd.DataFrame(LINES).to_json(orient=how).encode() for how in ("columns", "split", "index", "table")),
        written(feather.write_feather, pa.Table.from_pylist(LINES)),
        written(parquet.write_table, pa.Table.from_pylist(NESTED)),
        written(
            parquet.write_table,
            pa.table({"order": [b"\xff", b"\xff", b"\xfe"], "item": ["tea", "jam", "tea"]}),
        ),
        written(
            parquet.write_table,
            pa.table({"id": [1, 2], "cart": pa.array(AMOUNTS.values(), pa.map_(pa.string(), pa.int8()))}),
        ),
    ],
    ids=lambda source: type(source).__name__,
)
def test_records_and_other_libraries_frames(source):
    assert baskets(read(source)) == sets("tea,jam / tea")


def test_a_nested_field_is_chosen_by_its_own_name():
    assert read(NESTED, item="unit").items == read(NESTED, item="lines.unit").items == ["g"]


def test_labels_follow_a_series_index():
    rows, labels = pd.Series([["a"], ["b"]], [101, 102]), pd.Series({102: "south", 101: "north"})
    assert list(Table.from_baskets(rows, labels=labels).labels) == ["north", "south"]


def test_our_own_matrix_is_named_for_what_it_is(shop, tmp_path):
    frame = icdcore.distances(shop, "jaccard").to_frame()
    frame.to_excel(tmp_path / "d.xlsx")
    for source in (frame, frame.to_csv().encode(), tmp_path / "d.xlsx"):
        with pytest.raises(InputError, match="matrix of distances"):
            read(source)


def test_arff_by_its_declared_attributes():
    grades = ",".join(map(str, range(1, 21)))
    top = f"@relation r / @attribute grade {{{grades}}} / @attribute size numeric / @data"
    lines = [f"{n + 1},{n * 3 + 1}" + ["", ",{2}", " % it's a note"][n % 3] for n in range(20)]
    table = read(upload(" / ".join([top, *lines])))
    assert table.items[:20] == [f"grade={n}" for n in range(1, 21)]
    assert (table.row_count, table.items[20], len(table.items)) == (20, "size=1 to 13", 24)


def workbook(change):
    book = openpyxl.Workbook()
    change(book, book.active)
    return written(openpyxl.Workbook.save, book)


def test_a_hidden_sheet_merged_cells_and_empty_top_rows():
    def fill(book, hidden):
        sheet = book.create_sheet("Data")
        hidden.sheet_state, book.active = "hidden", 1
        for _ in range(20):
            hidden.append(["old", "list"])
        rows = [[], [], ["May"], ["class", "tea", "jam"], ["north", 1, 0], [None, 1, 1], ["south", 0, 1]]
        for row in rows:
            sheet.append(row)
        sheet.merge_cells("A5:A6")

    for options in ({}, {"skip": 3}):
        found = inspect(workbook(fill), **options)
        assert baskets(found.table) == sets("tea / tea,jam / jam")
        assert (list(found.table.labels), found.options.skip) == (["north", "north", "south"], 3)


def test_a_stray_far_cell_is_never_loaded():
    def fill(book, sheet):
        sheet.append(["tea", "jam"])
        other = book.create_sheet("Other")
        other["A1"], other["XFD1048576"] = 1, 2

    assert read(workbook(fill)).items == ["tea", "jam"]
    with pytest.raises(InputError, match="over the limit"):
        read(workbook(fill), sheet="Other")


@pytest.mark.parametrize("line", [b"a,b\n", b"\n"])
def test_a_packed_file_past_the_limit_is_refused_before_it_is_parsed(monkeypatch, line):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 2**26)
    split, parsed = delimited.split_rows, []
    monkeypatch.setattr(
        delimited, "split_rows", lambda piece, *rest: parsed.append(len(piece)) or split(piece, *rest)
    )
    with pytest.raises(InputError, match="Unpacked"):
        read(Upload("a.gz", gzip.compress(b"a,b\n" * 9 + line * (2**26 // len(line)), 1)))
    assert sum(parsed) < 2**24


def test_one_misspelt_store_splits_no_basket():
    lines = [
        [500 + order, ["Station", "Harbour"][order % 2], item]
        for order in range(40)
        for item in random.Random(order).sample(["tea", "jam", "bun", "oat", "egg", "ham"], 3)
    ]
    lines[1][1] = "STATION."
    assert read(as_csv([["receipt", "store", "product"], *lines])).row_count == 40
