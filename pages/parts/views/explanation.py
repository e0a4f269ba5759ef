"""Why two items are as close as they are."""

import streamlit as st

from icdcore.analysis.association import INSTEAD, TOGETHER
from icdcore.analysis.explanation import Explanation, explain
from icdcore.figures import cards, profiles
from icdcore.figures.base import colour_of
from icdcore.measures import MEASURES
from icdcore.script import Name, call
from pages.parts import takeaway, text
from pages.parts.charts import chart
from pages.parts.settings import Choice
from pages.parts.views import neighbours
from pages.parts.workspace import TITLES, Workspace

_SHOWN = 14
_MEETING = {INSTEAD: "less often than chance", TOGETHER: "more often than chance"}


def show(workspace: Workspace, item: str) -> list[str]:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = workspace.measure("why")
        leading = workspace.result(chosen.default)
        nearest = [leading.items[i] for i in leading.nearest(leading.position(item))]
        other = Choice("other", nearest).select("Against", width=300)
        result = workspace.result(chosen.buttons("Under"))
    found = workspace.derive(
        ("explain", item, other), [result], lambda _: explain(workspace.table, result, item, other)
    )

    left, right = st.columns([2, 3], gap="medium")
    with left:
        _counts(found)
    with right:
        _verdict(workspace, found)
    neighbours.warnings(workspace, [result])

    parts, entry = found.contributions, MEASURES[result.measure]
    view = [
        f"found = {call('icdcore.explain', takeaway.TABLE, Name(f'results[{entry.name!r}]'), item, other)}"
    ]
    view.append("print(found.counts, found.lift, found.distance)")
    if parts is None:
        text.heading(f"{entry.title} looks at no context", entry.meaning)
        st.latex(f"{entry.formula} = {found.distance:.4f}")
        return view
    total, shown = parts["contribution"].sum(), parts["contribution"].head(_SHOWN).sum()
    whole = (
        f"the square of the distance, {found.distance:.3f}² = {total:.3f}"
        if found.squared
        else f"the distance, {total:.3f}"
    )
    part = (
        f" The {_SHOWN} largest are shown, and make {shown / total:.0%} of it."
        if len(parts) > _SHOWN and total
        else ""
    )
    text.heading(
        "Where their contexts differ",
        f"The contributions of all {len(parts):,} lines add up to {whole}.{part}",
    )
    chart(
        "profiles",
        "The two context profiles, and what each context item contributes",
        profiles.back_to_back(parts, (item, other), found.unit, colour_of(result.measure), _SHOWN),
    )
    with st.container(horizontal=True, gap="xsmall"):
        named = parts.rename(columns={"first": f"profile of {item}", "second": f"profile of {other}"})
        takeaway.table_buttons("Contributions", "contributions", lambda: named)
    return [*view, *takeaway.printed([f"found.contributions.head({_SHOWN})"])]


def _counts(found: Explanation) -> None:
    both, first, second, neither = (f"{count:,}" for count in found.counts)
    rows = [(f"with {found.first}", both, first), (f"without {found.first}", second, neither)]
    st.html(cards.table(["Rows", f"with {found.second}", f"without {found.second}"], rows))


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
