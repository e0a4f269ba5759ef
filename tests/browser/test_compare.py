import io
import subprocess
from itertools import pairwise

import pandas as pd
import pytest

import icdcore
from tests.browser.driver import ICD, Visitor, serving
from tests.browser.steps import cell_of, click_table_row, nearest, table_lines, too_wide, zoom
from tests.tables import AWKWARD, awkward_table


def scrolled(user):
    return user.page.get_by_test_id("stMain").evaluate("main => main.scrollTop")


def test_it_opens_on_coke_and_makes_the_point(visit, shop_results):
    user = visit()
    for measure in ("jaccard", "probe", "icd", "balanced-icd"):
        assert user.card(measure) == nearest(shop_results[measure], "Coke")
    assert user.card("probe")[0][0] == "Pepsi" and "Pepsi" not in dict(user.card("jaccard"))
    assert user.traces("convergence", "y")[0] == pytest.approx(shop_results["icd"].run.history)
    user.choose("item", "Mustard")
    assert user.card("icd") == nearest(shop_results["icd"], "Mustard") and "item=Mustard" in user.page.url


def test_hover_zoom_and_a_click_on_a_cell(visit, shop_results):
    user = visit("?order=probe")
    names = user.chart("heatmap-icd").locator(".ytick text")
    assert names.count() == 0
    x, y = cell_of(user, "heatmap-icd", "Coke", "Pepsi")
    zoom(user, "heatmap-icd", x - 4, y - 4, x + 4, y + 4)
    assert "Pepsi" in names.all_text_contents()
    assert "Pepsi" in user.chart("heatmap-jaccard").locator(".ytick text").all_text_contents()

    user.page.mouse.move(*user.point("heatmap-icd", x, y))
    hover = user.chart("heatmap-icd").locator(".hovertext tspan.line").all_text_contents
    user.chart("heatmap-icd").locator(".hovertext").wait_for()
    assert hover()[:2] == ["Pepsi", "Coke"]
    assert float(hover()[2].split()[1]) == pytest.approx(
        shop_results["icd"].between("Coke", "Pepsi"), abs=1e-4
    )

    user.page.mouse.dblclick(*user.point("heatmap-icd", x, y), delay=30)
    user.settle()
    assert names.count() == 0 and "zoom" not in user.page.url
    user.page.mouse.click(*user.point("heatmap-icd", x, y))
    user.page.wait_for_url("**/items**")
    assert f"ICD puts them {shop_results['icd'].between('Coke', 'Pepsi'):.3f} apart" in user.settle().text()


def test_a_cell_opens_its_pair_at_the_top_and_back_returns_to_the_cell(visit):
    user = visit()
    point = user.point("heatmap-balanced-icd", *cell_of(user, "heatmap-balanced-icd", "Coke", "Pepsi"))
    before = scrolled(user)
    user.page.mouse.click(*point)
    user.page.wait_for_url("**/items**")
    assert before > 600 and scrolled(user.settle()) == 0
    user.page.go_back()
    user.chart("heatmap-balanced-icd").wait_for()
    assert scrolled(user.settle()) == pytest.approx(before, abs=2)


def test_a_slow_double_click_zooms_out_and_opens_nothing(visit):
    user = visit("?measures=probe&zoom.probe=10.00_20.00_10.00_20.00")
    user.page.mouse.move(*user.point("heatmap-probe", 12, 17))
    user.chart("heatmap-probe").locator(".hovertext").wait_for()
    # The page's clock is the test's, so that the pause is the same on a busy machine.
    user.page.clock.install()
    user.page.clock.pause_at(user.page.evaluate("Date.now()") / 1000 + 60)
    for count in (1, 2):
        user.page.mouse.down(click_count=count)
        user.page.mouse.up(click_count=count)
        user.page.clock.run_for(420)
    user.page.clock.run_for(1000)
    user.page.clock.resume()
    assert "zoom" not in user.settle().page.url and "items" not in user.page.url


@pytest.mark.parametrize("stem", ["Tea", "Green beans and onion casserole"])
def test_names_on_a_heatmap_never_overlap(visit, stem):
    lines = (",".join(f"{stem} {(row * step) % 13}" for step in (1, 2, 5)) for row in range(40))
    user = visit("?measures=icd").upload("dishes.csv", "\n".join(lines))

    def tops(name):
        names = user.chart(name).locator(".ytick text")
        return sorted(names.evaluate_all("names => names.map(name => name.getBoundingClientRect().top)"))

    large = tops("heatmap-icd")
    user.go("Kernel lab")
    small = tops("heatmap-lab")
    assert len(large) == 13 and len(small) == (13 if stem == "Tea" else 0)
    assert all(below - above >= 10 for found in (large, small) for above, below in pairwise(found))


