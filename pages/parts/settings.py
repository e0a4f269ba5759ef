"""Every choice a visitor makes. It outlives a change of page, and the address holds it.

A setting is kept as text, as in the address, and checked each time that it is read.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, Generic, TypeVar
from urllib.parse import urlencode

import streamlit as st

from pages.parts import frontend

Value = TypeVar("Value")


def _store() -> dict[str, list[str]]:
    if "settings" not in st.session_state:
        linked = {key: st.query_params.get_all(key) for key in st.query_params}
        st.session_state.update(settings=linked, unchecked=set(linked), remarks=[])
    return st.session_state["settings"]  # type: ignore[no-any-return]


def forget(chosen: Callable[[str], bool]) -> dict[str, list[str]]:
    """Return the settings whose keys are `chosen` to their defaults. `restore` takes what this gives."""
    return {key: _store().pop(key) for key in list(filter(chosen, _store()))}


def any_set(*keys: str) -> bool:
    return any(key in _store() for key in keys)


def query() -> str:
    """The part of the address after its question mark."""
    return urlencode(_store(), doseq=True)


def restore(forgotten: Mapping[str, list[str]]) -> None:
    _store().update(forgotten)


def remark(message: str) -> None:
    """Say this at the top of the page, in this run."""
    _store()
    st.session_state["remarks"].append(message)


def remarks() -> list[str]:
    """Such as what was wrong with the link. Each is told once."""
    _store()
    messages, st.session_state["remarks"] = st.session_state["remarks"], []
    return list(messages)


def write_address() -> None:
    """The last thing in a run. The count makes the browser's side run each time, and announce the end."""
    run = st.session_state["runs"] = st.session_state.get("runs", 0) + 1
    frontend.address(key="unseen-address", data={"query": query(), "run": run})


class Setting(ABC, Generic[Value]):
    def __init__(self, key: str, default: Value) -> None:
        self.key, self.default = key, default

    @abstractmethod
    def parse(self, texts: list[str]) -> Value:
        """Raises ValueError, with what it expected."""

    def texts(self, value: Value) -> list[str]:
        return [str(value)]

    @property
    def value(self) -> Value:
        store = _store()
        if self.key not in store:
            return self.default
        unchecked = st.session_state["unchecked"]
        try:
            return self.parse(store[self.key])
        except ValueError as expected:
            # A choice made here goes stale when the data changes, which needs no remark.
            given = ", ".join(store.pop(self.key))[:80]
            if self.key in unchecked:
                remark(f"The link gives {self.key} as '{given}', but {expected}. The default is shown.")
            return self.default
        finally:
            unchecked.discard(self.key)

    def set(self, value: Value | None) -> None:
        _store().pop(self.key, None)
        if value is not None and value != self.default:
            _store()[self.key] = self.texts(value)

    def _look(self) -> object:
        """What the widget offers, where that can change while the value stays."""
        return None

    def _bound(self, then: Callable[[], object] | None = None) -> dict[str, Any]:
        """The arguments that tie a widget to this setting. `then` runs after a visitor changes it."""
        key, value = f"set-{self.key}", self.value
        # The browser holds a choice by its title, so after a change of titles it must be told again.
        shown, look = st.session_state.setdefault("looks", {}), self._look()
        if st.session_state.get(key, self) != value or shown.get(key) != look:
            st.session_state[key], shown[key] = value, look

        def changed() -> None:
            self.set(st.session_state[key])
            if then:
                then()

        return {"key": key, "on_change": changed}


class Choice(Setting[str]):
    """One of `options`, which may map each to its title."""

    def __init__(self, key: str, options: Collection[str], default: str | None = None) -> None:
        super().__init__(key, default if default is not None and default in options else next(iter(options)))
        self.options = options

    def parse(self, texts: list[str]) -> str:
        if texts[-1] not in self.options:
            raise ValueError("there is no such choice")
        return texts[-1]

    def _look(self) -> object:
        return self.options if isinstance(self.options, Mapping) else None

    def select(self, label: str, then: Callable[[], object] | None = None, **look: Any) -> str:
        st.selectbox(
            label, list(self.options), format_func=_titles(self.options), **self._bound(then), **look
        )
        return self.value

    def buttons(self, label: str, then: Callable[[], object] | None = None, **look: Any) -> str:
        """Titles are Markdown here, so this is not for users' text."""
        look |= {"format_func": _titles(self.options), "required": True}
        st.segmented_control(label, list(self.options), **self._bound(then), **look)
        return self.value

    def scrubber(self, label: str, marks: Mapping[str, str] | None = None, playable: bool = False) -> str:
        """A slider over the options that acts during the drag. `marks` names some of them on its track."""
        values = list(self.options)
        data = {
            "label": label,
            "values": values,
            "titles": [*map(_titles(self.options), values)],
            "index": values.index(self.value),
            "marks": [[values.index(value), title] for value, title in (marks or {}).items()],
            "playable": playable,
        }
        events = frontend.listening(f"set-{self.key}", move=lambda value: self.set(str(value)))
        frontend.scrubber(data=data, **events)
        return self.value


