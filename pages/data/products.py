"""The second files: a products file with its key, name and levels, and a file of groups."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from icdcore.common.errors import pluralise, quote_some
from icdcore.figures import cards
from icdcore.figures.base import group_colours
from icdcore.reading import Seen
from icdcore.table import Table
from pages.state import sources
from pages.state.binding import bound
from pages.state.sources import Attachment
from pages.state.workspace import Workspace
from pages.widgets import text
from pages.widgets.uploads import uploader

_SHOWN = 4


def show(workspace: Workspace) -> None:
    text.heading("Names and groups from a products file")
    if (attached := sources.attachment("products")) is None:
        about = "A line an item: its id, with any of its name, groups, brand and size"
        uploader(about, "catalogue", partial(sources.attach, "products"))
        return
    found, error = workspace.data.products, sources.files().refused.get((sources.choice().value, "products"))
    text.notes(filter(None, [sources.refusal("products")]), "error")
    if found:
        total = len(found.table.items)
        matched = f"{total - len(found.unmatched):,} of the {pluralise(total, 'item')}"
        lacking = f" It lacks {quote_some(found.unmatched, 3)}." * bool(found.unmatched)
        text.say(f"{attached.file.name} has {matched}.{lacking}")
    seen = found or error
    if isinstance(seen, Seen) and seen.columns:
        text.html(f'<div class="icd-roles">{cards.table(seen.columns, seen.first_rows[:_SHOWN])}</div>')
        now = {"key": found.key, "name": found.name, "groups": found.groups} if found else attached.options
        _choices(attached, seen.columns, dict(now))
    if found:
        text.label("The most frequent items, as joined")
        _first_items(found.table)
    st.button("Remove the products file", on_click=sources.attach, args=("products", None))


def _choices(attached: Attachment, columns: Sequence[str], now: dict[str, Any]) -> None:
    def ties(option: str, value: object) -> dict[str, Any]:
        def changed(chosen: Any) -> None:
            sources.attach("products", attached.file, {**attached.options, option: chosen})

        return bound(f"products-{option}", value, changed, attached.key)

    key, name, groups = st.columns([1, 2, 2])
    index = columns.index(now["key"]) if now.get("key") in columns else None
    key.selectbox("Key: the items' ids", columns, index, placeholder="Guess", **ties("key", now.get("key")))
    for place, option, title in (name, "name", "Name, from"), (groups, "groups", "Groups, broadest first"):
        given = now.get(option) or ()
        chosen = [column for column in ([given] if isinstance(given, str) else given) if column in columns]
        place.multiselect(title, columns, chosen, placeholder="None", wrap=True, **ties(option, chosen))


def _first_items(table: Table) -> None:
    labels = table.item_data[list(table.levels)].astype(object).fillna("")
    rows = [
        [
            table.ids[item],
            table.items[item],
            *(", ".join(v) if isinstance(v, tuple) else v for v in labels.iloc[item]),
        ]
        for item in table.positions(table.by_frequency[:_SHOWN])
    ]
    text.html(cards.table(["Id", "Name", *table.levels], rows))


def groups(workspace: Workspace) -> None:
    text.heading("Item groups")
    table = workspace.table
    grouped = table.item_data[list(table.levels)].map(bool, na_action="ignore")
    if known := int(grouped.eq(True).any(axis=1).sum()):
        measured = pluralise(len(table.items), "measured item")
        text.caption(f"{known:,} of the {measured} have a group, by {quote_some(table.levels)}.")
        text.legend(group_colours(workspace.groups or []))
    elif workspace.source.groups:
        text.notes([f"{workspace.source.groups} names none of these items. Check the spelling."], "warning")
    else:
        text.caption("Groups colour the charts, and let the measures be scored against what you know.")
    text.notes(filter(None, [sources.refusal("groups")]), "error")
    uploader("A file with an item and its group on each line", "groups", partial(sources.attach, "groups"))
    if sources.attachment("groups"):
        st.button("Remove these groups", on_click=sources.attach, args=("groups", None))
