"""Whether each measure is a metric on this data."""

from functools import partial

from icdcore.analysis.clustering.axioms import check_axioms
from icdcore.figures import cards
from pages.state.workspace import TITLES, Workspace
from pages.widgets import text


def show(workspace: Workspace) -> None:
    text.caption("Every pair and every triple of items is checked. Trees and maps are safest on a metric.")
    results = workspace.results()
    checks = [workspace.derive("axioms", [result], partial(check_axioms, result)) for result in results]
    rows = [
        [same[0].name, *("✓ holds" if a.holds else "✗ fails" for a in same)]
        for same in zip(*checks, strict=True)
    ]
    text.html(cards.table(["Axiom", *map(cards.heading_of, results)], rows))
    text.notes(
        f"{TITLES[result.measure]}, {axiom.name.lower()}: {axiom.detail}."
        for result, axioms in zip(results, checks, strict=True)
        for axiom in axioms
        if not axiom.holds
    )
