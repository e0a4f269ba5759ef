"""What tills, surveys, spreadsheets and pandas add to the data that they export."""

import random

import pandas as pd
import pytest

from icdcore.reading import ReadingError, inspect, read
from icdcore.reading.formats import text as text_module
from tests.reading.helpers import baskets, noted, other_reading, sets, upload

NAMES = ["tea", "jam", "bun", "egg", "ham", "oil", "rye", "fig"]
DRAWN = [random.Random(seed).sample(NAMES, 2 + seed % 3) for seed in range(40)]
PAIRS = [(number, name) for number, row in enumerate(DRAWN) for name in row]


@pytest.mark.parametrize("name", ["tea €1", "Coke®", "Pepsi™", "✓", "½ – ¾", "🍵", "茶"])
@pytest.mark.parametrize("end", ["\n", "\r"])
@pytest.mark.parametrize("copies", [1, 9000])
def test_valid_utf8_is_utf8(name, end, copies):
    found = inspect((f"{name},jam{end}{name},bun,x{end}" * copies).encode())
    assert (found.table.items, found.options.encoding) == ([name, "jam", "bun", "x"], "utf_8")


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_large_files_with_a_byte_order_mark(encoding):
    assert read(("\ufeff" + "thé,jam\nthé,bun,x\n" * 9000).encode(encoding)).items == [
        "thé",
        "jam",
        "bun",
        "x",
    ]


def test_a_piece_may_end_inside_the_first_odd_character(monkeypatch):
    monkeypatch.setattr(text_module, "PIECE_BYTES", 801)
    assert read(("tea,jam\n" * 100 + "€,bun\n").encode()).items == ["tea", "jam", "€", "bun"]


def test_receipts_that_restart_in_each_store():
    till = upload(
        "store,receipt,product / A,1,tea / A,1,jam / A,2,tea / A,2,bun / B,1,beer / B,1,chips"
        " / B,2,beer / B,2,tea"
    )
    assert baskets(read(till)) == sets("tea,jam / tea,bun / beer,chips / beer,tea")
    assert noted(read(till), "apart", "store")
    assert other_reading(till, "each receipt").row_count == 2


def test_receipts_that_restart_at_each_till_and_day():
    keys = [
        f"{shop},{till},2024-01-0{day},{n}" for shop in "AB" for till in "12" for day in "12" for n in "12"
    ]
    lines = [f"{key},{name}" for key in keys for name in ("tea", "jam")]
    assert read(upload(" / ".join(["shop_id,till,date,receipt_no,product", *lines]))).row_count == 16


def test_a_store_splits_neither_unique_orders_nor_customers():
    orders = upload("store,order,item / A,1,tea / ,1,jam / B,2,tea / B,2,bun")
    assert inspect(orders).options.basket == ("order",)
    visits = upload("store,customer,item / A,1,tea / A,1,jam / B,1,tea / B,1,bun")
    assert (read(visits).row_count, other_reading(visits, "customer and store").row_count) == (1, 2)


@pytest.mark.parametrize(
    "text",
    [
        "id,Which?,, / ,tea,jam,bun / 101,tea,, / 102,,jam,bun / 103,tea,jam, / 104,tea,,bun",
        "id,Which?,, / ,tea,jam,bun / 101,1,, / 102,,1,1 / 103,1,1, / 104,1,,1",
        "id,Hot?,,Cold?, / ,tea,jam,bun,ice / 101,tea,,, / 102,,jam,bun, / 103,tea,jam,, / 104,tea,,bun,",
    ],
)
def test_options_in_a_second_header_row(text):
    assert baskets(read(upload(text))) == sets("tea / jam,bun / tea,jam / tea,bun")


def test_a_basket_without_its_id_is_no_header():
    assert read(upload("id,items,, / ,tea,jam,bun / 2,jam,tea, / 3,bun,,")).row_count == 3


@pytest.mark.parametrize("ids", ["", ",".join(f'"{{""ImportId"":""Q{n}""}}"' for n in range(4)) + " / "])
def test_question_texts_below_their_codes(ids):
    survey = upload(
        "ResponseId,Q1_1,Q1_2,Q2 / Response ID,Buy? - tea,Buy? - jam,Like a bun? / "
        f"{ids}R_a,1,,1 / R_b,,1,1 / R_c,1,1,"
    )
    table = read(survey)
    assert (table.items, table.counts.tolist()) == (["Buy? - tea", "Buy? - jam", "Like a bun?"], [2, 2, 2])
    assert (table.row_count, noted(table, "header")) == (3, True)
    assert read(survey, columns="Q1_*").items == table.items[:2]


