"""The Rows page."""

import io

import pandas as pd

import icdcore


def table_lines(user, number):
    return [
        line.split("\t")
        for line in user.page.locator(".icd-table").nth(number).locator("tbody tr").all_inner_texts()
    ]


def as_till(rows, **columns):
    lines = pd.DataFrame({"invoice": [f"INV-{n}" for n in range(len(rows))], "item": rows} | columns)
    return lines.explode("item").to_csv(index=False)


def test_rows_and_segments(visit, shop_results):
    result = shop_results["icd"]
    user = visit("rows?basket=Coke&basket.B=Pepsi&basket.C=Mustard&measures=jaccard&measures=icd")
    apart = [icdcore.row_distance(result, ["Coke"], [other]) for other in ("Pepsi", "Mustard")]
    assert [line[1:] for line in table_lines(user, -1)] == [[f"{away:.3f}", "1.000"] for away in apart]
    assert user.page.locator("[data-card=icd] td").all_text_contents()[1::3][:2] == ["Coke", "Pepsi"]
    assert f"this basket is {icdcore.goes_with(result, ['Coke'])['item'][0]}." in user.text()
    user.click("Segments")
    assert table_lines(user, 0)[0][3] == f"{result.between('Coke', 'Pepsi'):.3f}"


def test_segments_outlast_a_change_of_measure_and_an_empty_one(visit):
    user = visit("rows?rows.tab=segments")
    before = [line[:2] for line in table_lines(user, 0)]
    assert [line[:2] for line in table_lines(user.click("Probe"), 0)] == before
    user.open("rows?rows.tab=segments&B.lacks=Pepsi")
    assert "B (holds Pepsi, lacks Pepsi) has no rows" in user.text()
    assert [line[:2] for line in table_lines(user, 0)] == before[::2] and user.chart(
        "separating"
    ).is_visible()


def test_an_invoice_is_looked_up_and_its_nearest_are_named_and_downloaded(visit, shop):
    rows = [shop.basket(row) for row in range(600)]
    user = visit("rows?measures=jaccard").upload("till.csv", as_till(rows)).click("Look up a basket")
    user.widget("row.id").locator("input").fill("inv-7")  # And no Enter.
    saved = pd.read_csv(io.BytesIO(user.download("nearest-rows.csv")))
    assert "Basket INV-7: " in user.text()
    best = max(len({*rows[7]} & {*row}) / len({*rows[7], *row}) for row in rows[:7] + rows[8:])
    assert abs(saved["distance"][0] - (1 - best)) < 1e-9
    assert user.page.locator("[data-card=jaccard] td").first.inner_text().split()[0] == saved["row"][0]
    assert "There is no row 'x'" in user.type("row.id", "x").text()


def test_rows_predict_labels(visit):
    text = "wings,fins,legs,class\n" + "1,0,1,bird\n0,1,0,fish\n" * 6 + "1,0,0,fish\n"
    user = visit("rows?rows.tab=labels&measures=jaccard").upload("animals.csv", text)
    assert user.facts() == {"Jaccard": f"{12 / 13:.1%}", "always the commonest": f"{7 / 13:.1%}"}


def test_two_half_years_differ_and_two_stores_do_not(visit, shop):
    swapped = {"Pepsi": "Tea", "Tea": "Pepsi"}
    rows = [[swapped.get(i, i) if row >= 2000 else i for i in shop.basket(row)] for row in range(4000)]
    days = pd.date_range("2025-01-01", "2025-12-28", periods=4000).strftime("%Y-%m-%d")
    till = as_till(rows, date=days, store=["North", "South"] * 2000)
    user = visit("rows?rows.tab=changes").upload("till.csv", till)
    assert "differ between “2025-01 to 2025-06” and “2025-07 to 2025-12”" in user.text()
    assert set(pd.read_csv(io.BytesIO(user.download("changes.csv")))["item"][:2]) == set(swapped)
    assert "No item of the 61" in user.choose("changes.by", "store").text()
    assert "no more than chance" in user.click("Compare labels").text()
