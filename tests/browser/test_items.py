"""The Items page."""

import io

import pandas as pd
import pytest

import icdcore
from tests.browser.steps import click_table_row, nearest, table_lines


def names(user, card):
    return [name for name, _ in user.card(card)]


def test_it_opens_on_the_answer_and_its_evidence(visit, shop, shop_results):
    user = visit("items")
    assert "substitutes for Coke are Pepsi and RC Cola" in user.page.inner_text(".icd-answer")
    assert names(user, "alike") == shop_results["balanced-icd"].nearest_names("Coke")[:8]
    assert "Chips" in names(user, "together") and "Pepsi" not in names(user, "together")
    both = sum({"Coke", "Pepsi"} <= set(shop.basket(row)) for row in range(shop.row_count))
    _, context, confidence, together, _ = user.page.inner_text("[data-card=alike] button").split("\n")
    assert (confidence, together) == ("strong", str(both)) and "Chips" in context

    user.choose("within", f"Within its {shop.levels[-1]}")
    assert set(names(user, "alike")) == set(shop.groups.members(shop.items)["Soft drinks"]) - {"Coke"}


def test_every_items_substitutes_are_one_download(visit, shop_results):
    listed = pd.read_csv(io.BytesIO(visit("items").download("substitutes.csv")))
    expected = icdcore.substitutes(shop_results["balanced-icd"]).to_frame()
    columns = ["item", "item id", "substitute", "substitute id", "confidence", "shared rows"]
    assert listed[columns].to_numpy().tolist() == expected[columns].to_numpy().tolist()
    assert listed.query("item == 'Coke'")["substitute"].tolist() == ["Pepsi", "RC Cola"]


def test_a_pair_starts_with_what_the_two_share(visit, shop, shop_results):
    user = visit("items")
    user.page.locator("[data-card=alike] button").first.click()
    user.settle().click("Probe")
    rows = pd.DataFrame(shop.matrix.toarray(), columns=shop.items).astype(bool)
    assert user.page.inner_text(".icd-answer").startswith("Coke and Pepsi both go with")
    assert user.facts()["baskets together"] == str((rows["Coke"] & rows["Pepsi"]).sum())
    shares = {line[0]: [float(cell.strip("%\n")) / 100 for cell in line[1:]] for line in table_lines(user)}
    expected = [rows["Chips"][rows[name]].mean() for name in ("Coke", "Pepsi")] + [rows["Chips"].mean()]
    assert shares["Chips"] == pytest.approx(expected, abs=0.005)
    assert f"add up to the distance, {shop_results['probe'].between('Coke', 'Pepsi'):.3f}" in user.text()
    assert "substitutes for Pepsi" in user.click("Open this item").page.inner_text(".icd-answer")


def test_the_probes_and_the_disputed_items(visit, shop):
    user = visit("items").click("Choose the probes").choose("probe.groups", "Produce")
    probes = shop.groups.members(shop.items)["Produce"]
    expected = nearest(icdcore.distances(shop, "probe", probes=probes), "Coke", 10)
    assert user.card(f"By {len(probes)} chosen probes") == expected
    disputed = table_lines(user.click("Where measures differ"))[0][0]
    click_table_row(user, 0)
    assert f"nearest to {disputed}," in user.text()
    drawn = user.page.locator(".icd-ranks section").first.locator("button").all_inner_texts()
    assert drawn == icdcore.distances(shop, "jaccard").nearest_names(disputed)[:8]


def test_a_survey_is_not_bought(visit):
    answers = "tea,jam,bun\n" + "1,1,0\n0,1,1\n1,0,0\n" * 9
    user = visit().upload("answers.csv", answers)
    for words in (user.text(), user.go("Items").text(), user.click("Explain a pair").text()):
        assert "bought" not in words.lower() and "basket" not in words.lower()
