import numpy as np
import pytest

import icdcore
from tests.browser.driver import serving
from tests.browser.steps import nearest


def test_dragging_the_slider_redraws_before_it_is_let_go(visit, shop, shop_results):
    user = visit("lab").click("Pin this setting")
    assert user.card("Nearest to Coke") == nearest(shop_results["icd"], "Coke")
    slider = user.page.get_by_role("slider", name="Sharpness")
    slider.scroll_into_view_if_needed()
    box = slider.bounding_box()
    user.page.mouse.move(box["x"] + 0.6 * box["width"], box["y"] + 10)
    user.page.mouse.down()
    user.page.mouse.move(box["x"] + 0.3 * box["width"], box["y"] + 10, steps=12)
    user.settle()
    result = icdcore.distances(shop, "icd", sharpness=float(slider.get_attribute("aria-valuetext")))
    assert result.run.sharpness < 10 and user.card("Nearest to Coke") == nearest(result, "Coke")
    user.page.mouse.up()
    assert user.settle().traces("convergence", "y")[0] == pytest.approx(result.run.history)
    assert user.facts()["on one axis"] == f"{result.run.collapse.axis_share:.0%}"
    assert user.card("Pinned") == nearest(shop_results["icd"], "Coke")
    difference = np.array(user.traces("heatmap-difference", "customdata")[0])
    assert difference.max() == pytest.approx((result.values - shop_results["icd"].values).max(), abs=1e-6)

    user.click("as published")
    assert user.card("Nearest to Coke") == nearest(icdcore.distances(shop, "icd", sharpness=1), "Coke")


def test_a_shaped_kernel_stays_decreasing_and_applies_everywhere(visit, shop):
    user = visit("lab?lab.measure=balanced-icd&lab.k1=0.08").click("Shaped")
    user.widget("lab.k2").get_by_role("slider").press("ArrowRight")
    user.page.wait_for_url("**lab.k1=0.09**")
    user.settle().click("Use on every page").go("Compare")
    result = icdcore.distances(shop, "balanced-icd", kernel=icdcore.Shape((0.09, 0.09, 0.02, 0.01)))
    assert user.card("balanced-icd") == nearest(result, "Coke")


def test_the_sweep_offers_its_best_only_where_that_beats_auto(visit, shop):
    swept = icdcore.sweep(shop, "icd")
    user = visit("lab?lab.tab=sweep").click("Run the sweep")
    assert user.traces("sweep-0", "y")[0] == pytest.approx(swept.points["twin"].tolist())
    assert swept.sentence in user.text() and "Use the best" not in user.text()


def test_use_the_best(visit, real_data):
    votes = icdcore.read(real_data / "public" / "vote.arff", layout="categorical", label="Class")
    with serving(environment={"ICD_CACHE": str(real_data / "public")}) as server:
        user = visit("lab?lab.tab=sweep&data=votes", server.url).click("Run the sweep")
        user.click("Use the best").go("Compare")
        best = icdcore.distances(votes, "icd", sharpness=icdcore.sweep(votes, "icd").best)
        assert user.card("icd") == nearest(best, votes.by_frequency[0])


def test_slow_work_shows_progress_and_a_click_abandons_it(visit):
    rows = np.random.default_rng(0).integers(2500, size=(40_000, 8))
    text = "".join(",".join(f"i{item}" for item in row) + "\n" for row in rows)
    user = visit("lab?lab.tab=sweep&top=2500").upload("large.csv", text)
    user.page.get_by_role("button", name="Run the sweep").click()
    user.page.locator(".icd-progress").wait_for()
    user.click("Cancel")
    assert user.page.get_by_role("button", name="Run the sweep").is_visible()
    assert user.page.locator(".icd-progress").count() == user.chart("sweep-0").count() == 0


def test_playing_through_the_iterations(visit, shop):
    steps = icdcore.distances(shop, "icd", keep_steps=True).run.steps
    user = visit("lab?lab.tab=convergence&lab.step=1")

    def largest():
        return np.max(user.settle().traces("heatmap-step", "customdata")[0])

    assert largest() == pytest.approx(steps[1].max())
    user.page.get_by_role("slider", name="Iteration").press("ArrowRight")
    assert largest() == pytest.approx(steps[2].max())
    user.page.get_by_role("button", name="Play").click()
    user.page.get_by_role("button", name="Pause").wait_for(state="detached")
    assert largest() == pytest.approx(steps[-1].max())
    assert "4 starts ended on 1 point" in user.text()
