"""Choices across pages and Back; the search box; the view and the row filters."""

import io
import json

import pandas as pd

import icdcore
from tests.browser.steps import nearest


def held(user, key):
    return user.widget(key).locator("input").first.input_value()


def back(user):
    user.page.go_back()
    return user.settle()


def sidebar(user):
    return user.page.get_by_test_id("stSidebar")


def test_the_box_names_the_item_shown_and_back_returns_to_the_place(visit):
    user = visit().go("Items")
    assert held(user, "item") == "Coke"
    user.page.locator(".icd-list button[data-item=Pepsi]").first.click()
    assert held(user.settle(), "other") == "Pepsi"
    assert held(back(user), "item") == "Coke" and user.widget("other").count() == 0

    scrolled = "document.querySelector('[data-testid=stMain]').scrollTop"
    point = back(user).point("heatmap-icd", 3, 9)
    place = user.page.evaluate(scrolled)
    user.page.mouse.click(*point)
    user.page.wait_for_url("**/items**")
    assert user.settle().page.evaluate(scrolled) == 0 < place
    assert held(back(user), "item") == "Coke" and user.page.evaluate(scrolled) == place


def test_back_never_undoes_work(visit):
    user = (
        visit("?measures=jaccard").go("Data").upload("own.csv", "a,b\na,b\na,c\nc\n").choose("without", "c")
    )
    assert [name for name, _ in back(user).card("jaccard")] == ["b"] and "without=c" in user.page.url


def test_a_download_holds_what_was_typed_without_enter(visit):
    user = visit()
    user.widget("search").locator("input").fill("mustard")
    pairs = pd.read_csv(io.BytesIO(user.download("pairs.csv")))
    assert len(pairs) == 60 and (pairs[["item A", "item B"]] == "Mustard").any(axis=1).all()
    user.go("Clusters").widget("count").locator("input").fill("4")
    assert pd.read_csv(io.BytesIO(user.download("clusters.csv")))["cluster"].nunique() == 4


def test_search_finds_any_of_a_hundred_thousand_items_and_sends_few(visit):
    lines = "".join(f"thing {i},thing {i + 1}\n" for i in range(99_998)) + "thing 5,Crème brûlée\n"
    user = visit("data?measures=jaccard").upload("many.csv", lines)
    user.widget("always").locator("input").fill("brulee")
    user.page.get_by_role("option", name="Crème brûlée").wait_for()
    user.page.keyboard.press("Enter")
    user.page.wait_for_url("**always=Cr**")
    user.settle().widget("always").locator("input").fill("thing 777")
    user.page.get_by_text("more. Type to narrow").wait_for()
    matches = user.widget("always").get_by_role("option")
    matches.first.get_by_text("thing 777", exact=True).wait_for()
    assert matches.count() == 30 and "thing 54321" not in user.page.content()


def test_each_view_and_a_period_and_a_store(visit):
    table = icdcore.samples.load("superstore")
    user = visit("clusters?data=superstore&measures=jaccard").choose("look", "A group")

    def drawn():
        return set(pd.read_csv(io.BytesIO(user.download("clusters.csv")))["item"])

    def members(level, group):
        return {table.items[i] for i in table.item_data.index[table.item_data[level] == group]}

    assert drawn() == members("category", "Yogurt")
    user.choose("group", f"Hummus ({len(members('category', 'Hummus'))})")
    assert drawn() == members("category", "Hummus")
    focus = next(name for name in table.by_frequency if name in members("category", "Hummus"))
    user.choose("look", "An item's neighbourhood").type("top", 5)
    near = icdcore.neighbours(table, "jaccard", items=[focus], count=4, confidence=False).to_frame()
    assert drawn() == {focus, *near["neighbour"]}
    user.choose("look", "A selection").choose("selection", table.items[0])
    assert drawn() == {focus, *near["neighbour"], table.items[0]}

    user.open("data?data=superstore&to=2025-06")
    sidebar(user).get_by_text("Filter the baskets").click()
    user.settle().choose("where.store", "Centre")
    rows = table.row_data.query("store == 'Centre' and time < '2025-07-01'")
    assert f"in {len(rows):,} baskets" in sidebar(user).inner_text()
    sidebar(user).get_by_text("Clear the filters").click()
    assert user.settle().page.url.endswith("/data?data=superstore")


def test_a_products_file_names_the_items_and_the_link_asks_for_it(visit):
    till = "order,sku\n" + "".join(f"{order},{sku}\n" for order in range(9) for sku in (101, 102 + order % 2))
    products = "sku,name,aisle\n101,Tea,Drinks\n102,Jam,Spreads\n103,Honey,Spreads\n"
    user = visit("?measures=jaccard").upload("till.csv", till).choose("item", "102")
    user.upload("products.csv", products, "products")
    assert held(user, "item") == "Jam" and [name for name, _ in user.card("jaccard")] == ["Tea", "Honey"]
    friend = visit(user.page.url.removeprefix(f"{user.url}/")).upload("renamed.csv", till, "missing")
    assert "made with 'products.csv'" in friend.text()
    assert friend.upload("products.csv", products, "products").card("jaccard") == user.card("jaccard")


def test_merges_stay_when_the_file_comes_again_under_another_name(visit):
    baskets, merge = "tea,jam\ntee,jam\ntea,bun\njam\n", json.dumps([["tee", "tea"]])
    user = visit(f"?measures=jaccard&data=file&file=a.csv&item=jam&merge={merge}")
    for name, place in (("a.csv", "missing"), ("b.csv", "sidebar")):
        assert [item for item, _ in user.upload(name, baskets, place).card("jaccard")] == ["tea", "bun"]
    assert "merge" not in user.upload("c.csv", "x,y\nx,z\ny\n").page.url


def test_as_published_gives_the_papers_numbers_in_the_lab_and_on_the_pages(visit):
    user = visit("lab?data=paper&item=A")
    assert user.card("Nearest to A")[0] == ("B", "0.032")
    user.click("exp(−x)").click("Use on every page")
    assert user.page.get_by_role("button", name="In use on every page").is_disabled()
    sidebar(user).get_by_text("ICD settings", exact=True).click()
    sidebar(user).get_by_role("button", name="As published").locator("visible=true").click()
    assert user.settle().card("Nearest to A")[0] == ("B", "0.032") and "In use on every page" in user.text()
    assert user.page.url.endswith("/lab?data=paper&item=A")


def test_applying_a_kernel_adds_its_measure_and_keeps_the_random_starts(visit, shop):
    user = visit("lab?measures=jaccard&icd.starts=2&icd.iterations=2").click("exp(−x)")
    expected = icdcore.distances(shop, "icd", kernel="exponential", starts=2, iterations=2)
    assert user.card("Nearest to Coke") == nearest(expected, "Coke")
    user.click("Use on every page").go("Compare")
    assert [name for name, _ in user.card("icd")] == expected.nearest_names("Coke")[:8]
