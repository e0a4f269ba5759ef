import re
from pathlib import Path
from urllib.parse import quote

import pytest

from tests.browser.driver import serving
from tests.teaching.by_hand import steps_of

PROJECTOR = {"viewport": {"width": 1280, "height": 720}}
GUIDE = Path(__file__).parents[2] / "docs" / "teaching.md"
MARKUP = ["<b>x</b>", "$a$", "![i](x.png)", ":red[z]"]


def answers(visitor, container):
    """The bold results of the formulas in a container."""
    latex = " ".join(visitor.page.locator(f"[class*=st-key-{container}] annotation").all_text_contents())
    return re.findall(r"\\mathbf\{(.*?)\}", latex)


def press(visitor, selector):
    visitor.page.locator(selector).click()
    return visitor.settle()


def type_baskets(visitor, typed):
    visitor.click("Type baskets").type("learn.baskets.typed", typed)
    visitor.page.keyboard.press("Escape")
    return visitor.settle()


def test_a_click_edits_a_basket_which_the_link_and_the_next_lesson_keep(visit):
    visitor = visit("learn")
    assert answers(visitor, "worked") == ["1.000", "1.000", "1.500"]
    press(visitor, "[aria-label='Pepsi in basket 1']")
    # Of 12 baskets, Coke is now in 4, Pepsi in 5, and both in 1.
    expected = [1 - 1 / 8, 1 - 1 / 20**0.5, 1 - (12 - 20) / (4 * 8 * 5 * 7) ** 0.5]
    assert answers(visitor, "worked") == [f"{value:.3f}" for value in expected]
    again = visit(visitor.page.url.removeprefix(f"{visitor.url}/"))
    assert again.facts()["with both, f(AB)"] == "1"
    total = again.click("Next").page.locator(".icd-sum td")
    assert total.inner_text() == f"{(4 / 5 - 3 / 4) + (2 / 4 - 2 / 5) + 1 / 5:.3f}"
    again.click("Reset")
    assert total.inner_text() == "0.250"


def test_typed_baskets_stay_literal_and_bad_ones_get_a_sentence(visit):
    visitor = visit("learn")
    assert "There are no baskets" in type_baskets(visitor, "").text()
    assert "room for 16" in type_baskets(visitor, "a,b,c\n" * 17).text()
    type_baskets(visitor, "\n".join([", ".join(MARKUP), ", ".join(MARKUP[:2]), MARKUP[3]]))
    assert sorted(visitor.page.locator(".icd-baskets tbody th").all_inner_texts()) == sorted(MARKUP)
    assert "![i](x.png) and $a$ share 1 basket" in visitor.text()
    assert "with ![i](x.png)" in visitor.click("Next").text()
    assert "d($a$, <b>x</b>) = 0" in visitor.click("6 Distance").text()
    assert all(name in visitor.click("Distance and similarity").text() for name in MARKUP[:2])


def test_the_circle_matches_the_paper_done_by_hand(visit):
    visitor = visit("learn?learn.lesson=circle").type("learn.circle.iteration", 3)
    for step, cells in steps_of(3).items():
        row = "t6" if step == 4 else "C"
        column = "ABDEFGA"[step - 1]
        press(visitor, f".icd-worksheet [data-item='{row} {column}']")
        assert answers(visitor, "circle-maths") == [f"{cells[row, column]:.3f}"]
        shown = visitor.page.locator(".icd-worksheet button").all_inner_texts()
        assert shown == [f"{value:.3f}" for value in cells.values()]
        visitor.click("Next")
    computed = visitor.page.locator(".st-key-circle-computed td").all_inner_texts()
    assert computed[:7] == ["0.000", "0.032", "0.338", "0.338", "0.338", "2.065", "2.065"]
    assert "After iteration 10" in visitor.text()
    visitor.click("Previous").click("Go round again").choose("learn.circle.row", "F")
    assert answers(visitor, "circle-maths") == [f"{steps_of(4)[7]['F', 'A']:.3f}"]


def test_the_sharpness_slider_parts_the_groups(visit):
    visitor = visit("learn?learn.lesson=settling&learn.step=sharpness")
    assert "A = B, C = D = E, F = G" in visitor.text()
    visitor.widget("learn.settling.sharpness").get_by_role("slider").press("End")
    assert "At sharpness 3, no items merge" in visitor.settle().text()


