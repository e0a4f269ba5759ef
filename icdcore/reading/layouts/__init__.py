"""The registry of layouts: it feeds the guess, the alternatives, the Data page and the command line.

An entry names its module instead of importing it, so that listing the layouts loads no NumPy.
"""

from __future__ import annotations

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any, Protocol, cast

if TYPE_CHECKING:
    from icdcore.reading.cells import Cells
    from icdcore.reading.head import Head
    from icdcore.reading.layouts.guess import Clues, Fit
    from icdcore.reading.layouts.result import Result
    from icdcore.reading.options import Options


class Rules(Protocol):
    """The three functions of a layout's module."""

    def fit(self, clues: Clues) -> Fit:
        """How well the first rows fit this layout."""

    def offer(self, head: Head, chosen: str) -> dict[str, Any] | None:
        """The options with which to offer this layout beside the `chosen` one, or None not to offer it."""

    def build(self, cells: Cells, options: Options) -> Result:
        """Read all rows."""


@dataclass(frozen=True)
class Layout:
    """`options` are the fields of `Options` that it takes, besides those that every layout takes."""

    title: str
    module: str
    options: tuple[str, ...] = ()

    @property
    def rules(self) -> Rules:
        return cast("Rules", import_module(self.module, __name__))

    def takes(self, option: str) -> bool:
        return option in self.options or not any(option in other.options for other in LAYOUTS.values())


# Of two layouts that fit a file equally well, the earlier is guessed.
LAYOUTS = {
    "baskets": Layout("Baskets, one a line", ".baskets", ("columns", "id", "amounts")),
    "long": Layout(
        "One line a purchase",
        ".long",
        ("basket", "item", "name", "quantity", "group", "customer", "time", "day_first"),
    ),
    "binary": Layout("A 0/1 table", ".binary", ("columns", "id", "present")),
    "categorical": Layout("A categorical table", ".categorical", ("columns", "id", "bins")),
    "list": Layout("A list in one column", ".lists", ("item", "id", "list_separator", "amounts")),
}
