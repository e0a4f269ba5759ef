"""Files as people type and export them, read with no option."""

import random

import pytest

from icdcore import InputError
from icdcore.reading import inspect, read
from tests.reading.helpers import baskets, noted, sets, upload

SHOP = "tea,jam / tea,bun / jam,bun,egg"

SAME_AS_SHOP = {
    "baskets": [
        SHOP,
        "tea;jam / tea;bun / jam;bun;egg",
        "tea\tjam / tea\tbun / jam\tbun\tegg",
        "tea|jam / tea|bun / jam|bun|egg",
        "tea jam / tea  bun  /  jam bun egg",
        "tea, jam / tea, bun / jam, bun, egg",
        '"tea", "jam" / "tea", "bun" / "jam", "bun", "egg"',
        "tea,jam, / tea,bun, / jam,bun,egg",
        "tea,jam /  / tea,bun /     / jam,bun,egg / ,, / ,,",
        "1,tea,jam / 2,tea,bun / 3,jam,bun,egg",
        "T100,tea,jam / T200,tea,bun / T300,jam,bun,egg",
        "T1 tea jam / T2 tea bun / T3 jam bun egg",
        "2024-01-01,tea,jam / 2024-01-01,tea,bun / 2024-01-02,jam,bun,egg",
        "id,items / 1,tea,jam / 2,tea,bun / 3,jam,bun,egg",
        "Customer,Items / Ann,tea,jam / Bob,tea,bun / Cy,jam,bun,egg",
        "Items / tea,jam / tea,bun / jam,bun,egg",
        "Item 1,Item 2,Item 3 / tea,jam, / tea,bun, / jam,bun,egg",
        "Item(s),Item 1,Item 2,Item 3 / 2,tea,jam, / 2,tea,bun, / 3,jam,bun,egg",
        "Order,Date,Product1,Product2,Product3 / 7,1.2.24,tea,jam, / 8,1.2.24,tea,bun,"
        " / 9,2.2.24,jam,bun,egg",
        "first,second,third / tea,jam, / tea,bun, / jam,bun,egg",
        "0,1,2 / tea,jam, / tea,bun, / jam,bun,egg",
        ",0,1,2 / 0,tea,jam, / 1,tea,bun, / 2,jam,bun,egg",
        '"","V1","V2","V3" / "1","tea","jam",NA / "2","tea","bun",NA / "3","jam","bun","egg"',
        f"Baskets of March /  / {SHOP}",
        f"# exported by the till / {SHOP}",
        f"```csv / {SHOP} / ```",
        "- tea, jam / - tea, bun / - jam, bun, egg",
        "1. tea, jam / 2. tea, bun / 3. jam, bun, egg",
        "'tea', 'jam' / 'tea', 'bun' / 'jam', 'bun', 'egg'",
        "tea，jam / tea，bun / jam，bun，egg",
        "order,item,item,item / 1,tea,jam, / 2,tea,bun, / 3,jam,bun,egg",
        "sep=; / tea;jam / tea;bun / jam;bun;egg",
    ],
    "list": [
        '"tea,jam" / "tea,bun" / "jam,bun,egg"',
        'Products / "tea,jam" / "tea,bun" / "jam,bun,egg"',
        "{tea,jam} / {tea,bun} / {jam,bun,egg}",
        "['tea', 'jam'] / ['tea', 'bun'] / ['jam', 'bun', 'egg']",
        "Ann: tea, jam / Bob: tea, bun / Cy: jam, bun, egg",
        "data = [['tea', 'jam'], /  ['tea', / 'bun'], ['jam', 'bun', 'egg'], / ]",
        '[["tea","jam"],["tea","bun"],["jam","bun","egg"]]',
        "TID,Items / 1,tea jam / 2,tea bun / 3,jam bun egg / ",
        "T1: tea, jam / T2: tea, bun / T3: jam, bun, egg",
        "1\ttea,jam / 2\ttea,bun / 3\tjam,bun,egg",
        '1,"tea,jam" / 2,"tea,bun" / 3,"jam,bun,egg"',
        "id,items / 1,tea;jam / 2,tea;bun / 3,jam;bun;egg",
        "TID;Items / 1;tea,jam / 2;tea,bun / 3;jam,bun,egg",
        "who,likes / Ann,tea|jam / Bob,tea|bun / Cy,jam|bun|egg",
        '"","items" / "1","{tea,jam}" / "2","{tea,bun}" / "3","{jam,bun,egg}"',
        "id,town,bought / 1,Ely,\"['tea', 'jam']\" / 2,Ely,\"['tea', 'bun']\""
        " / 3,Rye,\"['jam', 'bun', 'egg']\"",
        'id,bought / 1,"[""tea"",""jam""]" / 2,"[""tea"",""bun""]" / 3,"[""jam"",""bun"",""egg""]"',
        "Timestamp,Age,What do you buy? / 2024/01/05 9:15:02 AM GMT+1,31,tea;jam"
        " / 2024/01/05 9:16:40 AM GMT+1,45,tea;bun / 2024/01/06 1:02:03 PM GMT+1,27,jam;bun;egg",
        'Timestamp,Town,What do you buy? / 1/5/2024 9:15:02,"Ely, UK","tea, jam"'
        ' / 1/5/2024 9:16:40,"Rye, UK","tea, bun" / 1/6/2024 13:02:03,"Ely, UK","jam, bun, egg"',
    ],
    "long": [
        "order,product / 1,tea / 1,jam / 2,tea / 2,bun / 3,jam / 3,bun / 3,egg",
        "PRODUCT ,ORDER_ID  / tea,1 / tea,2 / jam,1 / jam,3 / bun,2 / bun,3 / egg,3",
        "1,tea / 1,jam / 2,tea / 2,bun / 3,jam / 3,bun / 3,egg",
        "T1\ttea / T1\tjam / T2\ttea / T2\tbun / T3\tjam / T3\tbun / T3\tegg",
        "who,what / Ann,tea / Ann,jam / Bob,tea / Bob,bun / Cy,jam / Cy,bun / Cy,egg",
        ",order,item / 0,1,tea / 1,1,jam / 2,2,tea / 3,2,bun / 4,3,jam / 5,3,bun / 6,3,egg",
        "id,order_id,item / 1,1,tea / 2,1,jam / 3,2,tea / 4,2,bun / 5,3,jam / 6,3,bun / 7,3,egg",
        "Bon;Artikel;Menge;Preis / 1;tea;1;2,50 / 1;jam;2;1,99 / 2;tea;1;2,50 / 2;bun;1;0,80"
        " / 3;jam;1;1,99 / 3;bun;0,5;0,80 / 3;egg;6;0,30",
        "Kosik;Zbozi;Cena / 1;tea;2,5 / 1;jam;1,9 / 2;tea;2,5 / 2;bun;0,8 / 3;jam;1,9 / 3;bun;0,8"
        " / 3;egg;0,3",
        "Sales report,, / Printed 1 May,, / ,, / Receipt,Item,Qty / 1,tea,1 / 1,jam,1 / 2,tea,1 / 2,bun,1"
        " / 3,jam,1 / 3,bun,1 / 3,egg,1 / Total,,7",
        "order,item / 1,tea / 1,jam / 2,tea / 2,bun / order,item / 3,jam / 3,bun / 3,egg",
        "order,item / 1,tea / ,jam / 2,tea / ,bun / 3,jam / ,bun / ,egg",
        "member,date,item / 7,2024-01-01,tea / 7,2024-01-01,jam / 7,2024-01-02,tea / 7,2024-01-02,bun"
        " / 8,2024-01-02,jam / 8,2024-01-02,bun / 8,2024-01-02,egg",
        "Date,Time,Transaction,Item / 2016-10-30,09:58:11,1,tea / 2016-10-30,09:58:11,1,jam"
        " / 2016-10-30,10:05:34,2,tea / 2016-10-30,10:05:34,2,bun / 2016-10-31,08:00:00,3,jam"
        " / 2016-10-31,08:00:00,3,bun / 2016-10-31,08:00:00,3,egg",
        "order_id,product_id,product_name / 1,10,tea / 1,11,jam / 2,10,tea / 2,12,bun / 3,11,jam / 3,12,bun"
        " / 3,13,egg",
    ],
    "binary": [
        "tea,jam,bun,egg / 1,1,0,0 / 1,0,1,0 / 0,1,1,1",
        "tea,jam,bun,egg / 1.0,1.0,0.0,0.0 / 1.0,0.0,1.0,0.0 / 0.0,1e0,1.0,1.0",
        "tea;jam;bun;egg / 1,0;1,0;0,0;0,0 / 1,0;0,0;1,0;0,0 / 0,0;1,0;1,0;1,0",
        "tea,jam,bun,egg / True,TRUE,false,False / true,False,True,FALSE / False,True,True,True",
        "tea,jam,bun,egg / yes,Y,no,n / Yes,No,YES,no / no,yes,yes,y",
        "tea,jam,bun,egg / x,X,, / x,,x, / ,x,x,x",
        "tea,jam,bun,egg / 1,1,, / 1,,1, / ,1,1,1",
        "tea,jam,bun,egg / 2,1,0,0 / 5,0,3,0 / 0,1,1,12",
        "tea,jam,bun,egg / tea,jam,, / tea,,bun, / ,jam,bun,egg",
        "id,Q1_1,Q1_2,Q1_3,Q1_4 / 1,tea,jam,, / 2,tea,,bun, / 3,,jam,bun,egg",
        "id,tea,jam,bun,egg / 1,bought,bought,, / 2,bought,,bought, / 3,,bought,bought,bought",
        ",tea,jam,bun,egg / 0,1,1,0,0 / 1,1,0,1,0 / 2,0,1,1,1",
        '"tea" "jam" "bun" "egg" / "1" 1 1 0 0 / "2" 1 0 1 0 / "3" 0 1 1 1',
        "who,tea,jam,bun,egg / Ann,1,1,0,0 / Bob,1,0,1,0 / Cy,0,1,1,1",
        "tea,jam,bun,egg,age,id / 1,1,0,0,31,1 / 1,0,1,0,45,2 / 0,1,1,1,27,3",
        "id,tea,jam,bun,egg,Total / 1,1,1,0,0,2 / 2,1,0,1,0,2 / 3,0,1,1,1,3 / Total,2,2,2,1,7",
        "tea,jam,bun,egg / -,-,-,- / 1,1,0,0 / 1,0,1,0 / 0,1,1,1",
        "Our survey / tea,jam,bun,egg / 1,1,0,0 / 1,0,1,0 / 0,1,1,1",
        "Drink,Food,, / tea,jam,bun,egg / 1,1,0,0 / 1,0,1,0 / 0,1,1,1",
        "tea,jam,bun,egg, / 1,1,0,0, / 1,0,1,0, / 0,1,1,1, / ,,,,",
        "tea,jam,bun,egg / 1,1,0,0, / 1,0,1,0, / 0,1,1,1,",
        "| tea | jam | bun | egg | / |---|---|---|---| / | 1 | 1 | 0 | 0 | / | 1 | 0 | 1 | 0 |"
        " / | 0 | 1 | 1 | 1 |",
    ],
}


