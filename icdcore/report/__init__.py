"""One HTML file that holds the main results, and opens without a network."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from icdcore.analysis.clustering.clusters import Clusters, cut
from icdcore.analysis.clustering.trees import tree
from icdcore.analysis.pairs.association import INSTEAD
from icdcore.analysis.pairs.comparison import Comparison
from icdcore.analysis.rows.labels import compare_labels
from icdcore.figures import assets, cards, comparisons, dendrograms, heatmaps, iterations
from icdcore.figures.base import Figure, colour_of, group_colours, title_of, to_json
from icdcore.measures.matrix import Distances
from icdcore.project import Project
from icdcore.report.sections import Section
from icdcore.table import Table

_PAIRS = 10
_LISTED_ITEMS = 300
_HEADINGS = {
    "substitutes": "Likely substitutes",
    "together": "Bought together",
    "similar": "Most similar",
    "disagree": "Measures disagree most",
}


def report(
    table: Table,
    results: Sequence[Distances],
    *,
    title: str = "Items",
    focus: str | None = None,
    clusters: Clusters | None = None,
    credit: str = "",
) -> str:
    """The page's text. It opens on the neighbours of `focus`, by default the most frequent item.

    Without `clusters`, it shows the suggested cut of the leading measure's tree.
    """
    comparison = Comparison(table, results)
    results = list(comparison.results.values())
    leading = comparison.leading
    frequent = table.by_frequency[:_LISTED_ITEMS]
    focus = table.items[table.position(focus or frequent[0])]
    figures: list[Figure] = []

    def chart(figure: Figure, name: str) -> Markup:
        figures.append(figure)
        return Markup('<div class="icd-chart" data-name="{}"></div>').format(name)

    def neighbours(name: str) -> Markup:
        marks = dict.fromkeys(comparison.partners(name, INSTEAD)["item"], "instead")
        return Markup(
            cards.grid(cards.neighbours(result, name, 8, marks, rare=comparison.rare) for result in results)
        )

    groups = table.groups.main(table.items) if table.groups else None
    trees = {result.measure: tree(result) for result in results}
    maps = [
        (
            Markup(cards.label(title_of(r.measure), colour_of(r.measure))),
            chart(
                heatmaps.heatmap(
                    r.values, r.items, tree=trees[r.measure], groups=groups, colour=colour_of(r.measure)
                ),
                r.measure,
            ),
        )
        for r in results
    ]
    clusters = clusters or cut(leading, trees[leading.measure])
    leading.require_from(clusters.tree.items)
    labels = None
    if comparison.judge and len(table.label_names) > 1:
        labels = compare_labels(table, comparison.results.get("icd", leading))
    runs = {result.measure: result.run for result in results if result.run}
    values: dict[str, Any] = {
        "title": title,
        "credit": credit,
        "facts": Markup(cards.facts({"rows": f"{table.row_count:,}", "items": f"{len(table.items):,}"})),
        "notes": Markup(cards.notes(table.notes)),
        "warnings": Markup(cards.notes([line for result in results for line in _remarks(result)], "warning")),
        "neighbours": {name: neighbours(name) for name in dict.fromkeys([focus, *frequent])},
        "heatmaps": maps,
        "block": heatmaps.block_size(len(table.items)),
        "legend": Markup(cards.legend(group_colours(groups or ()))),
        "pairs": {
            h: _pair_table(comparison, view) for view, h in _HEADINGS.items() if comparison.offers(view)
        },
        "rare_below": comparison.rare and f"{comparison.rare_below:,}",
        "cut": clusters,
        "cut_measure": title_of(clusters.tree.measure),
        "dendrogram": chart(dendrograms.dendrogram(clusters), "dendrogram"),
        "clusters": Markup(cards.cluster_list(clusters)),
        "labels": labels and (labels.sentence, Markup(cards.typical_items(labels))),
        "agreement": len(results) > 1
        and chart(comparisons.agreement_grid(comparison.agreement()), "agreement"),
        "convergence": runs and chart(iterations.convergence(runs), "convergence"),
        "runs": [f"{title_of(name)}: {run.sentence} {run.collapse.sentence}" for name, run in runs.items()],
        "figures": Markup(f"[{','.join(map(to_json, figures))}]"),
        "style": Markup(assets.STYLE.read_text("utf-8")),
        "scripts": [Markup(path.read_text("utf-8")) for path in (assets.PLOTLY_JS, assets.DRAW_JS)],
    }
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined
    )
    return templates.get_template("page.html").render(values)


def project_report(project: Project, focus: str | None = None, sections: Sequence[Section] = ()) -> str:
    """The report on a project's view, under its measures."""
    source = project.source
    return report(project.table, project.results(), title=source.title, focus=focus, credit=source.credit)


def _remarks(result: Distances) -> list[str]:
    settings = ", ".join(f"{name} {value}" for name, value in result.parameters.items())
    return [
        f"{title_of(result.measure)}: {line}"
        for line in (*result.notes, *([f"with {settings}."] * bool(settings)))
    ]


def _pair_table(comparison: Comparison, view: str) -> Markup:
    frame: pd.DataFrame = comparison.pairs(view, limit=_PAIRS)
    header = [
        "Item A",
        "Item B",
        "Shared rows",
        "Lift",
        "Verdict",
        *(f"{title_of(n)} (rank)" for n in comparison.results),
    ]
    rows = [
        [
            *(
                pair["item A"],
                pair["item B"],
                f"{pair['shared rows']:,}",
                f"{pair['lift']:.2f}",
                pair["verdict"],
            ),
            *(f"{cards.number(pair[name])} ({pair[f'{name} rank']:,.0f})" for name in comparison.results),
        ]
        for _, pair in frame.iterrows()
    ]
    return Markup(cards.table(header, rows) if rows else cards.notes(["None in this data."]))