@pytest.mark.parametrize("mark", ["\n", " / ", " + "])
def test_lists_joined_by_a_line_end_or_a_sign(mark):
    wanted = [["tea", "rye bread"], ["tea", "1/2 bun"], ["rye bread", "1/2 bun", "tea"]]
    data = ("id,items\n" + "".join(f'{n},"{mark.join(row)}"\n' for n, row in enumerate(wanted))).encode()
    found = inspect(data)
    assert baskets(found.table) == [set(row) for row in wanted]
    assert read(data, **found.options.given()).digest == found.table.digest


def test_signs_without_a_header_and_inside_names():
    assert baskets(read(b"tea + rye bread\nbun + tea\n")) == sets("tea,rye bread / bun,tea")
    variants = b"order,item\n1,S / Red\n1,M / Red\n2,S / Blue\n2,S / Red\n"
    assert read(variants, item="item").items == ["S / Red", "M / Red", "S / Blue"]


def test_a_list_is_not_split_inside_brackets():
    hot = "Hot drinks (tea, coffee)"
    table = read(upload(f'id,items / 1,"{hot}, jam" / 2,"bun, jam :(" / 3,"jam, bun, {hot}" / 4,"{hot}"'))
    assert baskets(table) == [{hot, "jam"}, {"bun", "jam :("}, {"jam", "bun", hot}, {hot}]


@pytest.mark.parametrize("as_csv", [False, True])
@pytest.mark.parametrize("count", [3, 40])
@pytest.mark.parametrize("name", ["All", "Total"])
def test_crosstab_margins(as_csv, count, name):
    lines = pd.DataFrame([pair for pair in PAIRS if pair[0] < count], columns=["order", "item"])
    frame = pd.crosstab(lines["order"], lines["item"], margins=True, margins_name=name)
    table = read(frame.to_csv().encode() if as_csv else frame)
    assert baskets(table) == [set(row) for row in DRAWN[:count]]
    assert noted(table, "last", name)
    assert noted(table, "column", name)


@pytest.mark.parametrize("totals", ["3121", "2121"])
def test_a_column_that_adds_up_the_row(totals):
    rows = map(",".join, zip(["1,2,1,0", "2,0,1,0", "3,1,0,1", "4,0,0,1"], totals, strict=True))
    source = upload(" / ".join(["id,tea,jam,bun,n", *rows]))
    assert read(source).items == ["tea", "jam", "bun"]
    assert noted(read(source), "'n'", "total")
    assert other_reading(source, "item too").items[-1] == "n"


def test_an_item_that_adds_up_by_chance_stays():
    assert read(upload("tea,jam,bag / 1,0,1 / 0,1,1 / 0,0,0 / 1,0,1")).items == ["tea", "jam", "bag"]


def test_subtotal_lines():
    table = read(upload("Order,Product,Qty / 1,tea,1 / 1,jam,1 / 1 Total,,2 / 2,Total,1 / 2 Total,,1"))
    assert baskets(table) == sets("tea,jam / Total")
    assert noted(table, "2 lines", "totals")


@pytest.mark.parametrize("start", ["{0},2024-01-0{1}", "2024-01-0{1},{0}", "{0},2024-01-0{1},10:1{0}"])
def test_dates_before_the_items(start):
    wanted = ["tea,jam", "tea", "jam,bun,tea", "bun"]
    table = read(upload(" / ".join(f"{start.format(n + 1, n or 1)},{row}" for n, row in enumerate(wanted))))
    assert baskets(table) == sets(" / ".join(wanted))
    assert noted(table, "Left out", "column 2")


def test_remarks_beside_baskets():
    table = read(upload("id,first,second,Notes / 1,tea,jam,paid late / 2,jam,bun, / 3,bun,tea,call back"))
    assert baskets(table) == sets("tea,jam / jam,bun / bun,tea")
    assert noted(table, "Left out", "Notes")


@pytest.mark.parametrize(
    ("header", "line"),
    [
        ("species,site,count", "{name},site{number},{small}"),
        ("gene,sample,effect", "{name},T-{number},kind{small}"),
        ("what,where,how", "{name},w{number},kind{small}"),
        ("tag,post", "{name},{number}"),
        ("playlist_name,track_name,artist_name", "list {number},{name},the {name}s"),
        ("playlist_name,artist_name,track_name", "list {number},the {name}s,{name}"),
        (",0,1", "{index},{number},{name}"),
    ],
)
def test_long_tables_without_an_order_column(header, line):
    lines = [line.format(number=n, name=name, index=i, small=1 + i % 3) for i, (n, name) in enumerate(PAIRS)]
    assert baskets(read(upload(" / ".join([header, *lines])))) == [set(row) for row in DRAWN]


