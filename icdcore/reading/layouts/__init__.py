"""The registry of layouts: it feeds the guess, the alternatives, the Data page and the command line.

An entry names its modules instead of importing them, so that listing the layouts loads no NumPy.
"""

from dataclasses import dataclass
from importlib import import_module
from typing import Any


@dataclass(frozen=True)
class Layout:
    """`options` are the fields of `Options` that it takes, besides those that every layout takes.

    Its module in `guessing` has `candidates(sample, options)` and `settle(draft)`. The one of the same name
    here has `build(cells, options)`, which never guesses.
    """

    title: str
    module: str
    options: tuple[str, ...] = ()

    def __getattr__(self, step: str) -> Any:
        if step not in ("candidates", "settle", "build"):
            raise AttributeError(step)
        package = "layouts" if step == "build" else "guessing"
        return getattr(import_module(self.module, f"icdcore.reading.{package}"), step)

    def takes(self, option: str) -> bool:
        return option in self.options or not any(option in other.options for other in LAYOUTS.values())


LAYOUTS = {
    "baskets": Layout("Baskets, one a line", ".baskets", ("columns", "id", "amounts")),
    "long": Layout("One line a purchase", ".long", ("basket", "item", "name", "quantity", "group")),
    "binary": Layout("A 0/1 table", ".binary", ("columns", "id", "present")),
    "categorical": Layout("A categorical table", ".categorical", ("columns", "id", "bins")),
    "list": Layout("A list in one column", ".lists", ("item", "id", "list_separator", "amounts")),
}
