"""The Clusters page."""

import io

import pandas as pd

import icdcore
from icdcore.analysis.clustering.stability import stability_sentence
from tests.noise.shuffles import independent
from tests.pages.views import as_csv


def titles(user):
    return user.page.locator(".icd-outline summary strong").all_text_contents()


def count_shown(user):
    return int(user.widget("count").locator("input").input_value())


def test_the_answer_comes_first_and_a_cluster_opens_to_its_items(visit, shop_results):
    result = shop_results["balanced-icd"]
    clusters = icdcore.cut(result, icdcore.tree(result))
    user = visit("clusters")
    assert user.page.locator(".icd-answer").first.inner_text() == clusters.sentence
    assert len(titles(user)) == count_shown(user) == len(clusters.members)
    assert not any(word in user.text() for word in ("Newick", "Linkage", "cophenetic", "axiom"))
    user.click("Household").page.locator(".icd-outline [data-item=Sponges]").click()
    user.page.wait_for_url("**/items?*item=Sponges*")


def test_cuts_downloads_stability_and_checks(visit, shop, shop_results):
    result = shop_results["balanced-icd"]
    tree = icdcore.tree(result, "ward")
    clusters = icdcore.cut(result, tree, 5, smallest=2)
    user = visit("clusters").click("Details").choose("linkage", "Ward").type("count", 5)
    assert user.facts()["silhouette"] == f"{clusters.silhouette:.2f}"
    assert sorted(titles(user)) == sorted(name.split(" › ")[-1] for name in clusters.names)
    saved = pd.read_excel(io.BytesIO(user.download("clusters.xlsx")), engine="openpyxl")
    assert saved.equals(clusters.to_frame())
    assert user.download("tree.nwk").decode() == tree.to_newick()
    witness = icdcore.check_axioms(shop_results["probe"])[3]
    assert ("✗" in user.text()) == (not witness.holds) and witness.detail in user.text()

    scores = icdcore.stability(shop, result, clusters)
    assert stability_sentence(clusters, scores) in user.click("Test stability").text()
    marks = user.page.locator(".icd-outline mark").all_text_contents()
    assert sorted(mark.split()[-1] for mark in marks) == sorted(f"{score:.2f}" for score in scores)
    assert icdcore.mantel(shop_results["jaccard"], result).sentence in user.click("Two trees").text()


def test_the_count_and_the_height_show_one_cut(visit, shop_results):
    tree = icdcore.tree(shop_results["balanced-icd"])
    height = round((tree.height_for(9) + tree.height_for(8)) / 2, 4)
    user = visit(f"clusters?cut=height&height={height}&count=3")
    assert count_shown(user) == 9
    user.type("count", 4)
    assert len(titles(user)) == 4 and "height" not in user.page.url
    assert user.widget("height").locator("input").input_value() == f"{tree.height_for(4):.4f}"
    assert count_shown(user.type("height", height)) == 9


def test_lone_items_do_not_use_up_a_typed_count_and_an_older_link_keeps_its_cut(visit):
    def sizes(user):
        return pd.read_csv(io.BytesIO(user.download("clusters.csv"))).groupby("cluster").size()

    user = visit("clusters?data=superstore&measures=jaccard").type("count", 12)
    assert sizes(user).drop(0).min() >= 3 and len(sizes(user)) == 1 + 12
    assert sizes(visit(user.page.url.rpartition("/")[2])).equals(sizes(user))
    assert list(sizes(visit("clusters?data=superstore&measures=jaccard&count=12")).index) == [*range(1, 13)]


def test_a_category_reads_as_its_decision_tree(visit):
    user = visit("clusters?data=superstore&group=category&group=Yogurt")
    assert "by brand" in user.page.locator(".icd-answer").first.inner_text()
    named = user.page.locator(".icd-outline > li strong").all_text_contents()
    assert {"Meadow", "Buttercup", "Highfield", "Value"} <= set(named)


def test_noise_has_no_clusters(visit):
    user = visit("clusters").upload("noise.csv", as_csv(independent(items=40))).go("Clusters")
    assert "No clusters" in user.text() and not titles(user)
    assert "nothing to agree on" in user.click("Two trees").text()
    assert "No clusters" in user.go("Map").text()


def test_a_link_to_the_former_axioms_tab_shows_them(visit):
    assert "Triangle inequality" in visit("clusters?clusters.tab=axioms").text()
