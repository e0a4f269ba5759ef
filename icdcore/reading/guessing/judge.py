"""Every candidate reading on one scale, by what it would yield."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from icdcore.reading.cells import Cells
from icdcore.reading.layouts import LAYOUTS
from icdcore.reading.options import Options

_HINT = 1.2  # What a header word is worth: enough to settle a tie, and no more.
_CLOSE = 0.88
_ENOUGH = 0.5


@dataclass(frozen=True)
class Candidate:
    """A reading and its yield on the sample. The three shares run from 0 to 1."""

    options: dict[str, Any]
    label: str
    explained: float  # How much of the file it accounts for.
    fit: float  # How far its rows are what the layout says: keys that repeat, no item twice in a basket.
    recurring: float = 1.0  # How far its items are items: they come again in other rows.
    hints: int = 0  # Header words that agree with it, less those that disagree.

    @property
    def score(self) -> float:
        return self.explained * self.fit * self.recurring * _HINT**self.hints


@dataclass
class Draft:
    """The chosen reading, while its other options are settled. `variants` are what else they could be."""

    cells: Cells
    given: Options
    options: Options
    notes: list[str] = field(default_factory=list)
    variants: dict[str, dict[str, Any]] = field(default_factory=dict)

    def guess(self, **options: Any) -> None:
        self.options = self.options.with_defaults(**options)


def ranked(cells: Cells, options: Options, layouts: Iterable[str]) -> list[Candidate]:
    found = (candidate for name in layouts for candidate in LAYOUTS[name].candidates(cells.sample, options))
    return sorted(found, key=lambda candidate: -candidate.score)


def possible_layouts(cells: Cells, options: Options) -> list[str]:
    """The layout given, or those that the format can hold and that take the most telling option given."""
    if options.layout:
        return [options.layout]
    # People give `columns` and `id` for any kind of file, so those two rule nothing out.
    given = [name for name, value in options.given().items() if value and name not in ("columns", "id")]
    takers = ([name for name, layout in LAYOUTS.items() if layout.takes(option)] for option in given)
    names = min(takers, key=len, default=list(LAYOUTS))
    return [name for name in names if name in cells.layouts] or names


def rivals(candidates: list[Candidate]) -> list[Candidate]:
    """The best, and those that the file does not rule out beside it."""
    if is_doubtful(candidates[0]):
        return candidates[:4]
    # One that looks right but drops most lines may be the right reading of a sparse file.
    close = _CLOSE * candidates[0].score
    return [
        c
        for c in candidates[:4]
        if c.score >= close
        or (is_doubtful(c) and c.fit * c.recurring > 0.9 and c.score > close * c.explained)
    ]


def is_doubtful(candidate: Candidate) -> bool:
    """A reading that leaves most of the file unexplained is never chosen in silence."""
    return candidate.explained < _ENOUGH