@pytest.mark.parametrize(
    ("layout", "text"), [(k, text) for k, texts in SAME_AS_SHOP.items() for text in texts]
)
def test_one_shop_written_in_many_ways(layout, text):
    found = inspect(upload(text))
    assert (found.layout, baskets(found.table)) == (layout, sets(SHOP))
    assert read(upload(text), **found.options.given()).digest == found.table.digest
    assert baskets(read(upload(text), layout=layout)) == sets(SHOP)


@pytest.mark.parametrize(
    "text",
    [
        "a,b",
        "a / b / c / d",
        "a,b / c,d",
        "a,b / x,y / x,y",
        "a,b,c / a,b,c / d",
        "a,b / a,c / b,c",
        "a,b / c,d / e,f / g,h",
        "x,y / x,n / y,n",
        "bag,tea,jam / bag,jam / bag,bun",
        "coke,chips / pepsi,chips / mustard,sausage",
        "milk,bread / tea,jam / tea,bun / coffee,jam",
        "soap /  / tea,jam / tea,bun",
        "milk,bread,egg / tea,jam,bun / tea,jam,ham / tea,bun,ham",
        "whole milk / brown bread,jam / green tea",
        "book,film / book,game / song,film",
        "1,2 / 1,3 / 2,3",
        "1,2,3 / 2,3 / 3,4,5",
        "0,1 / 1,2 / 2,3",
        "item1,item2 / item2,item3 / item3",
        "I1,I2,I5 / I2,I4 / I3,I4",
        "p1,p2 / p3,p4 / p5,p6",
        "007,7,7.0 / true,NA,None / 2020-01-01,nan,007",
        "NA,null / NA,tea / null,tea",
        "tea,jam / tea,NA / NA,jam",
        "7up,tea / 12,tea / 7up,12",
        "#1,#2 / #1,#3",
        '12" pizza,cola / 9" pizza,cola,salad',
        "tea,jam / jam / total,5",
    ],
)
def test_plain_baskets_stay_as_typed(text):
    assert baskets(read(upload(text))) == [row for row in sets(text) if row != {""}]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 2 3 / 2 3 / 1 4", "1,2,3 / 2,3 / 1,4"),
        ("1,0,1 / 0,1,1", "column 1,column 3 / column 2,column 3"),
        ("0,1,2 / 1,0,1 / 0,1,1", "0,2 / 1,2"),
        ("101,205,307 / 1,0,1 / 0,1,1", "101,307 / 205,307"),
        ("A101,A205 / 1,0 / 1,1", "A101 / A101,A205"),
        ("a,b / 1,1", "a,b"),
        ("a / 1 / 0", "a / -"),
        ("order,item / 1,tea / 2,jam", "tea / jam"),
        ("red\u00a0jam,tea / red jam", "red jam,tea / red jam"),
        ("1 2 -1 3 -1 -2 / 2 -1 -2", "1,2,3 / 2"),
        ("1 2 3:9:1 3 5 / 2 3:4:1 3", "1,2,3 / 2,3"),
        ("x,y / 1,1 / 1,0", "x,y / x"),
        ("order_id,product_id,add_to_cart_order,reordered / 2,33,1,1 / 2,28,2,0 / 3,33,1,1", "33,28 / 33"),
        (
            "userId,movieId,rating,timestamp / 1,31,2.5,1260759144 / 1,10,3,1260759179 / 2,31,4,835355493",
            "31,10 / 31",
        ),
        ("196\t242\t3\t881250949 / 186\t302\t3\t891717742 / 196\t302\t1\t878887116", "242,302 / 302"),
        ("1::0104::7::1365029107 / 1::18::8::1366576639 / 2::18::8::1364690142", "0104,18 / 18"),
        (
            'movieId,title,genres / 1,"Up, Up",Drama|War / 2,Down,Drama / 3,Out,(no genres listed)',
            "Drama,War / Drama / -",
        ),
        (
            "colour,size,shape / red,big,round / red,small,flat / blue,big,flat",
            "colour=red,size=big,shape=round / colour=red,size=small,shape=flat"
            " / colour=blue,size=big,shape=flat",
        ),
        (
            "colour,size / red,big / blue,small / red,small / red,big",
            "colour=red,size=big / colour=blue,size=small / colour=red,size=small / colour=red,size=big",
        ),
        ("q1,q2,q3 / 1,5,5 / 2,2,4 / 3,3,3", "q1=1,q2=5,q3=5 / q1=2,q2=2,q3=4 / q1=3,q2=3,q3=3"),
    ],
)
def test_other_kinds(text, expected):
    assert baskets(read(upload(text))) == sets(expected)


