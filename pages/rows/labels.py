"""Whether rows with different labels differ, and how well the nearest row predicts a label."""

import streamlit as st

from icdcore.analysis.clustering.trees import tree
from icdcore.analysis.rows.accuracy import label_accuracy
from icdcore.analysis.rows.labels import LabelComparison, compare_labels
from icdcore.common.progress import Progress, subtask
from icdcore.figures import cards, profiles
from icdcore.figures.base import colour_of
from icdcore.figures.heatmaps import heatmap
from icdcore.measures.matrix import Distances
from pages.rows.choices import row_results, smoothing_choice
from pages.server.cache import cached, on_request
from pages.state.settings import Choice
from pages.state.workspace import TITLES, Workspace
from pages.widgets import neighbours, text
from pages.widgets.charts import chart


def show(workspace: Workspace) -> None:
    results = row_results(workspace)
    if len(workspace.table.label_names) < 2:
        text.say("A label says what kind each row is: its region, its shop or its species.")
        how = "Choose “Row labels” on the Data page." if workspace.data.request else "Mushrooms has some."
        text.notes([f"These rows have no labels to compare. {how}"])
        return
    if workspace.context_measures:
        _differences(workspace)
    _accuracy(workspace, results)


def _differences(workspace: Workspace) -> None:
    smoothing = smoothing_choice(workspace)
    result = workspace.result(smoothing.value)
    found = workspace.derive(
        "labels", [result], lambda p: compare_labels(workspace.table, result, progress=p)
    )
    text.say(found.sentence)
    neighbours.warnings(workspace, [result])
    pair = [
        Choice(f"labels.{side}", found.labels, name)
        for side, name in zip("AB", found.farthest(), strict=True)
    ]
    if len(found.labels) > 2:
        left, right = st.columns(2, gap="medium")
        with right:
            _heatmap(found, result, pair)
    else:
        left = st.container()
    with left:
        text.label("What each holds more often than the others")
        text.html(cards.typical_items(found))

    text.heading("What separates two labels")
    with st.container(horizontal=True):
        names = pair[0].select("Label", width=240), pair[1].select("Against", width=240)
        smoothing.buttons("Smoothed by")
    parts = found.segments.separating(*map(found.labels.index, names))
    bars = profiles.back_to_back(
        parts, names, "share of the label's rows that hold it", colour_of(result.measure)
    )
    chart("separating", "The items that separate the two labels", bars)


def _heatmap(found: LabelComparison, result: Distances, pair: list[Choice]) -> None:
    apart = found.distances
    joined = tree(apart)

    def choose(point: dict[str, float]) -> None:
        if point["trace"] == 0:
            for setting, side in zip(pair, "yx", strict=True):
                setting.set(joined.item_at(point[side]))

    text.label("Which are alike: bright is close")
    picture = heatmap(apart.values, apart.items, tree=joined, colour=colour_of(result.measure))
    chart("labels", "The distances between the labels", picture, on_click=choose)


def _accuracy(workspace: Workspace, results: list[Distances]) -> None:
    table = workspace.table
    text.heading(
        "Does the nearest row have the same label?",
        "A good distance puts a row next to one of its own kind. Each row is left out in turn.",
    )

    def score(progress: Progress) -> tuple[dict[str, float], int]:
        shares = {}
        for number, result in enumerate(results):
            part = subtask(progress, number, len(results), TITLES[result.measure])
            found = label_accuracy(table, result, progress=part)
            shares[cards.heading_of(result)] = found.accuracy
        return shares | {"always the commonest": found.baseline}, found.tested

    key = "accuracy", workspace.key(*results)
    scores = cached(key, score) if table.row_count <= 10_000 else on_request("accuracy", "Score", key, score)
    if scores:
        text.facts({title: f"{share:.1%}" for title, share in scores[0].items()})
        text.caption(f"For {scores[1]:,} of {table.row_count:,} rows.")
