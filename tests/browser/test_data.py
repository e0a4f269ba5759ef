import io

import pandas as pd
import pytest

from tests.browser.steps import cell_of, zoom
from tests.tables import AWKWARD, awkward_table

TILL = "member,day,product\n" + "".join(
    f"{member},2024-01-0{day},{product}\n"
    for member in range(101, 131)
    for day, products in (
        (1, ["tea", "mayonnaise"]),
        (2, ["jam", "Mayonaise" if member % 10 == 0 else "bun"]),
    )
    for product in products
)


def test_the_guess_its_controls_and_the_choices_outlast_a_change_of_page(visit):
    user = visit("data").upload("till.csv", TILL, "page")
    assert (user.facts()["rows"], user.facts()["items"]) == ("60", "5")
    assert "101,2024-01-01,tea" in user.page.text_content(".icd-raw")

    def layout(title):
        box = user.page.locator("[class*=st-key-read-layout] input")
        box.scroll_into_view_if_needed()  # A menu closes if the page is still scrolling.
        user.settle()
        box.click()
        user.page.get_by_role("option", name=title).click()
        return user.settle().facts()["rows"]

    assert layout("A categorical table") == "120"
    assert layout("One line a purchase") == "60"
    user.page.locator(".icd-buttons button").first.click()
    assert user.settle().facts()["rows"] == "30"
    user.click("Guess again").click("Merge").choose("without", "bun")
    assert (user.facts()["items"], user.facts()["items measured"]) == ("4", "3")
    user.upload("groups.csv", "item,aisle\ntea,drinks\njam,spreads\nmayonnaise,spreads\n", "groups")
    assert "3 of the 3 measured items have a group" in user.text()

    user.go("Compare").choose("item", "tea")
    assert user.card("jaccard") == [("mayonnaise", f"{3 / 33:.3f}"), ("jam", "1.000")]
    assert user.go("Data").click("Transpose").facts()["items"] == "60"


def test_a_second_upload_stays_and_so_does_the_work_on_it(visit):
    user = (
        visit("?measures=jaccard")
        .upload("a.csv", "a,b\na,b\na,c\nc\n")
        .upload("b.csv", "x,y\nx,y,z\nx,z\nz\n")
    )
    assert user.choose("item", "y").card("jaccard") == [("x", "0.333"), ("z", "0.750")]
    user.go("Data").choose("without", "z").upload("g.csv", "item,aisle\nx,one\ny,one\n", "groups")
    assert user.choose("data", "Supermarket (simulated)").facts()["items measured"] == "61"
    assert user.choose("data", "b.csv").facts()["items measured"] == "2"
    assert "2 of the 2 measured items have a group" in user.text()


def test_a_refused_file_offers_the_option_that_settles_it(visit):
    user = visit("data").upload("odd.csv", "a,b,c\n1,0,1\n0,1,-1\n1,1,0\n1,0,0\n", "page")
    assert "present" in user.page.get_by_role("alert").inner_text()
    field = user.page.locator("[class*=st-key-read-present] input")
    field.fill("1")
    field.press("Enter")
    assert user.settle().facts()["entries"] == "6"


def test_pasted_text(visit):
    user = visit("data")
    user.page.get_by_label("Or paste it").fill("coke, chips\npepsi, chips\nmustard, sausage")
    assert user.click("Read the text").facts()["items"] == "5"


@pytest.mark.parametrize(("name", "content"), [("empty.csv", b""), ("cut.csv.gz", b"\x1f\x8b\x08\x00abc")])
def test_a_bad_file_gets_an_error_and_the_data_before_stays(visit, name, content):
    user = visit("?measures=jaccard").upload("good.csv", "a,b\na,b\na,c\nc\n").upload(name, content)
    assert f"{name} could not be read" in user.page.get_by_role("alert").inner_text()
    assert user.card("jaccard") == [("b", "0.333"), ("c", "0.750")]


def test_a_changed_file_of_the_same_name_is_never_stale(visit):
    user = visit("?measures=jaccard")

    def distance(header, last):
        user.upload("same.csv", f"{header}\n" + "1,1\n" * 59_999 + f"{last}\n")
        return pd.read_csv(io.BytesIO(user.download("pairs.csv"))).loc[0, ["item A", "jaccard"]].tolist()

    assert distance("a,b", "1,1") == ["a", 0]
    assert distance("a,b", "1,0") == ["a", pytest.approx(1 / 60_000)]
    assert distance("x,y", "1,0")[0] == "x"


def test_a_link_asks_for_the_file_and_nobody_else_sees_it(visit):
    owner = (
        visit("?measures=jaccard").upload("mine.csv", "secret,b\nsecret,b\nsecret,c\nc\n").choose("item", "c")
    )
    other = visit(owner.page.url.removeprefix(f"{owner.url}/"))
    assert "mine.csv" in other.text() and "secret" not in other.page.content()
    other.upload("mine.csv", "secret,b\nsecret,b\nsecret,c\nc\n", "missing")
    assert other.card("jaccard") == owner.card("jaccard") == [("secret", "0.750"), ("b", "1.000")]
    assert other.choose("item", "b").card("jaccard")[0] == ("secret", "0.333")


def test_three_thousand_items(visit):
    user = visit("?measures=jaccard").upload("chain.csv", "".join(f"i{i},i{i + 1}\n" for i in range(3000)))
    assert "300 most frequent of 3,001 items" in user.page.get_by_test_id("stSidebar").inner_text()
    user.type("top", 4000)
    user.page.get_by_text("each cell is the mean of 7 × 7 pairs").wait_for()
    (middle,) = cell_of(user.settle(), "heatmap-jaccard", "i1500")
    zoom(user, "heatmap-jaccard", middle - 150, middle - 150, middle + 150, middle + 150)
    assert user.traces("heatmap-jaccard", "dx")[0] == 1
    lines = user.click("Distance matrices").download("jaccard.csv").splitlines()
    assert len(lines) == 3002 and lines[1].startswith(b'"i0",0,0.5,1,')


def test_names_stay_text_on_every_page(visit):
    table = awkward_table()
    frame = pd.DataFrame(table.matrix.toarray(), columns=table.items)
    user = visit().upload("![i](x.png).csv", frame.to_csv(index=False)).choose("item", "![i](x.png)")
    assert sorted(user.chart("heatmap-icd").locator(".xtick text").all_text_contents()) == sorted(AWKWARD)
    user.page.mouse.move(*user.point("heatmap-icd", *cell_of(user, "heatmap-icd", "$a$", "%{x}")))
    user.page.locator(".hovertext").wait_for()
    assert user.page.locator(".hovertext tspan.line").all_text_contents()[:2] == ["%{x}", "$a$"]
    tabs = {
        "Data": [],
        "Items": ["Explain a pair"],
        "Clusters": ["Two trees"],
        "Map": [],
        "Rows": ["Segments"],
        "Kernel lab": [],
    }
    for title, others in tabs.items():
        user.go(title)
        for tab in [None, *others]:
            main = (user.click(tab) if tab else user).page.get_by_test_id("stMain")
            assert "![i](x.png)" in main.text_content(), (title, tab)
            assert main.locator("img, .katex, b:text-is('x')").count() == 0
