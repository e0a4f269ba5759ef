"""Typed access to one choice, and its widgets. It outlives a change of page, and the address holds it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

import streamlit as st

from pages.state.binding import bound
from pages.state.screen import screen
from pages.state.store import store
from pages.static import frontend

Then = Callable[[], object] | None


class Setting[Value](ABC):
    """It is checked each time that it is read. A widget's `then` runs after a visitor changes it."""

    def __init__(self, key: str, default: Value) -> None:
        self.key, self.default = key, default

    @abstractmethod
    def parse(self, texts: list[str]) -> Value:
        """Raises ValueError, with what it expected."""

    def texts(self, value: Value) -> list[str]:
        return [str(value)]

    @property
    def value(self) -> Value:
        now = store()
        try:
            return self.parse(now.choices[self.key]) if self.key in now.choices else self.default
        except ValueError as expected:
            now.reject(self.key, expected)
            return self.default
        finally:
            now.unchecked.discard(self.key)

    @property
    def is_set(self) -> bool:
        return self.key in store().choices

    def set(self, value: Value | None) -> None:
        store().put(self.key, None if value is None or value == self.default else self.texts(value))

    def _changed(self, then: Then) -> Callable[[Any], None]:
        def changed(value: Any) -> None:
            self.set(value)
            if then:
                then()

        return changed

    def _bound(self, label: str, words: object, then: Then, offer: object = None) -> dict[str, Any]:
        screen().add_choice(label, str(words))
        return bound(self.key, self.value, self._changed(then), offer)


class Choice(Setting[str]):
    """One of `options`, which may map each to its title. For an item, use `items.Item`."""

    def __init__(self, key: str, options: Collection[str], default: str | None = None) -> None:
        super().__init__(key, default if default is not None and default in options else next(iter(options)))
        self.options, self.title = options, _titles(options)

    def parse(self, texts: list[str]) -> str:
        if texts[-1] not in self.options:
            raise ValueError("there is no such choice")
        return texts[-1]

    def select(self, label: str, then: Then = None, **look: Any) -> str:
        options = list(self.options)
        st.selectbox(label, options, options.index(self.value), self.title, **self._menu(label, then), **look)
        return self.value

    def buttons(self, label: str, then: Then = None, **look: Any) -> str:
        """Titles are Markdown here, so this is not for users' text."""
        look |= {"default": self.value, "format_func": self.title, "required": True}
        st.segmented_control(label, list(self.options), **self._menu(label, then), **look)
        return self.value

    def scrubber(self, label: str, marks: Mapping[str, str] | None = None, playable: bool = False) -> str:
        """A slider over the options that acts during the drag. `marks` names some of them on its track."""
        values = list(self.options)
        data = {
            "label": label,
            "values": values,
            "titles": [*map(self.title, values)],
            "index": values.index(self.value),
            "marks": [[values.index(value), title] for value, title in (marks or {}).items()],
            "playable": playable,
        }
        screen().add_choice(label, self.title(self.value))
        events = frontend.listening(f"set-{self.key}--", move=lambda value: self.set(str(value)))
        frontend.scrubber(data=data, **events)
        return self.value

    def _menu(self, label: str, then: Then) -> dict[str, Any]:
        return self._bound(label, self.title(self.value), then, [*map(self.title, self.options)])


class Several(Setting[list[str]]):
    """Some of `options`. For items, use `items.Items`."""

    def __init__(self, key: str, options: Collection[str], default: Iterable[str] = ()) -> None:
        super().__init__(key, list(default))
        self.options, self.title = options, _titles(options)

    def parse(self, texts: list[str]) -> list[str]:
        chosen = [text for text in dict.fromkeys(texts) if text]
        if self.key in store().unchecked and any(text not in self.options for text in chosen):
            raise ValueError("not all of those are on offer")
        return [text for text in chosen if text in self.options]

    def texts(self, value: list[str]) -> list[str]:
        return list(value) or [""]

    def select(self, label: str, then: Then = None, **look: Any) -> list[str]:
        ties = self._bound(label, ", ".join(map(self.title, self.value)), then, list(self.options))
        st.multiselect(label, list(self.options), self.value, self.title, **ties, **look)
        return self.value


class Number[Numeric: float](Setting[Numeric]):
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

    def input(self, label: str, then: Then = None, **look: Any) -> Numeric:
        st.number_input(label, self.low, self.high, self.value, **self._range(label, then), **look)
        return self.value

    def slider(self, label: str, then: Then = None, **look: Any) -> Numeric:
        if self.low < self.high:
            st.slider(label, self.low, self.high, self.value, **self._range(label, then), **look)
        return self.value

    def _range(self, label: str, then: Then) -> dict[str, Any]:
        return self._bound(label, f"{self.value:g}", then, (self.low, self.high))


class Flag(Setting[bool]):
    def __init__(self, key: str, default: bool = False) -> None:
        super().__init__(key, default)

    def parse(self, texts: list[str]) -> bool:
        if texts[-1] not in ("0", "1"):
            raise ValueError("it must be 0 or 1")
        return texts[-1] == "1"

    def texts(self, value: bool) -> list[str]:
        return [str(int(value))]

    def toggle(self, label: str, then: Then = None, **look: Any) -> bool:
        st.toggle(label, self.value, **self._bound(label, "yes" if self.value else "", then), **look)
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
        st.text_input(label, self.value, **self._bound(label, self.value, None), **look)
        return self.value

    def area(self, label: str, **look: Any) -> str:
        st.text_area(label, self.value, **self._bound(label, "", None), **look)
        return self.value


def tabs(key: str, views: Mapping[str, tuple[str, Callable[..., object]]], *arguments: object) -> None:
    """A tab for each title and view. Only the open one is run, with `arguments`. `key` ends in ".tab"."""
    choice = Choice(key, views)
    names = {title: name for name, (title, _) in views.items()}
    title, show = views[choice.value]
    ties = bound(key, title, lambda chosen: choice.set(names.get(chosen)), list(names))
    screen().tab = choice.value
    screen().add("tab", title)
    with st.tabs(list(names), default=title, **ties)[list(names).index(title)]:
        show(*arguments)


def _titles(options: Collection[str]) -> Callable[[str], str]:
    return (lambda option: options.get(option, option)) if isinstance(options, Mapping) else str
