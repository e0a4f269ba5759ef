"""The sections that a report has when nobody chose any: heatmaps and pairs, clusters, and labels."""

import json
from collections.abc import Iterator, Sequence
from html import escape

from icdcore.analysis.clustering.clusters import Clusters, cut
from icdcore.analysis.clustering.trees import tree
from icdcore.analysis.pairs.comparison import Comparison
from icdcore.analysis.rows.labels import compare_labels
from icdcore.figures import cards, comparisons, dendrograms, heatmaps, iterations
from icdcore.figures.answers import expected
from icdcore.figures.base import Figure, colour_of, group_colours, title_of, to_json
from icdcore.figures.outlines import outline
from icdcore.figures.rows import typical_items
from icdcore.measures.matrix import Distances
from icdcore.measures.model import model_of
from icdcore.project.view import telling_groups
from icdcore.report.sections import Block
from icdcore.table import Table

_PAIRS, _NEAREST = 10, 8
_HEADINGS = {
    "substitutes": "Likely substitutes",
    "together": "Most often together",
    "similar": "Most similar",
    "disagree": "Measures disagree most",
}


def nearest(result: Distances, items: Sequence[str]) -> Iterator[str]:
    """A card for each item, with its nearest in the whole table."""
    model, title, colour = model_of(result), cards.heading_of(result), colour_of(result.measure)
    near = model.neighbours(items, _NEAREST)
    assert near.confidence is not None
    for positions, distances, grades in zip(near.positions, near.distances, near.confidence, strict=True):
        names = [model.table.items[position] for position in positions[positions >= 0]]
        marks = {name: grade for name, grade in zip(names, grades, strict=False) if grade != "weak"}
        lines = zip(names, map(cards.number, distances), strict=False)
        body = cards.item_list(lines, marks, set(names) - marks.keys())
        yield cards.card(title, "", body, colour, key=result.measure)


def measures(table: Table, results: Sequence[Distances]) -> Iterator[Block]:
    comparison, items = Comparison(table, results), results[0].items
    groups, block = telling_groups(table, table.positions(items)), heatmaps.block_size(len(items))
    yield Block("title", "The measures side by side")
    means = f" Each cell is the mean of {block} × {block} pairs." if block > 1 else ""
    yield _heading("Every pair at a glance", f"Bright is close. Drag to zoom in on the names.{means}")
    for result in results:
        colour = colour_of(result.measure)
        yield Block("label", cards.label(title_of(result.measure), colour))
        picture = heatmaps.heatmap(result.values, items, tree=tree(result), groups=groups, colour=colour)
        yield _chart(f"heatmap-{result.measure}", picture)
    yield Block("markup", cards.legend(group_colours(groups or ())))
    for view, heading in _HEADINGS.items():
        if comparison.offers(view):
            yield _heading(heading, escape(comparison.sentence(view)))
            yield Block("markup", _pair_table(comparison, view))
    if len(results) > 1:
        yield Block("label", cards.label("Do the measures agree? (Spearman)"))
        yield _chart("agreement", comparisons.agreement_grid(comparison.agreement()))
    if runs := {result.measure: result.run for result in results if result.run}:
        yield Block("label", cards.label("Did the iteration settle?"))
        yield _chart("convergence", iterations.convergence(runs))
        yield Block("markup", cards.notes(f"{title_of(name)}: {run.sentence}" for name, run in runs.items()))


def clusters(result: Distances, chosen: Clusters | None) -> Iterator[Block]:
    found = chosen or cut(result, tree(result))
    result.require_from(found.tree.items)
    yield Block("title", "How do the items group?")
    yield Block("choice", f"Measure: {title_of(found.tree.measure)}")
    yield Block("choice", f"Linkage: {found.tree.linkage}")
    yield Block("markup", f'<p class="icd-say">{escape(found.sentence)}</p>')
    yield Block("label", cards.label("The tree"))
    yield _chart("dendrogram", dendrograms.dendrogram(found))
    if named := outline(found):
        yield Block("label", cards.label("The clusters"))
        yield Block("markup", named)


def labels(table: Table, result: Distances) -> Iterator[Block]:
    found = compare_labels(table, result)
    yield Block("title", "Do the rows' labels differ?")
    yield Block("choice", f"Measure: {title_of(result.measure)}")
    yield Block("markup", f'<p class="icd-say">{escape(found.sentence)}</p>{typical_items(found)}')


def _heading(words: str, about: str = "") -> Block:
    return Block("markup", f'<h2 class="icd-heading">{words}</h2><p class="icd-caption">{about}</p>')


def _chart(name: str, figure: Figure) -> Block:
    return Block("chart", f'{{"name":{json.dumps(name)},"figure":{to_json(figure)}}}')


def _pair_table(comparison: Comparison, view: str) -> str:
    names = list(comparison.results)
    header = [
        "Item A",
        "Item B",
        "Shared rows",
        "Expected",
        "Verdict",
        *(f"{title_of(n)} rank" for n in names),
    ]
    rows = [
        [
            pair["item A"],
            pair["item B"],
            f"{pair['shared rows']:,}",
            expected(pair["expected"]),
            pair["verdict"],
        ]
        + [f"{pair[f'{name} rank']:,.0f}" for name in names]
        for _, pair in comparison.pairs(view, limit=_PAIRS).iterrows()
    ]
    return cards.table(header, rows) if rows else ""
