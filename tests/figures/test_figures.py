import json
from base64 import b64decode
from html import unescape
from html.parser import HTMLParser
from io import BytesIO

import numpy as np
import plotly.graph_objects as go
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import icdcore
from icdcore import Table, distances, tree
from icdcore.analysis.evaluation.tuning import kernel_view
from icdcore.figures import answers, cards, comparisons, dendrograms, iterations, maps, profiles
from icdcore.figures.base import labels, shortened, to_json
from icdcore.figures.colour_scale import Scale
from icdcore.figures.heatmaps import heatmap
from icdcore.figures.rank_lines import rank_lines
from icdcore.figures.tables import sheet
from tests.tables import AWKWARD, awkward_table, baskets


def clustered(table, **look):
    result = distances(table, "jaccard")
    return result, heatmap(result.values, result.items, tree=tree(result), **look)


def names_of(figure):
    return [unescape(name) for name in figure["layout"]["yaxis"]["labelalias"].values()]


def pixels(trace):
    return np.array(Image.open(BytesIO(b64decode(trace["source"].partition(",")[2]))))


@pytest.mark.parametrize(
    "text", ["2,10 / 10,1E3 / 2,1E3", "a,b,c / a,b,c / d", "bag,tea,jam / bag,jam / bag,bun"]
)
def test_every_cell_stands_under_its_own_names_and_leaf(text):
    result, figure = clustered(baskets(text))
    names = names_of(figure)
    assert sorted(names) == sorted(result.items) and figure["layout"]["xaxis"]["type"] == "linear"
    np.testing.assert_allclose(
        figure["data"][0]["customdata"], result.to_frame().loc[names, names], atol=1e-7
    )
    assert pixels(figure["data"][0]).shape == result.shape
    assert set(range(len(names))) <= set(figure["data"][2]["x"].tolist())


def test_long_names_stay_distinct_when_shortened():
    short = labels([f"{'x' * 40}{middle}{'y' * 40}" for middle in "ab"])
    assert len(set(short)) == 2 and max(map(len, short)) < 45


@given(st.lists(st.text("ab ", min_size=1, max_size=60), unique=True, max_size=6), st.integers(12, 40))
def test_no_two_names_are_cut_to_the_same_text(ends, longest):
    names = [f"Which of these do you serve? {end} (Please select all that apply.)" for end in ends]
    assert len(set(shortened(names, longest))) == len(names)


def test_a_shortened_name_keeps_the_word_that_tells_it_apart():
    names = [f"Which of these is typically served: {dish}? Please select all." for dish in ("corn", "yams")]
    first, second = shortened(names, 30)
    assert "corn" in first and "yams" in second


def test_names_reach_the_answers_as_text():
    table = awkward_table()
    models = [icdcore.fit(table, measure) for measure in ("jaccard", "balanced-icd")]
    found = icdcore.portrait(models[1], AWKWARD[0], len(AWKWARD))
    everything = len(AWKWARD) - 1
    for markup in (
        answers.portrait_cards(found, "balanced-icd", "row", "Together"),
        answers.measure_card(models[0].neighbours(AWKWARD[:1], everything), {}, {}),
        answers.sentence(" and ".join(AWKWARD), AWKWARD),
        rank_lines(icdcore.rank_moves(models, AWKWARD[0], everything), everything, 1000),
        sheet(found.alike[["neighbour", "distance"]], {}, AWKWARD[0], clickable=True, order=("", False)),
    ):
        texts, parser = [], HTMLParser()
        parser.handle_data = texts.append
        parser.feed(markup)
        assert {*found.alike["neighbour"]} <= set(texts) and len(found.alike) > 5


def test_names_reach_plotly_as_text():
    _, figure = clustered(awkward_table())
    assert sorted(names_of(figure)) == sorted(AWKWARD)
    assert not set("".join(figure["layout"]["yaxis"]["labelalias"].values())) & set("<$%")
    assert "<" not in to_json(figure)


def test_a_large_matrix_is_averaged_and_a_window_shows_real_values():
    result = distances(Table.from_baskets([i, i + 1] for i in range(1200)), "jaccard")
    whole = heatmap(result.values, result.items)
    assert whole["data"][0]["customdata"].shape == (401, 401) and len(to_json(whole)) < 1_500_000
    assert whole["data"][0]["customdata"][0, 1] == pytest.approx(result.values[:3, 3:6].mean())
    zoomed = heatmap(result.values, result.items, window=(99.5, 119.5, 109.7, 130.2))["data"][0]
    assert (zoomed["x0"], zoomed["y0"], zoomed["dx"]) == (100, 110, 1)
    np.testing.assert_allclose(zoomed["customdata"], result.values[110:131, 100:120], atol=1e-7)


@pytest.mark.parametrize("measure", ["jaccard", "probe", "icd"])
def test_colour_rises_with_distance_and_uses_the_whole_scale(shop_results, measure):
    values = shop_results[measure].values
    levels = Scale.by_rank(values).levels(values).ravel()[np.argsort(values.ravel())]
    assert (np.diff(levels.astype(int)) >= 0).all() and len(set(levels)) > 200 and levels[0] == 0


def test_plotly_accepts_every_figure(shop, shop_results):
    result, other = shop_results["icd"], shop_results["jaccard"]
    found, compared = tree(result), icdcore.Comparison(shop, [result, other])
    parts = icdcore.explain(shop, result, "Coke", "Pepsi").contributions
    figures = [
        clustered(shop, groups=shop.groups.main(shop.items))[1],
        dendrograms.dendrogram(icdcore.cut(result, found)),
        dendrograms.tanglegram(icdcore.untangle(found, tree(other)), ("icd", "jaccard")),
        comparisons.agreement_grid(compared.agreement()),
        comparisons.pair_scatter(compared.sample(), "icd", "jaccard"),
        *comparisons.scores(icdcore.scoreboard(shop, {"probe": {}})).values(),
        iterations.convergence({"icd": result.run}),
        iterations.kernel_curve(kernel_view(result), "red"),
        *iterations.sweep_charts(icdcore.sweep(shop, "icd", [1, 9]), "icd").values(),
        maps.item_scatter(icdcore.item_map(result), shop.items, {"Coke": "red"}, shop.counts),
        profiles.back_to_back(parts, ("Coke", "Pepsi"), "unit", "red"),
        profiles.size_bars(shop.sizes),
        profiles.frequency_curve(shop.counts),
    ]
    for figure in figures:
        assert len(go.Figure(figure).data) == len(json.loads(to_json(figure))["data"]) > 0


def test_every_row_is_in_one_bar_of_the_size_chart():
    assert profiles.size_bars(np.array([1] * 900 + [2] * 99 + [1110]))["data"][0]["y"].sum() == 1000


def test_an_unconverged_run_says_so_on_its_card_and_its_curve(shop):
    result = distances(shop, "icd", iterations=1)
    assert "not converged" in cards.neighbours(result, "Coke")
    assert "not converged" in iterations.convergence({"icd": result.run})["data"][0]["name"]