def test_the_table_searches_downloads_and_leads_to_the_explanation(visit, shop_results):
    user = visit().click("Likely substitutes").type("search", "coke")
    pairs = pd.read_csv(io.BytesIO(user.download("pairs.csv")))
    assert pairs["item B"].tolist()[:2] == ["Pepsi", "RC Cola"] and pairs["verdict"][0] == "instead"
    assert pairs["probe"][0] == pytest.approx(shop_results["probe"].between("Coke", "Pepsi"))
    assert [line[:2] for line in table_lines(user)] == pairs[["item A", "item B"]].to_numpy().tolist()
    click_table_row(user, 1)
    assert "Coke and RC Cola both go with" in user.text()


def test_a_title_sorts_the_table_and_long_names_never_widen_it(visit):
    stem = "ORGANIC FREE RANGE LARGE BROWN EGGS IN A RECYCLED CARTON OF"
    lines = (",".join(f"{stem} {(row * step) % 13}" for step in (1, 2, 5)) for row in range(60))
    user = visit("?" + "&".join(f"measures={name}" for name in icdcore.MEASURES))
    user.upload("eggs.csv", "\n".join(lines)).click("Rows together").click("Rows together")
    shared = [int(line[2].split()[0]) for line in table_lines(user)]
    assert shared == sorted(shared, reverse=True) and shared[0] > shared[-1]
    assert too_wide(user) == too_wide(user.go("Items")) == too_wide(user.click("Where measures differ")) == []


def test_the_scoreboard_runs_on_request(visit, shop):
    user = visit("?measures=jaccard&measures=probe")
    assert user.chart("score-0").count() == 0
    user.click("Score the measures")
    expected = [icdcore.twin_test(shop, measure).mean for measure in ("jaccard", "probe")]
    assert user.traces("score-0", "x")[0] == pytest.approx(expected)


def test_figures_save_as_png_and_svg(visit):
    user = visit("?measures=probe")
    for kind, start in (("PNG", b"\x89PNG"), ("SVG", b"<svg")):
        user.chart("heatmap-probe").hover()
        with user.page.expect_download() as saved:
            user.chart("heatmap-probe").locator(f"[data-title='Download as {kind}']").click()
        assert saved.value.path().read_bytes().startswith(start)


def test_a_real_file_from_the_command_line_and_the_way_out_of_a_collapse(visit, real_data):
    with serving(real_data / "public" / "groceries.csv") as server:
        user = visit("?icd.sharpness=1", server.url)
        assert user.card("icd")[0][0] == "pot plants" and "Collapsed onto basket size" in user.text()
        assert "All 169 items, in 9,835 rows" in user.page.get_by_test_id("stSidebar").inner_text()
        user.click("Use the automatic setting")
        assert "Collapsed" not in user.text() and user.card("icd")[0][0] != "pot plants"


def test_the_slides_table(visit, real_data):
    with serving(environment={"ICD_CACHE": str(real_data / "public")}) as server:
        user = visit("?data=retail-slide&measures=probe&measures=correlation&measures=jaccard", server.url)
        user.click("Correlation of the ranks")
        for words in ("Distances", "Whole matrices, as published"):
            user.page.get_by_test_id("stPopoverBody").get_by_text(words, exact=True).click()
            user.settle()
        assert user.traces("agreement", "text")[0][0] == ["1.00000", "-0.36364", "-0.34927"]


def test_the_report_opens_offline_with_names_as_text(browser, visit, tmp_path):
    table = awkward_table()
    pd.DataFrame(table.matrix.toarray(), columns=table.items).to_csv(tmp_path / "<i>.csv", index=False)
    subprocess.run([ICD, "report", "<i>.csv", "-o", "made.html"], cwd=tmp_path, check=True)
    downloaded = visit().upload("<i>.csv", (tmp_path / "<i>.csv").read_bytes()).download("report.html")
    (tmp_path / "downloaded.html").write_bytes(downloaded)
    for name in ("made.html", "downloaded.html"):
        reader = Visitor(browser, "file:", offline=True)
        reader.page.goto((tmp_path / name).as_uri())
        reader.chart("convergence").locator(".scatterlayer .trace").first.wait_for(state="attached")
        assert sorted(reader.chart("heatmap-jaccard").locator(".ytick text").all_text_contents()) == sorted(
            AWKWARD
        )
        reader.page.select_option("select", label="$a$")
        assert reader.card("jaccard", "#neighbours") == nearest(icdcore.distances(table, "jaccard"), "$a$")
        assert reader.page.inner_text("h1").startswith("<i>.csv") and reader.problems == []
        reader.context.close()
