"""Why two items are as close as they are."""

import pandas as pd
import streamlit as st

from icdcore.analysis.pairs.association import INSTEAD, NEITHER, TOGETHER
from icdcore.analysis.pairs.explanation import Explanation, explain
from icdcore.figures import cards, profiles
from icdcore.figures.base import FIRST, SECOND, colour_of
from icdcore.measures import MEASURES
from pages.state.items import Item
from pages.state.workspace import TITLES, Workspace
from pages.widgets import downloads, neighbours, text
from pages.widgets.charts import chart

_SHOWN = 14
_MEETING = {
    INSTEAD: "less often than chance",
    TOGETHER: "more often than chance",
    NEITHER: "about as often as chance",
}


def show(workspace: Workspace, item: str) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = workspace.measure("why")
        leading = workspace.result(chosen.default)
        nearest = leading.nearest_names(item)
        other = Item("other", workspace.table, nearest[0]).select("Against", width=workspace.menu_width)
        result = workspace.result(chosen.buttons("Under"))
    found = workspace.compute("found", explain, workspace.table, result, item, other)

    left, right = st.columns([2, 3], gap="medium")
    with left:
        _counts(found)
    with right:
        _verdict(workspace, found)
    neighbours.warnings(workspace, [result])

    parts, entry = found.by_context, MEASURES[result.measure]
    if parts is None or found.contributions is None:
        text.heading(f"{entry.title} looks at no context", entry.meaning)
        st.latex(f"{entry.formula} = {found.distance:.4f}")
        return
    text.heading("Where their contexts differ", _account(found, parts))
    chart(
        "profiles",
        "The two context profiles, and what each context item contributes",
        profiles.back_to_back(parts, (item, other), found.unit, colour_of(result.measure), _SHOWN),
    )
    with st.container(horizontal=True, gap="xsmall"):
        named = found.contributions.rename(
            columns={"first": f"profile of {item}", "second": f"profile of {other}"}
        )
        downloads.table_buttons("Contributions", "contributions", lambda: named)


def _account(found: Explanation, parts: pd.DataFrame) -> str:
    whole = found.whole
    name = f"the square of the distance, {whole:.3f}" if found.squared else f"the distance, {whole:.3f}"
    total, shown = parts["contribution"].sum(), parts["contribution"].head(_SHOWN).sum()
    words = f"The contributions of all {len(parts):,} context items add up to "
    if whole - total > 5e-4:
        words += (
            f"{total:.3f}. The measure adds {whole - total:.3f} for the two items themselves, more if they "
            f"are rare or near to many others, which makes {name}."
        )
    else:
        words += f"{name}."
    if len(parts) > _SHOWN and total:
        words += f" The {_SHOWN} shown make {shown / total:.0%} of the contributions."
    return words


def _counts(found: Explanation) -> None:
    both, first, second, neither = (f"{count:,}" for count in found.counts)
    text.legend({f"A: {found.first}": FIRST, f"B: {found.second}": SECOND})
    st.html(
        cards.table(
            ["Rows", "with B", "without B"], [("with A", both, first), ("without A", second, neither)]
        )
    )


def _verdict(workspace: Workspace, found: Explanation) -> None:
    lift, names = found.lift, (found.first, found.second)
    meeting = _MEETING.get(str(lift.verdict))
    words = (
        f"They meet {meeting}"
        if meeting
        else "The data cannot tell whether they meet more or less than chance"
    )
    partners = workspace.comparison().partners(found.first, INSTEAD)["item"]
    ending = (
        " With so similar a context, they are likely substitutes." if (partners == found.second).any() else ""
    )
    text.say(f"{words}: lift {lift.value:.2f} (95% interval {lift.low:.2f} to {lift.high:.2f}).{ending}")
    text.facts(
        {TITLES[result.measure]: cards.number(result.between(*names)) for result in workspace.results()}
    )
