"""One HTML file that holds the main results, and opens without a network."""

from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from icdcore.analysis.clustering.clusters import Clusters
from icdcore.figures import assets, cards
from icdcore.figures.base import title_of
from icdcore.measures import MEASURES
from icdcore.measures.matrix import Distances
from icdcore.project import Project
from icdcore.report import overview
from icdcore.report.sections import Section
from icdcore.table import Table

_LISTED_ITEMS = 300


def report(
    table: Table,
    results: Sequence[Distances],
    *,
    title: str = "Items",
    focus: str | None = None,
    clusters: Clusters | None = None,
    credit: str = "",
    screens: Sequence[Section] = (),
    view: str = "",
    rows: str = "",
) -> str:
    """The page's text. Its neighbours open on `focus`, by default the most frequent item.

    Without `clusters`, it shows the suggested cut of the leading measure's tree. The dashboard's `screens`
    come first, and each takes the place of the overview's section on the same topic.
    """
    by_measure = {result.measure: result for result in results}
    leading = by_measure[Project(table, measures=[m for m in by_measure if m in MEASURES]).leading]
    parts = {
        "compare/": overview.measures(table, results),
        "clusters/tree": overview.clusters(leading, clusters),
    }
    if len(table.label_names) > 1 and MEASURES[leading.measure].family == "context":
        parts["rows/labels"] = overview.labels(table, leading)
    shown = {screen.topic for screen in screens}
    sections = [
        *screens,
        *(Section(topic, view, list(part)) for topic, part in parts.items() if topic not in shown),
    ]

    frequent = sorted(leading.items, key=lambda name: -table.counts[table.position(name)])[:_LISTED_ITEMS]
    listed = list(dict.fromkeys([table.items[table.position(focus)], *frequent] if focus else frequent))
    columns = zip(*(overview.nearest(result, listed) for result in results), strict=True)
    neighbours = dict(zip(listed, (Markup(cards.grid(column)) for column in columns), strict=True))
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined
    )
    return templates.get_template("page.html").render(
        title=title,
        credit=credit,
        rows=rows,
        facts=Markup(cards.facts({"rows": f"{table.row_count:,}", "items": f"{len(table.items):,}"})),
        notes=Markup(cards.notes(table.notes)),
        warnings=Markup(cards.notes(line for result in results for line in _remarks(result))),
        neighbours=neighbours,
        screens=sections[: len(screens)],
        overview=sections[len(screens) :],
        charts=Markup(",".join(chart for section in sections for chart in section.charts)),
        style=Markup(assets.STYLE.read_text("utf-8")),
        scripts=[Markup(path.read_text("utf-8")) for path in (assets.PLOTLY_JS, assets.DRAW_JS)],
    )


def project_report(project: Project, focus: str | None = None, screens: Sequence[Section] = ()) -> str:
    """The report on a project's view, under its measures."""
    about = {"title": project.source.title, "credit": project.source.credit}
    about |= {"view": project.view_words, "rows": project.filters.row_words}
    focus = focus or project.focus
    return report(project.table, project.results(), focus=focus, clusters=None, screens=screens, **about)


def _remarks(result: Distances) -> list[str]:
    settings = ", ".join(f"{name} {value}" for name, value in result.parameters.items())
    lines = [*result.notes, *([f"with {settings}."] if settings else [])]
    return [f"{title_of(result.measure)}: {line}" for line in lines]
