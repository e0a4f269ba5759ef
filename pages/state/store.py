"""What lasts from one run of a page to the next. The choices are text, exactly as the address holds them."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from urllib.parse import urlencode

import streamlit as st

from pages.server.visits import belongings


@dataclass
class Shown:
    """What a widget in the browser holds."""

    value: object
    offer: object
    generation: int


@dataclass
class Store:
    choices: dict[str, list[str]]
    unchecked: set[str]  # Keys that a link brought, and that nothing has read yet.
    name: str = field(default_factory=secrets.token_hex)
    runs: int = 0
    remarks: list[str] = field(default_factory=list)
    widgets: dict[str, Shown] = field(default_factory=dict)
    address: dict[str, list[str]] = field(default_factory=dict)  # As last written.
    going_to: str | None = None  # The page that a click leads to.
    jumps: int = 0
    returned: int = 0  # When the browser last went Back, by its own clock.
    uploads: int = 0
    wanted_file: str | None = None

    @property
    def query(self) -> str:
        """The part of the address after its question mark."""
        return urlencode(self.choices, doseq=True)

    def get(self, key: str) -> str:
        return self.choices.get(key, [""])[-1]

    def put(self, key: str, texts: Sequence[str] | str | None) -> None:
        if texts:
            self.choices[key] = [texts] if isinstance(texts, str) else list(texts)
        else:
            self.choices.pop(key, None)

    def forget(self, chosen: Callable[[str], bool]) -> dict[str, list[str]]:
        """Return the choices whose keys are `chosen` to their defaults, and give what they were."""
        return {key: self.choices.pop(key) for key in list(filter(chosen, self.choices))}

    def follow_link(self, choices: Mapping[str, Sequence[str]]) -> None:
        self.choices = {key: list(texts) for key, texts in choices.items()}
        self.unchecked = set(choices)

    def reject(self, key: str, expected: object) -> None:
        """A choice made here goes stale when the data changes, which needs no remark. A link's does."""
        given = ", ".join(self.choices.pop(key, ()))[:80]
        if key in self.unchecked:
            self.remarks.append(f"The link gives {key} as '{given}', but {expected}. The default is shown.")


def store() -> Store:
    if "store" not in st.session_state:
        linked = {key: st.query_params.get_all(key) for key in st.query_params}
        st.session_state["store"] = Store(linked, set(linked))
    current: Store = st.session_state["store"]
    return current


def kept[Kept](kind: Callable[[], Kept]) -> Kept:
    """This visitor's one object of a class that holds large things. It is let go once their tab closes."""
    things = belongings()
    if kind.__name__ not in things:
        things[kind.__name__] = kind()
    thing: Kept = things[kind.__name__]
    return thing
