"""Whole jobs on real files, as a newcomer does them."""

import io

import pandas as pd
import pytest

from tests.browser.driver import Visitor, serving


def press(user, words):
    user.page.get_by_role("button", name=words).click()
    return user.settle()


def test_from_a_till_export_to_substitutes_a_hierarchy_and_a_report(browser, visit, real_data, tmp_path):
    file = real_data / "files" / "online_retail.csv.gz"
    lines = pd.read_csv(file, dtype={"StockCode": str}).query("Quantity > 0")
    invoices = lines.query("StockCode == '85123A'")["InvoiceNo"].nunique()

    user = press(press(visit().upload(file.name, file.read_bytes()), "Leave out returns"), "Description")
    assert (
        f"T-LIGHT HOLDER (85123A) is in {invoices:,} of {lines['InvoiceNo'].nunique():,} rows" in user.text()
    )
    assert user.card("jaccard")[0][0] == "RED HANGING HEART T-LIGHT HOLDER"
    assert "another way" not in user.click("No, keep it").text()
    closest = [name for name, _ in user.card("balanced-icd")]
    assert [name for name, _ in user.go("Items").card("instead")] == closest
    assert "Nothing is surely bought instead" in user.text()

    hierarchy = pd.read_csv(io.BytesIO(user.go("Clusters").type("count", 12).download("clusters.csv")))
    lunch_bags = hierarchy[hierarchy["item"].str.startswith("LUNCH BAG")]
    assert (len(hierarchy), hierarchy["cluster"].nunique(), lunch_bags["subcluster"].nunique()) == (
        300,
        12,
        1,
    )

    (tmp_path / "report.html").write_bytes(user.download("report.html"))
    reader = Visitor(browser, "file:", offline=True)
    reader.page.goto((tmp_path / "report.html").as_uri())
    reader.chart("dendrogram").locator(".ytick text").first.wait_for()
    assert reader.page.locator(".icd-clusters b").all_text_contents() == list(
        hierarchy["typical item"].unique()
    )
    assert "10,624" in reader.page.inner_text("body") and reader.problems == []
    reader.context.close()


def test_from_a_survey_to_dishes_that_go_together_and_regions_that_differ(visit, real_data):
    file = real_data / "files" / "thanksgiving-2015-poll-data.csv"
    answers = pd.read_csv(file)
    dishes = answers.filter(like="side dishes").notna().rename(columns=lambda name: name.rpartition(" - ")[2])

    user = press(visit().upload(file.name, file.read_bytes()), "Only 'Which of these side").click(
        "Bought together"
    )
    first = pd.read_csv(io.BytesIO(user.download("pairs.csv"))).iloc[0]
    a, b = dishes[first["item A"]], dishes[first["item B"]]
    assert {a.name, b.name} == {"Carrots", "Cauliflower"}
    assert first["lift"] == pytest.approx((a & b).mean() / a.mean() / b.mean())

    user.go("Data").page.get_by_role("combobox", name="Row labels").click()
    user.page.keyboard.type("US Region")
    user.page.get_by_role("option", name="US Region").click()
    user.settle().go("Rows").click("Compare labels")
    squash = dishes["Squash"][answers["US Region"] == "New England"].mean()
    assert "The 9 labels differ by more than chance" in user.text() and f"Squash: {squash:.0%}" in user.text()

    names = user.chart("labels").evaluate("plot => plot.layout.xaxis.labelalias")
    user.page.mouse.click(*user.point("labels", 3, 5))
    user.page.wait_for_url("**labels.A=**")
    assert user.settle().traces("separating", "name")[:2] == [names["5"], names["3"]]


def test_a_tuned_kernel_is_shared_by_its_link(visit, real_data):
    with serving(environment={"ICD_CACHE": str(real_data / "public")}) as server:
        tuner = visit("lab", server.url).choose("data", "Groceries").click("as published")
        link = (
            tuner.click("Link to this view").page.get_by_test_id("stPopoverBody").locator("code").inner_text()
        )
        friend = visit(link.removeprefix(f"{server.url}/"), server.url)
        assert link == tuner.page.url and friend.card("Nearest to whole milk")[0][0] == "pot plants"
