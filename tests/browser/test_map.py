"""The Map page. Its canvas keeps what it last painted, which these tests read."""

import io
from itertools import combinations

import pandas as pd

import icdcore
from tests.pages.views import FILES
from tests.tables import AWKWARD


def read(user, expression):
    user.page.wait_for_function(
        "() => (map = document.querySelector('.icd-map')?.map) && !map.flight && !map.frame"
    )
    return user.page.locator(".icd-map").evaluate(f"({{ map }}) => {expression}")


def places(user):
    """Of the items in sight, on the screen."""
    corner = user.page.locator(".icd-map canvas").bounding_box()
    seen = read(user, "map.seen.map((item) => [map.data.names[item], map.left[item], map.top[item]])")
    return {name: (corner["x"] + left, corner["y"] + top) for name, left, top in seen}


def written(user):
    """The names on the canvas, none of which may touch another."""
    boxes = read(user, "map.written")
    for a, b in combinations(boxes, 2):
        sides = (("x", "width"), ("y", "height"))
        assert not all(a[at] < b[at] + b[size] and b[at] < a[at] + a[size] for at, size in sides)
    return {box["text"] for box in boxes}


def listed(user):
    return user.page.locator(".icd-list bdi").all_text_contents()


def test_a_click_shows_neighbours_and_back_undoes_it(visit, shop):
    user = visit("map")
    assert len(written(user) & set(shop.items)) > 45 and "Household" in written(user)
    user.page.mouse.click(*places(user)["Penne"])
    expected = icdcore.neighbours(shop, "balanced-icd", items=["Penne"], count=8).to_frame()
    assert listed(user.settle()) == expected["neighbour"].tolist()
    good = expected.query("confidence != 'weak'")["neighbour"]
    assert read(user, "map.chosen.map((item) => map.data.names[item])") == ["Penne", *good]
    user.page.go_back()
    assert "Most like Coke" in user.settle().text() and read(user, "map.data.names[map.chosen[0]]") == "Coke"
    user.click("Open in Items").page.wait_for_url("**/items*")


def test_a_lasso_becomes_the_view(visit):
    user = visit("map")
    before = places(user)
    x, y = before["Coke"]
    inside = {name for name, (left, top) in before.items() if abs(left - x) < 70 and abs(top - y) < 55}
    user.page.get_by_role("button", name="Lasso").click()
    user.page.mouse.move(x - 70, y - 55)
    user.page.mouse.down()
    for corner in ((x + 70, y - 55), (x + 70, y + 55), (x - 70, y + 55)):
        user.page.mouse.move(*corner, steps=3)
    user.page.mouse.up()
    assert places(user.settle()) == before and 2 < len(inside) < 30
    clustered = pd.read_csv(io.BytesIO(user.click("See their clusters").download("clusters.csv")))
    assert set(clustered["item"]) == inside
    assert read(user.go("Map"), "map.inView.size") == len(inside)
    assert read(user.click("Clear"), "map.inView") is None


def test_regions_from_afar_and_a_search_that_flies_to_an_item(visit):
    table = icdcore.samples.superstore()
    user = visit("map?data=superstore")
    afar = written(user)
    assert len(afar & set(table.items)) <= 1 and len(afar & set(table.groups.members(table.items))) > 2
    item = "Trusty tuna cat food pouch"
    search = user.page.get_by_placeholder("Find an item")
    search.fill(str(table.ids[table.position(item)]))
    search.press("Enter")
    assert f"Most like {item}" in user.settle().text()
    assert item in written(user) and len(written(user) & set(table.items)) > 10 and len(places(user)) < 300

    near = places(user)
    assert places(user.choose("colour", "Brand")) == near
    assert "Value" in user.page.locator(".icd-map footer button").all_text_contents()
    x, y = near[item]
    user.page.mouse.move(x, y)
    user.page.mouse.wheel(0, 300)
    user.page.wait_for_function("count => map.seen.length > count", arg=len(near))
    user.page.mouse.down()
    user.page.mouse.move(x + 80, y + 30, steps=4)
    user.page.mouse.up()
    moved = places(user)[item]
    assert abs(moved[0] - x - 80) < 2 and abs(moved[1] - y - 30) < 2
    search.fill("no such thing")
    assert "No item has that name" in user.text()


def test_a_link_to_the_former_maps_tab_opens_the_map(visit):
    user = visit("clusters?clusters.tab=map&colour=group&tree=probe")
    assert "/map" in user.page.url and "tree=probe" in user.page.url and len(places(user)) == 61
    assert "Dairy and baking" in user.page.locator(".icd-map footer button").all_text_contents()
    assert "How do the items group?" in user.go("Clusters").text()


def test_names_stay_text(visit):
    user = visit("map").upload("awkward.csv", FILES["awkward names"]).go("Map")
    assert set(places(user)) == set(read(user, "map.data.names")) and len(places(user)) == len(AWKWARD)
    name = next(name for name in AWKWARD if "<" in name)
    user.page.mouse.move(*places(user)[name])
    assert user.page.locator(".icd-map aside strong").text_content() == name
    user.page.get_by_placeholder("Find an item").fill("<")
    assert name in user.page.locator(".icd-map search button").all_text_contents()
    assert user.page.locator(".icd-map :is(img, a, script, b)").count() == 0
