"""Order lines as different programs export them. Each must open right, with no option and no question."""

import hashlib
import random

import pandas as pd
import pytest

from icdcore.reading import ReadingError, inspect, read
from tests.reading.helpers import baskets, noted, other_reading, sets, upload
from tests.reading.shop import export, orders_of, sales


def token(number, length=24):
    return hashlib.md5(str(number).encode()).hexdigest()[:length]


def stamp(form):
    return lambda line: line.time.strftime(form)


ISO = stamp("%Y-%m-%d %H:%M:%S")
TILLS = {
    "web shop, order fields on the first line": {
        "Name": lambda s: f"#{1001 + s.order}",
        "Email": lambda s: f"c{s.customer}@example.com",
        "Financial Status": lambda s: s.first("paid"),
        "Paid at": lambda s: s.first(ISO(s) + " -0500"),
        "Accepts Marketing": lambda s: s.first(["yes", "no"][s.customer % 2]),
        "Currency": lambda s: s.first("USD"),
        "Subtotal": lambda s: s.first(f"{s.order % 50 + 3.5}"),
        "Discount Code": lambda s: s.first("SPRING" * (s.order % 9 == 0)),
        "Created at": lambda s: ISO(s) + " -0500",
        "Lineitem quantity": lambda s: s.quantity,
        "Lineitem name": lambda s: s.product.name,
        "Lineitem price": lambda s: s.product.price,
        "Lineitem sku": lambda s: s.product.sku * (s.product.brand != "Elm"),
        "Lineitem requires shipping": "true",
        "Lineitem taxable": lambda s: str(s.product.department == "Drinks").lower(),
        "Billing Name": lambda s: s.first(f"Buyer {s.customer}"),
        "Notes": "",
        "Vendor": lambda s: s.product.brand,
        "Id": lambda s: s.first(5_300_000_000_000 + 977 * s.order),
        "Tags": lambda s: s.first(["gift, new", "new", "repeat, gift", ""][s.order % 4]),
    },
    "web shop, every field on every line": {
        "Order Number": lambda s: 880 + 2 * s.order,
        "Order Status": lambda s: ["Completed", "Processing"][s.order % 7 == 0],
        "Order Date": stamp("%Y-%m-%d %H:%M"),
        "First Name (Billing)": lambda s: f"N{token(s.customer, 4)}",
        "Email (Billing)": lambda s: f"c{s.customer}@example.com",
        "Order Total Amount": lambda s: s.order % 60 + 0.5,
        "SKU": lambda s: s.product.sku,
        "Item #": lambda s: s.place + 1,
        "Item Name": lambda s: s.product.name,
        "Quantity (- Refund)": lambda s: s.quantity,
        "Item Cost": lambda s: s.product.price,
    },
    "card till, the item before the key": {
        "Date": stamp("%m/%d/%y"),
        "Time": stamp("%H:%M:%S"),
        "Time Zone": "Eastern Time (US & Canada)",
        "Category": lambda s: s.product.department,
        "Item": lambda s: s.product.name,
        "Qty": lambda s: f"{s.quantity}.0",
        "Price Point Name": "Regular",
        "SKU": "",
        "Modifiers Applied": lambda s: ["", "", "Oat, Hot", "Hot", "Iced, Oat"][s.serial % 5],
        "Gross Sales": lambda s: f"${s.total}",
        "Discounts": "$0.00",
        "Transaction ID": lambda s: token(s.order),
        "Payment ID": lambda s: token(-s.order - 1),
        "Details": lambda s: f"https://example.com/sales/{token(s.order)}",
        "Location": lambda s: s.store,
        "Customer ID": lambda s: token(s.customer, 12) * (s.order % 3 > 0),
    },
    "Indonesian, with a line number and whole prices": {
        "id": lambda s: s.serial,
        "no_faktur": lambda s: s.order + 1,
        "tgl": stamp("%d/%m/%Y"),
        "pelanggan": lambda s: s.customer,
        "nama": lambda s: s.product.name,
        "jml": lambda s: s.quantity,
        "harga": lambda s: round(s.product.price) * 1500,
        "jumlah_harga": lambda s: round(s.product.price) * 1500 * s.quantity,
    },
    "Hungarian, with a code and a name": {
        "kelt": stamp("%Y.%m.%d"),
        "bizonylat": lambda s: f"B/2025/{s.order:05}",
        "tétel": lambda s: s.place + 1,
        "cikk": lambda s: s.product.code,
        "megnevezés": lambda s: s.product.name,
        "db": lambda s: s.quantity,
        "ár": lambda s: str(s.product.price).replace(".", ","),
        "vevő": lambda s: f"V{s.customer}",
    },
    "Chinese": {
        "流水号": lambda s: 20250311000000 + s.order,
        "会员": lambda s: s.customer,
        "销售日期": stamp("%Y/%m/%d %H:%M"),
        "大类": lambda s: s.product.department,
        "品名": lambda s: s.product.name,
        "金额": lambda s: s.total,
    },
    "a row id, and customers' and products' details": {
        "Row ID": lambda s: s.serial,
        "Order ID": lambda s: f"CA-2025-{100000 + s.order * 37 % 9973}",
        "Order Date": lambda s: f"{s.time.month}/{s.time.day}/{s.time.year}",
        "Ship Mode": lambda s: ["First", "Second"][s.order % 2],
        "Customer ID": lambda s: f"CG-{s.customer}",
        "Segment": lambda s: ["Home", "Office"][s.customer % 2],
        "Product ID": lambda s: s.product.sku,
        "Category": lambda s: s.product.department,
        "Sub-Category": lambda s: s.product.kind,
        "Product Name": lambda s: s.product.name,
        "Sales": lambda s: s.total,
        "Quantity": lambda s: s.quantity,
        "Profit": lambda s: f"{s.serial % 17 - 4.5}",
    },
    "no key but the date and the time": {
        "date": stamp("%d %b %Y"),
        "time": stamp("%H:%M:%S"),
        "what": lambda s: s.product.name,
        "paid": lambda s: s.total,
    },
    "a restaurant, with a list of choices": {
        "order_id": lambda s: s.order + 1,
        "quantity": lambda s: s.quantity,
        "item_name": lambda s: s.product.name,
        "choice_description": lambda s: ["NULL", "[Salsa, [Rice, Beans]]", "[Beans, Rice]"][s.serial % 3],
        "item_price": lambda s: f"${s.total} ",
    },
    "no names at all": {
        "a": lambda s: s.store,
        "b": lambda s: s.product.name,
        "c": lambda s: f"r{s.order}",
        "d": lambda s: s.total,
    },
}
CODED = {
    "with the place in the cart": {
        "order_id": lambda s: s.order + 2,
        "product_id": lambda s: s.product.code,
        "add_to_cart_order": lambda s: s.place + 1,
        "reordered": lambda s: s.serial % 3 % 2,
    },
    "the same in Finnish": {
        "tilaus": lambda s: s.order + 2,
        "rivi": lambda s: s.place + 1,
        "tuote": lambda s: s.product.code,
        "kpl": lambda s: s.quantity,
    },
    "with two ids that look alike": {
        "order_id": lambda s: token(s.order, 32),
        "order_item_id": lambda s: s.place + 1,
        "product_id": lambda s: s.product.code,
        "seller_id": lambda s: token(s.product.brand, 32),
        "shipping_limit_date": ISO,
        "price": lambda s: s.product.price,
    },
}


