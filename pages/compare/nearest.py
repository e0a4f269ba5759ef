"""One item's nearest in the whole table, a card a measure."""

import streamlit as st

from icdcore.analysis.pairs.disagreement import DEEPEST, first_choices, ranks_from
from icdcore.figures import answers, cards
from icdcore.measures import MEASURES
from icdcore.measures.nearest import Neighbours
from pages.state import links, screen
from pages.state.workspace import Workspace
from pages.widgets import neighbours, text

_FOLLOWED = 2  # Substitutes whose rank is given where a measure misses them.


def show(workspace: Workspace, item: str) -> None:
    found = neighbours.portrait_of(workspace, item)
    text.html(answers.sentence(found.likeness, [item, *found.substitutes, *found.matches]))
    measures = workspace.measures
    across = len(measures) if len(measures) < 5 else 3
    columns = (place for _ in measures[::across] for place in st.columns(across, gap="xsmall"))
    places = dict(zip(measures, columns, strict=False))
    lists: dict[str, Neighbours] = {}
    drawn = {}
    # Each card is on the screen before the next measure is fitted, so the slow ones come last.
    for measure in sorted(measures, key=lambda name: (name != workspace.leading, MEASURES[name].iterated)):
        lists[measure] = workspace.compute(
            f"near_{measure.replace('-', '_')}", workspace.model(measure).neighbours, [item], neighbours.SHOWN
        )
        drawn[measure] = _card(workspace, lists[measure], item, found.substitutes)
        with places[measure], screen.reported(False):
            text.clickable_cards(
                f"nearest-{measure}", drawn[measure], lambda other, under: links.open_pair(item, other, under)
            )
    screen.screen().add("markup", cards.grid(drawn[measure] for measure in measures))
    verdict = first_choices([lists[measure] for measure in measures]) if len(measures) > 1 else ""
    with st.container(gap=None):
        text.caption(f"{verdict} A longer bar is a stronger match, and a weak one could be chance.".strip())
        text.hint("Point at an item for its distance, and click it to see why it is close.")


def _card(workspace: Workspace, near: Neighbours, item: str, substitutes: list[str]) -> str:
    model = workspace.model(near.measure)
    listed = {workspace.table.items[position] for position in near.pairs[1]}
    missed = {}
    if absent := [name for name in substitutes[:_FOLLOWED] if name not in listed]:
        ranks = workspace.compute(f"ranks_{near.measure.replace('-', '_')}", ranks_from, model, item)
        missed = {name: f"rank {ranks[name]:,}" if name in ranks else f"past {DEEPEST:,}" for name in absent}
    marks = dict.fromkeys(substitutes[:_FOLLOWED], "substitute")
    return answers.measure_card(near, marks, missed, not model.run or model.run.converged)
