"""What makes a distance: the axioms, the L_p family, edits, and the step from distance to similarity."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from rapidfuzz.distance import Levenshtein

from icdcore.analysis.clustering.axioms import Axiom, check_axioms
from icdcore.analysis.pairs.comparison import Comparison
from icdcore.common.arrays import Floats
from icdcore.common.errors import InputError
from icdcore.measures import distances
from icdcore.table import Table

LONGEST_WORD = 16
ORDERS = {"L1": 1.0, "L2": 2.0, "L∞": np.inf}
_CHECKED = ("jaccard", "cosine", "correlation", "minkowski", "probe", "icd")
WITH_SIMILARITY = ("jaccard", "correlation", "minkowski", "probe", "edit")


@dataclass(frozen=True, eq=False)
class Norm:
    name: str
    arithmetic: str  # LaTeX
    length: float
    ring: Floats  # The points at that same distance from the origin, a row each.


@dataclass(frozen=True)
class Edits:
    distance: int
    columns: list[tuple[str, str, str]]  # A letter of each word, or "", and what was done.


@dataclass(frozen=True, eq=False)
class Similarities:
    neighbours: pd.DataFrame  # `item`, `distance` and `similarity`, nearest first.
    ceiling: float
    bounded: bool  # If not, the ceiling is only the largest distance that happens to be there.


def axioms_by_measure(table: Table) -> dict[str, list[Axiom]]:
    return {measure: check_axioms(distances(table, measure)) for measure in _CHECKED}


def norms(x: int, y: int) -> list[Norm]:
    """The distance from the origin to the point (x, y)."""
    angles = np.linspace(0, 2 * np.pi, 121)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    a, b = rf"\lvert {x} \rvert", rf"\lvert {y} \rvert"
    written = f"{a} + {b}", rf"\sqrt{{{a}^2 + {b}^2}}", rf"\max({a}, {b})"
    found = []
    for (name, order), arithmetic in zip(ORDERS.items(), written, strict=True):
        length = float(np.linalg.norm([x, y], order))
        ring = length * directions / np.linalg.norm(directions, order, axis=1, keepdims=True)
        found.append(Norm(name, arithmetic, length, ring))
    return found


def edits(first: str, second: str) -> Edits:
    """One shortest way to turn the first word into the second."""
    first, second = first.strip(), second.strip()
    if not first or not second:
        raise InputError("Type a word in each box, such as kitten and sitting.")
    if max(len(first), len(second)) > LONGEST_WORD:
        raise InputError(f"There is room for {LONGEST_WORD} letters a word. Try shorter ones.")
    done = {"equal": "keep", "replace": "substitute", "insert": "insert", "delete": "delete"}
    columns = []
    for block in Levenshtein.opcodes(first, second):
        old, new = first[block.src_start : block.src_end], second[block.dest_start : block.dest_end]
        columns += [(old[i : i + 1], new[i : i + 1], done[block.tag]) for i in range(max(len(old), len(new)))]
    if first == second:
        return Edits(0, columns)
    return Edits(
        int(distances(Table.from_baskets([[first, second]]), "edit").between(first, second)), columns
    )


def similarities(table: Table, measure: str, item: str) -> Similarities:
    """s = M − d, where M is the most that the measure can give on a table of this shape."""
    result = distances(table, measure)
    ceilings = {"jaccard": 1, "correlation": 2, "minkowski": table.row_count**0.5, "probe": len(result) - 2}
    ceiling = float(ceilings.get(measure, result.values.max()))
    nearest = result.neighbours(item, len(result))
    return Similarities(
        nearest.assign(similarity=ceiling - nearest["distance"]), ceiling, measure in ceilings
    )


def slide_tables(table: Table) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Pearson's r between probe distance, φ and Jaccard similarity: over whole matrices, then over pairs."""
    compared = Comparison(table, [distances(table, name) for name in ("probe", "correlation", "jaccard")])
    # `agreement` compares distances, and the slide's last two are similarities.
    signs: Any = np.array([1, -1, -1])
    return compared.agreement("pearson", slide_form=True), compared.agreement("pearson") * np.outer(
        signs, signs
    )