def arranged(orders, how):
    lines = sales(orders)
    if how == "shuffled":
        random.Random(0).shuffle(lines)
    return sorted(lines, key=lambda line: line.product.name) if how == "by product" else lines


@pytest.mark.parametrize("orders", [40, 1500])
@pytest.mark.parametrize("till", [*TILLS, *CODED])
def test_tills(till, orders):
    lines = sales(orders)
    data = export((TILLS | CODED)[till], lines)
    found = inspect(data)
    assert baskets(found.table) == orders_of(lines, "code" if till in CODED else "name")
    assert read(data, **found.options.given()).digest == found.table.digest


@pytest.mark.parametrize("how", ["shuffled", "by product"])
@pytest.mark.parametrize("orders", [60, 1500])
@pytest.mark.parametrize("till", [*list(TILLS)[1:], *(name for name in CODED if "Finnish" not in name)])
def test_lines_in_another_order_read_right_or_ask(till, orders, how):
    lines = arranged(orders, how)
    data, expected = (
        export((TILLS | CODED)[till], lines),
        orders_of(lines, "code" if till in CODED else "name"),
    )
    try:
        tables = [read(data)]
    except ReadingError as question:
        tables = [read(data, **choice.options.given()) for choice in question.choices]
    assert any(baskets(table) == expected for table in tables)


@pytest.mark.parametrize("till", [name for name in TILLS if "no " not in name and "restaurant" not in name])
def test_the_customer_and_the_time_are_found(till):
    lines = sales(1500)
    table, firsts = read(export(TILLS[till], lines)), [line for line in lines if not line.place]
    assert table.times.dt.date.tolist() == [line.time.date() for line in firsts]
    known = table.row_data["customer"].notna().to_numpy()
    customers = pd.Series([line.customer for line in firsts])[known]
    assert (pd.factorize(table.row_data["customer"][known])[0] == pd.factorize(customers)[0]).all()


def test_columns_that_describe_a_basket_or_an_item_are_kept():
    lines = sales(300)
    table = read(export(TILLS["a row id, and customers' and products' details"], lines))
    assert list(table.row_data) == ["id", "customer", "time", "Ship Mode", "Segment"]
    assert table.levels == ("Category", "Sub-Category")
    assert table.item_data.loc[table.position("Elm tea")].tolist() == ["TEA-047", "Drinks", "tea"]
    assert noted(table, "Left out:", "Row ID", "Sales", "Profit")


def test_a_column_named_like_a_role_keeps_out_of_its_way():
    table = read(upload("order,item,label,variable / 1,tea,a,x / 1,jam,a,y / 2,tea,b,x / 2,bun,b,y"))
    assert (list(table.row_data), list(table.item_data)) == (
        ["id", "label (column)"],
        ["id", "variable (column)"],
    )