def test_a_shuffled_long_table():
    lines = [f"u{n},{NAMES[(n + step) % 8]}" for n in range(9000) for step in (0, 1)]
    random.Random(0).shuffle(lines)
    table = read(upload(" / ".join(["who,what", *lines])))
    assert (table.row_count, sorted(table.items)) == (9000, sorted(NAMES))


def test_a_narrow_categorical_table_can_be_read_as_long():
    draw = random.Random(1)
    lines = [
        f"{draw.choice('ABCDEFGH')}ton,{draw.choice(NAMES)},{draw.choice(['big', 'wee'])}" for _ in range(99)
    ]
    source = upload(" / ".join(["town,food,size", *lines]))
    assert inspect(source).layout == "categorical"
    assert other_reading(source, "One line a purchase").row_count == 8


@pytest.mark.parametrize(
    ("text", "options", "layout"),
    [
        ("order,item / 1,tea / 1,jam", {"quantity": "item"}, "long"),
        ("a,b / 1,2 / 2,1 / 1,-1", {"layout": "binary"}, "binary"),
        ("a,b,c / 1,0,1 / 0,1,1 / 1,1,0 / 1,1,?!", {}, "binary"),
        ("", {}, None),
    ],
)
def test_a_refusal_names_the_layout(text, options, layout):
    with pytest.raises(ReadingError) as refusal:
        read(upload(text), **options)
    assert refusal.value.layout == layout


def test_a_blank_row_among_ticks_is_an_empty_basket():
    table = read(upload("tea,jam,bun / x,,x / ,, /  / ,x,x / x,x, / ,, / ,,"))
    assert baskets(table) == sets("tea,bun / - / jam,bun / tea,jam")
    assert noted(table, "1 line", "empty basket")
    assert read(upload("tea,jam,bun / 1,0,1 / ,, / 0,1,1 / 1,1,0")).row_count == 3


def test_the_long_alternative_is_readable_where_nothing_repeats():
    source = upload("id,colour,size / 1,red,big / 2,blue,wee / 3,pink,vast")
    assert baskets(other_reading(source, "One line a purchase")) == sets("red / blue / pink")


def test_a_date_before_numbered_items():
    table = read(upload("1,2024-01-01,12,15 / 2,2024-01-01,12 / 3,2024-01-02,15,9,12 / 4,2024-01-03,9"))
    assert baskets(table) == sets("12,15 / 12 / 15,9,12 / 9")


@pytest.mark.parametrize(("yes", "no"), [("✓", "✗"), ("✅", "❌"), ("Present", "absent")])
def test_other_words_for_present_and_absent(yes, no):
    lines = [",".join(yes if name in row else no for name in NAMES) for row in DRAWN]
    assert baskets(read("\n".join([",".join(NAMES), *lines]).encode())) == [set(row) for row in DRAWN]


def test_keys_that_a_spreadsheet_rounded_are_refused():
    with pytest.raises(ReadingError, match="rounded"):
        read(upload("order,item / 5.36E+11,tea / 5.36E+11,jam / 5.37E+11,tea / 5.37E+11,bun"))


@pytest.mark.parametrize("mark", ["n/a", "#REF!"])
def test_lines_without_a_key_are_no_basket(mark):
    table = read(upload(f"order,item / 1,tea / 1,jam / {mark},tea / 2,tea / 2,bun / {mark},fig"))
    assert baskets(table) == sets("tea,jam / tea,bun") and noted(table, "2 lines", "missing")


def test_a_customers_name_before_each_basket_is_its_id():
    customers = [f"{first}{second} family" for first in "ABCDEFGH" for second in "aeiou"]
    table = read("\n".join(",".join([who, *row]) for who, row in zip(customers, DRAWN, strict=True)).encode())
    assert baskets(table) == [set(row) for row in DRAWN] and list(table.row_ids) == customers


def test_a_column_of_sets_beside_an_unnamed_index():
    text = pd.DataFrame({"b": [frozenset(row) for row in DRAWN]}).to_csv()
    assert baskets(read(text.encode())) == [set(row) for row in DRAWN]


@pytest.mark.parametrize("remarks", [("checked",) * 3, ("", "call back", "")])
def test_a_column_of_remarks_beside_marks_is_no_item(remarks):
    table = read(upload("tea,jam,Remarks / 1,0,{} / 0,1,{} / 1,1,{}".format(*remarks)))
    assert baskets(table) == sets("tea / jam / tea,jam") and noted(table, "Left out", "Remarks")


@pytest.mark.parametrize(
    "cells", ["1,0,1 / 0,1,0 / 1,1,0", "x,,x / ,x, / x,x,", "tea,,Notes / ,jam, / tea,jam,"]
)
def test_an_item_may_be_called_notes(cells):
    assert baskets(read(upload(f"tea,jam,Notes / {cells}"))) == sets("tea,Notes / jam / tea,jam")