class Several(Setting[list[str]]):
    def __init__(self, key: str, options: Collection[str], default: Iterable[str] = ()) -> None:
        super().__init__(key, list(default))
        self.options = options

    def parse(self, texts: list[str]) -> list[str]:
        chosen = [text for text in dict.fromkeys(texts) if text]
        if any(text not in self.options for text in chosen):
            if self.key in st.session_state["unchecked"]:
                raise ValueError("not all of those are on offer")
            return [text for text in chosen if text in self.options]
        return chosen

    def texts(self, value: list[str]) -> list[str]:
        return list(value) or [""]

    def select(self, label: str, then: Callable[[], object] | None = None, **look: Any) -> list[str]:
        st.multiselect(
            label, list(self.options), format_func=_titles(self.options), **self._bound(then), **look
        )
        return self.value


Numeric = TypeVar("Numeric", bound=float)


class Number(Setting[Numeric]):
    def __init__(self, key: str, low: Numeric, high: Numeric, default: Numeric) -> None:
        super().__init__(key, default)
        self.low, self.high = low, high

    def parse(self, texts: list[str]) -> Numeric:
        try:
            number: Numeric | None = type(self.default)(texts[-1])
        except ValueError:
            number = None
        if number is None or not self.low <= number <= self.high:
            kind = "whole number" if isinstance(self.default, int) else "number"
            raise ValueError(f"it must be a {kind} from {self.low:,.9g} to {self.high:,.9g}")
        return number

    def _look(self) -> object:
        return self.low, self.high

    def input(self, label: str, then: Callable[[], object] | None = None, **look: Any) -> Numeric:
        st.number_input(label, self.low, self.high, **self._bound(then), **look)
        return self.value

    def slider(self, label: str, then: Callable[[], object] | None = None, **look: Any) -> Numeric:
        if self.low < self.high:
            st.slider(label, self.low, self.high, **self._bound(then), **look)
        return self.value


class Flag(Setting[bool]):
    def __init__(self, key: str, default: bool = False) -> None:
        super().__init__(key, default)

    def parse(self, texts: list[str]) -> bool:
        if texts[-1] not in ("0", "1"):
            raise ValueError("it must be 0 or 1")
        return texts[-1] == "1"

    def texts(self, value: bool) -> list[str]:
        return [str(int(value))]

    def toggle(self, label: str, then: Callable[[], object] | None = None, **look: Any) -> bool:
        st.toggle(label, **self._bound(then), **look)
        return self.value


class Text(Setting[str]):
    """`check` may raise ValueError, saying what it expected."""

    def __init__(self, key: str, default: str = "", check: Callable[[str], object] = str) -> None:
        super().__init__(key, default)
        self.check = check

    def parse(self, texts: list[str]) -> str:
        self.check(texts[-1])
        return texts[-1]

    def input(self, label: str, **look: Any) -> str:
        st.text_input(label, **self._bound(), **look)
        return self.value

    def area(self, label: str, **look: Any) -> str:
        st.text_area(label, **self._bound(), **look)
        return self.value


class Texts(Setting[list[str]]):
    """A list that no one widget holds. The reader checks its entries."""

    def __init__(self, key: str) -> None:
        super().__init__(key, [])

    def parse(self, texts: list[str]) -> list[str]:
        return list(texts)

    def texts(self, value: Sequence[str]) -> list[str]:
        return list(value)


def tabs(key: str, views: Mapping[str, tuple[str, Callable[..., Value]]], *arguments: object) -> Value:
    """A tab for each title and view. Only the open one is run, with `arguments`, and its result returned."""
    choice, widget = Choice(key, views), f"set-{key}"
    names = {title: name for name, (title, _) in views.items()}
    title, show = views[choice.value]
    if st.session_state.get(widget) != title:
        st.session_state[widget] = title
    places = st.tabs(
        list(names), key=widget, on_change=lambda: choice.set(names.get(st.session_state[widget]))
    )
    with places[list(names).index(title)]:
        return show(*arguments)


def _titles(options: Collection[str]) -> Callable[[str], str]:
    return (lambda option: options.get(option, option)) if isinstance(options, Mapping) else str
