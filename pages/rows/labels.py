"""Whether rows with different labels differ, and how well the nearest row predicts a label."""

import streamlit as st

from icdcore.analysis.clustering.trees import tree
from icdcore.analysis.rows.accuracy import label_accuracy
from icdcore.analysis.rows.labels import LabelComparison, compare_labels, labelled_by
from icdcore.figures import answers, rows
from icdcore.figures.base import colour_of
from icdcore.figures.heatmaps import heatmap
from icdcore.table import Table
from pages.rows import choices
from pages.rows.segments import separating
from pages.state.settings import Choice, Flag
from pages.state.workspace import TITLES, Workspace
from pages.widgets import downloads, text
from pages.widgets.charts import chart


def show(workspace: Workspace) -> None:
    table = workspace.table
    choices.row_measures(workspace)
    columns = list(
        dict.fromkeys(["label"] * (len(table.label_names) > 1) + [*choices.kinds_of_row(workspace)])
    )
    if not columns:
        text.say("A label says what kind each row is: its region, its shop or its species.")
        how = "Give a column that role on the Data page." if workspace.data.request else "Mushrooms has some."
        text.notes([f"These rows have no labels to compare. {how}"])
        return
    if (
        columns != ["label"]
        and (column := Choice("labels.by", columns).select("Compare by", width=240)) != "label"
    ):
        table = workspace.compute("labelled", labelled_by, table, column)
    if workspace.context_measures:
        _differences(workspace, table)
    _accuracy(workspace, table)


def _differences(workspace: Workspace, table: Table) -> None:
    measure = choices.context_measure(workspace)
    model = workspace.model(measure.value)
    found = workspace.compute("labels", compare_labels, table, model)
    text.html(answers.sentence(found.sentence))
    choices.warnings(model)
    typical = workspace.compute("typical", found.typical_items)
    pair = [
        Choice(f"labels.{side}", found.labels, name)
        for side, name in zip("AB", found.farthest(), strict=True)
    ]
    # A picture of distances that chance explains would only invite reading a pattern into them.
    if not found.differ and typical.empty and not Flag("labels.anyway", pair[0].is_set).toggle("Look anyway"):
        return
    left, *right = st.columns(1 + (len(found.labels) > 2), gap="medium")
    with left:
        text.label("What each holds more often than the others")
        text.html(rows.typical_items(found))
        with st.container(horizontal=True):
            downloads.table_buttons("Typical items", "typical-items", lambda: typical, typical.shape)
    if right:
        with right[0]:
            _heatmap(found, model.measure, pair)

    text.heading("What separates two labels")
    with st.container(horizontal=True):
        names = pair[0].select("Label", width=240), pair[1].select("Against", width=240)
        measure.buttons("Measure")
    first, second = map(found.labels.index, names)
    separating(workspace, found.segments, first, second, names, model.measure)


def _heatmap(found: LabelComparison, measure: str, pair: list[Choice]) -> None:
    apart = found.distances
    joined = tree(apart)

    def choose(point: dict[str, float]) -> None:
        if point["trace"] == 0:
            for setting, side in zip(pair, "yx", strict=True):
                setting.set(joined.item_at(point[side]))

    text.label("Which are alike: bright is close")
    picture = heatmap(apart.values, apart.items, tree=joined, colour=colour_of(measure))
    chart("labels", "The distances between the labels", picture, on_click=choose)


def _accuracy(workspace: Workspace, table: Table) -> None:
    text.heading(
        "Does the nearest row have the same label?",
        "A good distance puts a row next to one of its own kind. A customer's other rows do not count.",
    )
    if not choices.is_small(workspace) and not Flag("labels.score").toggle("Score the measures"):
        return
    models = choices.side_by_side(workspace)
    scores = {TITLES[m.measure]: workspace.compute("accuracy", label_accuracy, table, m) for m in models}
    title, first = next(iter(scores.items()))
    shares = {name: score.accuracy for name, score in scores.items()} | {
        "always the commonest": first.baseline
    }
    text.facts({name: f"{share:.1%}" for name, share in shares.items()})
    text.caption(f"{title}, on {first.tested:,} of {table.row_count:,} rows. {first.sentence}")
