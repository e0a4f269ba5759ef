"""The Items, Clusters and Rows pages."""

import io

import pandas as pd

import icdcore
from tests.browser.steps import click_table_row, nearest


def test_items_explains_a_pair_and_follows_the_probes(visit, shop, shop_results):
    user = visit("items")
    assert [name for name, _ in user.card("instead")] == ["Pepsi", "RC Cola"]
    user.page.locator("[data-card=instead] button").first.click()
    user.settle().click("Probe")
    both = sum({"Coke", "Pepsi"} <= set(shop.basket(row)) for row in range(shop.row_count))
    assert user.page.locator(".icd-table td").nth(1).inner_text() == str(both)
    assert f"add up to the distance, {shop_results['probe'].between('Coke', 'Pepsi'):.3f}" in user.text()

    user.click("Choose the probes").choose("probe.groups", "Produce")
    probes = shop.groups.members(shop.items)["Produce"]
    expected = nearest(icdcore.distances(shop, "probe", probes=probes), "Coke", 10)
    assert user.card(f"By {len(probes)} chosen probes") == expected
    click_table_row(user.click("Disputed items"), 0)
    assert user.chart("ranks").is_visible() and "item=" in user.page.url


def test_clusters_cuts_downloads_maps_and_checks(visit, shop_results):
    result = shop_results["balanced-icd"]
    tree = icdcore.tree(result, "ward")
    clusters = icdcore.cut(result, tree, 5)
    user = visit("clusters").choose("linkage", "Ward").type("count", 5)
    assert user.facts()["silhouette"] == f"{clusters.silhouette:.2f}"
    assert user.page.locator(".icd-clusters b").all_text_contents() == [
        names[0] for names in clusters.members
    ]
    assert pd.read_excel(io.BytesIO(user.download("clusters.xlsx")), engine="openpyxl").equals(
        clusters.to_frame()
    )
    assert user.download("tree.nwk").decode() == tree.to_newick()
    assert user.click("Test stability").text().count("· stability") == 5

    assert f"Probe: stress {icdcore.item_map(shop_results['probe']).stress:.2f}" in user.click("Maps").text()
    expected = icdcore.mantel(shop_results["jaccard"], result).correlation
    assert user.click("Two trees").facts()["Mantel correlation (Spearman)"] == f"{expected:.2f}"
    witness = icdcore.check_axioms(shop_results["probe"])[3]
    assert ("✗" in user.click("Metric axioms").text()) == (
        not witness.holds
    ) and witness.detail in user.text()


def test_rows_and_segments(visit, shop_results):
    result = shop_results["icd"]
    user = visit("rows?basket=Coke&basket.B=Pepsi&basket.C=Mustard&measures=jaccard&measures=icd")
    lines = user.page.locator(".icd-table").last.locator("tbody tr").all_inner_texts()
    apart = [icdcore.row_distance(result, ["Coke"], [other]) for other in ("Pepsi", "Mustard")]
    assert [line.split("\t")[1:] for line in lines] == [["1.000", f"{distance:.3f}"] for distance in apart]
    assert user.page.locator("[data-card=icd] td").all_text_contents()[::3][:2] == ["Coke", "Pepsi"]
    user.click("Segments")
    assert user.page.locator(".icd-table td").nth(3).inner_text() == f"{result.between('Coke', 'Pepsi'):.3f}"


def test_rows_predict_labels(visit):
    text = "wings,fins,legs,class\n" + "1,0,1,bird\n0,1,0,fish\n" * 6 + "1,0,0,fish\n"
    user = visit("rows?rows.tab=labels&measures=jaccard").upload("animals.csv", text)
    assert user.facts() == {"Jaccard": f"{12 / 13:.1%}", "always the commonest": f"{7 / 13:.1%}"}