def test_next_visits_every_step_of_the_guide_and_each_fits_a_projector(visit):
    visitor, seen = visit("learn?learn.lesson=overlap", **PROJECTOR), []
    while True:
        seen.append(visitor.page.url.removeprefix(visitor.url))
        prompt = visitor.page.locator(".icd-try").bounding_box()
        assert prompt["y"] + prompt["height"] <= 720, seen[-1]
        assert visitor.page.locator(".katex-error, .st-key-lesson .icd-warning").count() == 0, seen[-1]
        if visitor.page.locator(".st-key-lesson-next button").is_disabled():
            break
        visitor.click("Next")
    assert len(set(seen)) == 21
    linked = set(re.findall(r"8501(/learn\?[^)]+)\)", GUIDE.read_text("utf-8")))
    assert linked and linked <= set(seen)


def test_a_lesson_survives_a_change_of_data_and_a_bad_link(visit):
    visitor = visit("learn?learn.lesson=circle&learn.step=5&learn.circle.iteration=9999")
    assert "it must be a whole number from 1 to 60" in visitor.text()
    visitor.go("Compare").choose("data", "The paper's nine rows").go("Learn")
    assert answers(visitor, "circle-maths") == [f"{steps_of(1)[5]['A', 'B']:.3f}"]


@pytest.mark.parametrize("downloaded", [False, True])
def test_the_retail_table_needs_its_sample(visit, request, tmp_path, downloaded):
    cache = request.getfixturevalue("real_data") / "public" if downloaded else tmp_path
    with serving(environment={"ICD_CACHE": str(cache)}) as server:
        words = visit("learn?learn.lesson=distance&learn.step=diagonal", url=server.url).text()
    assert ("−0.36364" in words and "0.61631" in words) == downloaded
    assert ("not on this machine" in words) != downloaded


def test_the_sidebar_makes_way_for_a_lesson_and_comes_back_as_it_was(visit):
    user = visit("?measures=jaccard").upload("own.csv", "a,b\na,b\na,c\nc\n").type("top", 2).go("Learn")
    assert user.page.get_by_test_id("stSidebar").is_hidden()
    assert user.go("Compare").card("jaccard")[0] == ("b", "0.333") and "2 most frequent of 3" in user.text()
    assert user.widget("top").locator("input").input_value() == "2" and user.widget("data").is_visible()


def test_each_edit_stays_whatever_was_done_with_the_box_before(visit):
    visitor = visit("learn").click("Type baskets")
    visitor.page.keyboard.press("Escape")
    for basket in (1, 2, 3):
        press(visitor, f"[aria-label='Pepsi in basket {basket}']")
    assert visitor.facts()["with both, f(AB)"] == "3"
    visitor.click("Type baskets").widget("learn.baskets.typed").locator("textarea").fill("a, b\na, c")
    visitor.page.keyboard.press("Escape")
    assert visitor.settle().facts()["baskets, n"] == "2"
    press(visitor.click("Reset"), "[aria-label='Pepsi in basket 1']")
    assert (visitor.facts()["baskets, n"], visitor.facts()["with both, f(AB)"]) == ("12", "1")


def test_the_largest_edit_fits_a_projector_with_every_name_whole(visit):
    names = [f"Sparkling water bottle {number}" for number in range(10)]
    typed = quote("\n".join(", ".join(names[row % 5 * 2 :][:2] + names[: row % 3 * 2]) for row in range(16)))
    cut_short = "cells => cells.filter(cell => cell.scrollWidth > cell.clientWidth).length"
    visitor = visit("learn", **PROJECTOR)
    for step in ("overlap", "probes", "distance", "distance&learn.step=similarity"):
        visitor.open(f"learn?learn.baskets.typed={typed}&learn.lesson={step}")
        prompt = visitor.page.locator(".icd-try").bounding_box()
        assert prompt["y"] + prompt["height"] <= 720, step
        assert (
            visitor.page.locator(".st-key-lesson :is(th, input[role=combobox])").evaluate_all(cut_short) == 0
        )


def test_a_phone_keeps_the_menu(visit):
    visitor = visit("learn", viewport={"width": 390, "height": 720})
    visitor.page.get_by_test_id("stExpandSidebarButton").click()
    visitor.page.get_by_test_id("stSidebarNav").get_by_text("Compare", exact=True).click()
    assert "Which items are alike?" in visitor.settle().text()