@pytest.mark.parametrize(
    ("codes", "ids"), [("7 12 0", [7, 12, 0]), ("007 7 12", ["007", "7", "12"]), ("7.0 12.0 3.0", [7, 12, 3])]
)
def test_ids_are_numbers_only_where_nothing_is_lost(codes, ids):
    text = "order,sku / 1,{0} / 1,{1} / 2,{0} / 2,{2}".format(*codes.split())
    assert read(upload(text)).ids.tolist() == ids


def test_receipts_that_restart_after_the_sample():
    lines = sorted(sales(3000), key=lambda line: line.store)
    numbers = {}
    for line in lines:
        own = numbers.setdefault(line.store, {})
        own.setdefault(line.order, len(own) + 1)
    columns = {"üzlet": lambda s: s.store, "nyugta": lambda s: numbers[s.store][s.order]}
    assert baskets(read(export(columns | {"áru": lambda s: s.product.name}, lines))) == orders_of(lines)


@pytest.mark.parametrize("amount", ["-2", "0", "−2", "(2)", "2-", "-0,5"])
def test_returns_however_they_are_written(amount):
    table = read(upload(f"order;item;qty / 1;tea;1 / 1;jam;{amount} / 2;tea;3 / 2;bun;"))
    assert baskets(table) == sets("tea / tea,bun")


def test_returns_are_found_without_their_header():
    lines = sales(200)
    for line in lines[5::20]:
        line.quantity = -1
    data = export(TILLS["Hungarian, with a code and a name"], lines)
    assert baskets(read(data)) == orders_of([line for line in lines if line.quantity > 0])
    assert baskets(other_reading(data, "returns")) == orders_of(lines)


def dated(*dates):
    return upload(
        " / ".join(["order,when,item", *(f'{n},"{d}",{i}' for n, d in enumerate(dates) for i in "ab")])
    )


@pytest.mark.parametrize(
    "dates",
    [
        ("2025-04-03 14:05", "2025-04-23 09:00"),
        ("2025-04-03T14:05:00+02:00", "2025-04-23T09:00:00+01:00"),
        ("2025-04-03T14:05:00.000Z", "2025-04-23T09:00:00.000Z"),
        ("2025/04/03 2:05:00 PM GMT+1", "2025/04/23 9:00:00 AM GMT+1"),
        ("03/04/2025 14:05", "23/04/2025 09:00"),
        ("4/3/2025 2:05 PM", "4/23/2025 9:00 AM"),
        ("03.04.25 14:05", "23.04.25 09:00"),
        ("03-Apr-2025 14:05", "23-Apr-2025 09:00"),
        ("Apr 3, 2025 14:05", "April 23, 2025 09:00"),
        ("1743689100", "1745398800"),
        ("1743689100000", "1745398800000"),
    ],
)
def test_dates_in_the_usual_spellings(dates):
    assert read(dated(*dates)).times.tolist() == list(
        pd.to_datetime(["2025-04-03 14:05", "2025-04-23 09:00"])
    )


def test_weeks_stay_numbers_and_packed_dates_do_not():
    assert read(dated(3, 4), time="when").times.tolist() == [3, 4]
    assert read(dated(45750, 45770), time="when").times.dt.day.tolist() == [3, 23]
    assert read(dated(20250403, 20250423), time="when").times.dt.day.tolist() == [3, 23]


def test_an_order_of_day_and_month_that_cannot_be_told_is_asked():
    source = dated("03/04/2025", "05/04/2025")
    with pytest.raises(ReadingError, match=r"(?s)03/04/2025.*day_first=True.*day_first=False") as question:
        read(source)
    months = [
        read(source, **choice.options.given()).times.dt.month.tolist() for choice in question.value.choices
    ]
    assert months == [[4, 4], [3, 5]]
    assert read(source, time="").times is None


def test_two_close_readings_are_a_question_with_previews():
    source = upload(
        "k,x,y / 1,tea,red / 1,jam,blue / 2,tea,blue / 2,bun,red / 3,jam,red / 3,bun,pink / 3,tea,blue"
    )
    with pytest.raises(ReadingError, match="item='x'") as question:
        read(source)
    first, second = question.value.choices[:2]
    assert baskets(first.preview.table) == sets("tea,jam / tea,bun / jam,bun,tea")
    assert baskets(read(source, **second.options.given())) == sets("red,blue / blue,red / red,pink,blue")
    assert (question.value.columns, question.value.first_rows[0]) == (["k", "x", "y"], ["1", "tea", "red"])


def test_a_reading_that_drops_most_lines_is_never_silent():
    lines = (f"{n // 8},{['tea', 'jam'][n % 2] * (n % 8 < 2)}" for n in range(80))
    with pytest.raises(ReadingError) as question:
        read(upload(" / ".join(["order,item", *lines])))
    assert "long" in [choice.options.layout for choice in question.value.choices]
