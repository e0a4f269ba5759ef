"""Choices of items, made in a search box. However large the table, only the matches go to the browser."""

from collections.abc import Iterable
from functools import cache, partial
from typing import Any

import streamlit as st
from starlette.requests import Request
from starlette.responses import JSONResponse

from icdcore.common.errors import pluralise
from icdcore.project.search import Finder
from icdcore.table import Table
from pages.state.screen import screen
from pages.state.served import Served
from pages.state.settings import Setting, Then
from pages.state.store import kept, store
from pages.static import frontend

_LISTED = 30


class Item(Setting[str]):
    """The name of one item of `table`: by default the most frequent. A link may give its id."""

    def __init__(self, key: str, table: Table, default: str | None = None) -> None:
        position = None if default is None else table.find(default)
        super().__init__(key, table.by_frequency[0] if position is None else table.items[position])
        self.table = table

    def parse(self, texts: list[str]) -> str:
        if (position := self.table.find(texts[-1])) is None:
            raise ValueError("there is no such item")
        return self.table.items[position]

    def select(self, label: str, then: Then = None, width: Any = "stretch") -> str:
        changed = self._changed(then)
        _box(self.key, self.table, label, [self.value], lambda names: changed(names[0]), width)
        return self.value


class Items(Setting[list[str]]):
    def __init__(self, key: str, table: Table, default: Iterable[str] = ()) -> None:
        super().__init__(key, list(default))
        self.table = table

    def parse(self, texts: list[str]) -> list[str]:
        positions = dict.fromkeys(self.table.find(text) for text in texts if text)
        if None in positions and self.key in store().unchecked:
            raise ValueError("not all of those are items")
        return [self.table.items[position] for position in positions if position is not None]

    def texts(self, value: list[str]) -> list[str]:
        return list(value) or [""]

    def select(
        self, label: str, then: Then = None, width: Any = "stretch", placeholder: str = ""
    ) -> list[str]:
        _box(self.key, self.table, label, self.value, self._changed(then), width, placeholder or "Name or id")
        return self.value


class _Searches(dict[str, Served]):
    """By table. A page searches at most three: before the filters on items, after them, and the view."""

    def url_for(self, table: Table) -> str:
        served = self.pop(table.digest, None) or Served(
            partial(_matches, table, cache(partial(Finder, table)))
        )
        self[table.digest] = served
        if len(self) > 3:
            del self[next(iter(self))]
        return served.url


def _box(
    key: str, table: Table, label: str, chosen: list[str], changed: Any, width: Any, empty: str = ""
) -> None:
    """With words for when it is `empty`, it takes any number of items."""
    screen().add_choice(label, ", ".join(chosen))
    data = {"label": label, "chosen": chosen, "several": bool(empty), "placeholder": empty}
    with st.container(key=f"set-{key}--", width=width):
        events = frontend.listening(f"search-{key}", chosen=lambda names: changed(list(map(str, names))))
        frontend.search(data=data | {"url": kept(_Searches).url_for(table)}, **events)


def _matches(table: Table, finder: Any, request: Request) -> JSONResponse:
    found = finder().find(request.query_params.get("words", "")[:200])

    def line(position: int) -> tuple[str, str]:
        name, key = table.items[position], str(table.ids[position])
        levels = table.item_data.iloc[position][list(table.levels)].explode().dropna()
        details = [*map(str, levels.iloc[-1:]), *([] if key in name else [f"id {key}"])]
        return name, " · ".join([*details, pluralise(table.counts[position], "row")])

    more = f"and {len(found) - _LISTED:,} more. Type to narrow them down." if len(found) > _LISTED else ""
    remark = more if len(found) else "No name, id or group has that in it."
    return JSONResponse({"found": [line(position) for position in found[:_LISTED]], "remark": remark})
