"""Which rows count: a period, and values of any column about the rows."""

from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from icdcore.common.errors import pluralise
from icdcore.project.query import WHERE
from icdcore.table import Table
from pages.server.cache import cached
from pages.state.binding import bound, button
from pages.state.store import store
from pages.state.workspace import Workspace
from pages.widgets import text

_MOST_VALUES = 500


def show(workspace: Workspace) -> None:
    table, filters = workspace.original, workspace.filters
    columns = [str(column) for column in table.row_data if column not in ("id", "time")]
    timed = table.times is not None and table.times.notna().any()
    if not (columns or timed):
        return
    panel = st.expander(f"Filter the {workspace.words.row}s", key="panel-rows", on_change="rerun")
    if panel.open:
        with panel, st.container(gap="xsmall"):
            if timed:
                _period(table, "From", "from", filters.start)
                _period(table, "To", "to", filters.end)
            for column in columns:
                _values(table, column, list(filters.where.get(column, ())))
    # A filter changes every page, so it is always in sight.
    if words := filters.row_words:
        text.caption(f"Of {pluralise(table.row_count, workspace.words.row)}, only {words}.")
        cleared = replace(filters, where={}, start=None, end=None)
        button(
            "Clear the filters", "clear-filters", lambda: workspace.change(filters=cleared), type="tertiary"
        )


def _period(table: Table, label: str, key: str, chosen: str | None) -> None:
    times = table.row_data["time"]
    first, last = cached(("period", table.digest), lambda _: (times.min(), times.max()))
    whole = first if key == "from" else last
    value: Any

    def changed(new: Any) -> None:
        store().put(key, None if new in (None, whole) else str(new))

    if isinstance(whole, pd.Timestamp):
        whole = whole.date()
        period = pd.Period(chosen or str(whole))
        value = (period.start_time if key == "from" else period.end_time).date()
        limits = min(first.date(), value), max(last.date(), value)
        st.date_input(label, value, *limits, format="YYYY-MM-DD", **bound(key, value, changed, limits))
    else:
        value = float(chosen or whole)
        st.number_input(label, value=value, step=1.0, format="%g", **bound(key, value, changed))


def _values(table: Table, column: str, chosen: list[str]) -> None:
    def commonest(_: object) -> list[str]:
        return sorted(map(str, table.row_data[column].value_counts().index[: _MOST_VALUES + 1]))

    listed = cached(("values", table.digest, column), commonest)
    many = len(listed) > _MOST_VALUES
    ties = bound(WHERE + column, chosen, lambda values: store().put(WHERE + column, values), listed)
    text.hint(column)  # A widget's own label is Markdown.
    st.multiselect(
        "Values to keep",
        list(dict.fromkeys([*listed, *chosen])),
        chosen,
        placeholder="Any, or type one" if many else "Any",
        accept_new_options=many,
        label_visibility="collapsed",
        **ties,
    )