def test_product_names_with_commas_are_no_lists():
    text = 'order_id,product_name / 1,"Tea, Green" / 1,"Green, Tea, Big" / 2,Jam / 2,"Tea, Green"'
    assert read(upload(text)).items == ["Tea, Green", "Green, Tea, Big", "Jam"]


def table_of(header, columns, rows=600):
    """A table whose columns are lists to draw from, or functions of the row number."""
    draw = random.Random(1).choice
    lines = [",".join(str(c(row) if callable(c) else draw(c)) for c in columns) for row in range(rows)]
    return upload("\n".join([header, *lines] if header else lines))


NAMES = [f"thing {letter}{other}" for letter in "abcdef" for other in "ghijk"]
AGREE = ["agree", "neutral", "disagree"]


@pytest.mark.parametrize(
    ("header", "columns", "layout", "settled"),
    [
        (
            "customer_id,gender,product,region",
            [int, "MF", NAMES[:4], "NSEW"],
            "categorical",
            {"id": "customer_id"},
        ),
        (
            "name,gender,town,tea,jam,bun",
            ["p{}".format, "MF", ["Ely", "Rye"], "01", "01", "01"],
            "binary",
            {},
        ),
        ("tea,jam,remark", ["01", "01", ["checked"]], "binary", {"columns": ("tea", "jam")}),
        ("sky,air,windy,play", [["sun", "rain"], ["hot", "mild"], "TF", "yn"], "categorical", {}),
        ("Q1,Q2,Q3,Q4", [AGREE] * 4, "categorical", {}),
        ("Item1,Item2,Item3,Item4", ["12345"] * 4, "categorical", {}),
        ("a,b,c,d", ["12"] * 4, "categorical", {}),
        (
            "height,weight,species",
            [range(150, 200), range(50, 99), "AB"],
            "categorical",
            {"label": "species"},
        ),
        (None, ["ep", "xbs", "sfy", "tf", "fe", "sp", "sf"], "categorical", {}),
        (None, [range(1, 5), range(5, 9), range(9, 12), range(12, 20)], "baskets", {}),
        (None, [lambda row: row // 5, range(1000, 1050)], "long", {}),
        (None, [lambda row: row // 5, range(1, 90), "12345"], "long", {}),
        (None, [NAMES, NAMES], "baskets", {}),
        ("user,artist,sex,country", [lambda row: row // 9, NAMES, "m", ["Peru"]], "long", {"item": "artist"}),
        ("user_id,item_id,clicked", [range(10**6), range(90), "01"], "long", {"basket": ("user_id",)}),
        (
            "Row ID,Order ID,Customer ID,Segment,Product ID,Category,Sales",
            [int, lambda row: f"CA-{row // 3}", lambda row: row // 9, "AB", range(40), ["Desk"], range(99)],
            "long",
            {"basket": ("Order ID",), "item": "Product ID", "group": ("Category",)},
        ),
        (
            "order_id,order_item_id,product_id,price",
            [lambda row: row // 2, lambda row: row % 2 + 1, NAMES, range(99)],
            "long",
            {"item": "product_id"},
        ),
        (
            "BillNo,Itemname,Quantity,Date",
            [lambda row: row // 4, NAMES, "123", ["01.12.2010 08:26", "01.12.2010 08:27"]],
            "long",
            {"basket": ("BillNo",), "item": "Itemname"},
        ),
        ("patient_id,diagnosis,ward", [lambda row: row // 4, NAMES, "AB"], "long", {"item": "diagnosis"}),
        (
            "income,age,sex",
            [['"$5,000 to $9,999"', '"$10,000 and up"'], ['"(55,65]"', '"[15,25]"'], "MF"],
            "categorical",
            {},
        ),
    ],
)
def test_larger_tables(header, columns, layout, settled):
    found = inspect(table_of(header, columns))
    assert found.layout == layout
    assert found.options.header is (header is not None)
    assert settled.items() <= found.options.given().items()


def test_every_alternative_reads_and_differs():
    for texts in SAME_AS_SHOP.values():
        for text in texts:
            found = inspect(upload(text))
            for alternative in found.alternatives:
                assert read(upload(text), **alternative.options.given()).digest != found.table.digest, text


def test_the_member_alone_is_one_click_away():
    text = "member,date,item / 7,1.1.24,tea / 7,1.1.24,jam / 7,2.1.24,bun / 7,2.1.24,tea / 8,2.1.24,jam"
    found = inspect(upload(text))
    assert "'member' and 'date'" in found.sentence
    assert baskets(read(upload(text), **found.alternatives[0].options.given())) == sets("tea,jam,bun / jam")


def test_what_is_skipped_is_noted():
    table = read(
        upload("Report /  / order,item / 1,tea /  / 1,jam / 2,tea,9 / 2,bun / NA,egg / 3, / Total,5")
    )
    assert baskets(table) == sets("tea,jam / bun / -")
    for words in (
        ["Report"],
        ["1 line", "no content"],
        ["1 line", "more cells"],
        ["1 line", "missing"],
        ["Total"],
    ):
        assert noted(table, *words), words


def test_a_refusal_carries_what_a_page_needs():
    with pytest.raises(InputError, match="Set basket and item") as refusal:
        read(upload("aa,bb,cc / 1,2,3 / 4,5,6"), layout="long")
    assert refusal.value.columns == ["aa", "bb", "cc"]
    assert refusal.value.raw_lines == ["aa,bb,cc", "1,2,3", "4,5,6"]
