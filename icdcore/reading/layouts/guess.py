"""Which layout a file has: each layout says how well it fits, and the best one wins."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

from icdcore.reading.head import Head
from icdcore.reading.layouts import LAYOUTS
from icdcore.reading.layouts.result import RowKeys
from icdcore.reading.options import Options


class Fit(IntEnum):
    NO = 0
    LAST_RESORT = 1
    POSSIBLE = 2
    LIKELY = 3
    CLEAR = 4
    CERTAIN = 5

    def given(self, condition: object) -> "Fit":
        return self if condition else Fit.NO


@dataclass
class Clues:
    """What a guess goes by. `only_baskets` says that the format holds baskets by definition."""

    head: Head
    options: Options
    only_baskets: bool

    @property
    def has_columns(self) -> bool:
        return not self.only_baskets and self.head.has_columns

    @property
    def is_open(self) -> bool:
        """Whether no option says yet that a row is a basket."""
        return self.options.columns is None and self.options.id is None

    @cached_property
    def positions(self) -> list[int]:
        """The columns that may hold items: those chosen, or all but the rows' ids and labels."""
        head = self.head
        if self.options.columns is None:
            keys = RowKeys.settle(head, self.options).positions
            positions = [p for p in range(head.width) if p not in keys and p not in head.ignored]
        else:
            positions = head.positions("columns", self.options.columns)
        return [p for p in positions if head.profiles[p].filled or not head.is_unnamed(p)]


def guess_layout(clues: Clues) -> str:
    names = _implied(clues.options)
    return names[0] if len(names) == 1 else max(names, key=lambda name: LAYOUTS[name].rules.fit(clues))


def _implied(options: Options) -> list[str]:
    """The layouts that take the most telling of the given options."""
    # People give `columns` and `id` for any kind of file, so those two rule nothing out.
    given = [
        o for o, value in options.given().items() if value not in ("", ()) and o not in ("columns", "id")
    ]
    takers = ([name for name, layout in LAYOUTS.items() if layout.takes(option)] for option in given)
    return min(takers, key=len, default=list(LAYOUTS))
