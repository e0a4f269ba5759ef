"""Why two items are as close as they are: what they share, and then where they differ."""

import pandas as pd
import streamlit as st

from icdcore.analysis.pairs.explanation import Explanation, explain
from icdcore.analysis.pairs.meetings import meetings_of
from icdcore.figures import answers, cards, profiles
from icdcore.figures.base import FIRST, GREY, SECOND, colour_of, shortened
from icdcore.figures.tables import Column
from icdcore.measures import MEASURES
from pages.state import links
from pages.state.items import Item
from pages.state.workspace import TITLES, Workspace
from pages.widgets import downloads, neighbours, tables, text
from pages.widgets.charts import chart

_SHARED, _DIFFERING = 8, 12


def show(workspace: Workspace, item: str) -> None:
    table = workspace.table
    near = [*neighbours.portrait_of(workspace, item).alike["neighbour"], *table.by_frequency[:2]]
    against = Item("other", table, next(name for name in near if name != item))
    if against.value == item:
        against.set(None)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        other = against.select("Against", width=workspace.menu_width)
        st.button("Open this item", on_click=links.open_item, args=[other], icon=":material/arrow_forward:")
    _shared(workspace, workspace.compute("pair", explain, table, workspace.model(), item, other))

    text.heading("How the distance comes about")
    model = workspace.model(workspace.measure("why").buttons("Under", label_visibility="collapsed"))
    _distance(workspace, workspace.compute("found", explain, table, model, item, other))
    neighbours.warnings(workspace, [model])


def _shared(workspace: Workspace, found: Explanation) -> None:
    table, row, meeting = workspace.table, workspace.words.row, found.meeting
    names = found.first, found.second
    verdict = meetings_of(table).sentence(table.position(found.first), table.position(found.second), row)
    text.html(answers.sentence(f"{found.likeness} {verdict}", [*names, *found.common["context"][:3]]))
    facts = {
        f"match under {TITLES[found.model.measure]}": found.confidence.capitalize(),
        f"{row}s together": f"{meeting['shared rows']:,}",
        "expected by chance": answers.expected(meeting["expected"]),
    }
    if "shared customers" in meeting:
        facts["customers in common"] = f"{meeting['shared customers']:,}"
    text.facts(facts)
    text.html(answers.overlap(found, row))
    if not len(found.common):
        return
    common, (first, second) = found.common.head(_SHARED), shortened(names, 50)
    full = float(common[["first", "second", "overall"]].to_numpy().max())
    sides = {"first": (f"with {first}", FIRST), "second": (f"with {second}", SECOND)}
    columns = {
        name: Column(f"In {row}s {words}", _percent, bar=full, colour=colour)
        for name, (words, colour) in sides.items()
    }
    columns |= {
        "context": Column("Both go with"),
        "overall": Column(f"In all {row}s", _percent, bar=full, colour=GREY),
    }
    tables.show("common", common, "What both go with", lambda line: links.open_item(line["context"]), columns)


def _percent(share: float) -> str:
    return f"{share:.{0 if share >= 0.1 else 1 if share >= 0.001 else 2}%}"


def _distance(workspace: Workspace, found: Explanation) -> None:
    parts, entry = found.by_context, MEASURES[found.model.measure]
    text.say(f"{entry.title} puts them {cards.number(found.distance)} apart. {entry.meaning}")
    if parts is None or found.contributions is None:
        both, first, second, neither = (f"{count:,}" for count in found.counts)
        text.legend({f"A: {found.first}": FIRST, f"B: {found.second}": SECOND})
        header = [f"{workspace.words.row.capitalize()}s", "with B", "without B"]
        text.html(cards.table(header, [("with A", both, first), ("without A", second, neither)]))
        st.latex(f"{entry.formula} = {found.distance:.4f}")
        return
    names = found.first, found.second
    chart(
        "profiles",
        "The two context profiles, and what each context item contributes",
        profiles.back_to_back(parts, names, found.unit, colour_of(entry.name), _DIFFERING),
    )
    text.caption(_account(found, parts))
    with st.container(horizontal=True, gap="xsmall"):
        titles = {"first": f"profile of {found.first}", "second": f"profile of {found.second}"}
        named = found.contributions.rename(columns=titles)
        downloads.table_buttons("Contributions", "contributions", lambda: named, named.shape)


def _account(found: Explanation, parts: pd.DataFrame) -> str:
    whole = found.whole
    name = f"the square of the distance, {whole:.3f}" if found.squared else f"the distance, {whole:.3f}"
    total, shown = parts["contribution"].sum(), parts["contribution"].head(_DIFFERING).sum()
    words = "These are the items on which the two differ most. All the contributions add up to "
    if whole - total > 5e-4:
        words += f"{total:.3f}, and the rest of their contexts adds {whole - total:.3f}, which makes {name}."
    else:
        words += f"{name}."
    if len(parts) > _DIFFERING and total:
        words += f" The {_DIFFERING} shown make {shown / whole:.0%} of that."
    return words
