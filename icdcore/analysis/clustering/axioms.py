"""The four axioms of a metric, checked on one result."""

from dataclasses import dataclass

import numpy as np

from icdcore.common.progress import Progress
from icdcore.compiled.squares import min_plus
from icdcore.compiled.threads import parallel_map
from icdcore.measures.matrix import Distances

# Iterated measures run in single precision, so a smaller excess than this share is rounding.
_ROUNDING = 1e-5


@dataclass(frozen=True)
class Axiom:
    name: str
    holds: bool
    witness: tuple[str, ...] = ()  # The items of the worst violation; for the triangle, the detour is second.
    detail: str = ""


def check_axioms(result: Distances, progress: Progress | None = None) -> list[Axiom]:
    """Every pair and every triple is checked."""
    values, items = np.ascontiguousarray(result.values, float), result.items

    def axiom(name: str, violation: np.ndarray) -> Axiom:
        if not violation.any():
            return Axiom(name, True)
        a, b = divmod(int(violation.argmax()), len(items))
        return Axiom(name, False, (items[a], items[b]), f"d({items[a]}, {items[b]}) = {values[a, b]:.4g}")

    return [
        axiom("Never negative", values < 0),
        axiom("Zero only for the same item", (np.abs(values) < 1e-12) != np.eye(len(items), dtype=bool)),
        axiom("Symmetric", values != values.T),
        _triangle(values, items, progress),
    ]


def _triangle(values: np.ndarray, items: list[str], progress: Progress | None) -> Axiom:
    count = len(items)

    def worst_in_band(top: int) -> tuple[float, int, int]:
        band = values[top : top + 32]
        shortest = np.empty_like(band)
        min_plus(band, values, shortest, (0, len(band)), (0, count), (top, count))
        excess = band[:, top:] - shortest[:, top:]
        row, column = divmod(int(excess.argmax()), count - top)
        return float(excess[row, column]), top + row, top + column

    excess, a, c = max(
        parallel_map(worst_in_band, range(0, count, 32), count**3, progress, "Checking every triple")
    )
    if excess <= _ROUNDING * values.max():
        return Axiom("Triangle inequality", True)
    b = int((values[a] + values[:, c]).argmin())
    detail = (
        f"d({items[a]}, {items[c]}) = {values[a, c]:.4g}, but by way of {items[b]} it is only "
        f"{values[a, b]:.4g} + {values[b, c]:.4g}"
    )
    return Axiom("Triangle inequality", False, (items[a], items[b], items[c]), detail)
