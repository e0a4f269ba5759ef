"""One turn of ICD on the nine rows: what each of the paper's steps makes, and how any cell came about."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from itertools import product

import numpy as np
import pandas as pd

from icdcore.analysis.evaluation.tuning import run_of
from icdcore.analysis.rows.search import smoothed_row
from icdcore.measures.icd.run import Run
from icdcore.measures.matrix import Distances
from icdcore.measures.model import Profiles
from icdcore.teaching.paper import ITEMS, nine_rows, paper_icd, square

Cell = tuple[str, str]


@dataclass(frozen=True)
class Working:
    """`formula` and `arithmetic` are LaTeX. The cells that went in are from the step before, and the data."""

    formula: str
    arithmetic: str
    sources: list[Cell] = field(default_factory=list)
    ones: list[Cell] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Turn:
    """`sheets[k]` is what step k makes."""

    number: int
    run: Run
    data: pd.DataFrame
    sheets: dict[int, pd.DataFrame]

    def working(self, step: int, row: str, column: str) -> Working:
        formula, terms, sources, ones = _STEPS[step](self, row, column)
        value = f"\\mathbf{{{_cell(self, step, row, column):.3f}}}"
        return Working(formula, f"{terms} = {value}", sources, ones)


@cache
def turn(number: int) -> Turn:
    """The measure is stopped after `number` iterations, and its own arrays are read."""
    table, result = nine_rows(), paper_icd(iterations=number, keep_steps=True)
    run, rows = run_of(result), [table.row_name(row) for row in range(table.row_count)]
    sheets = {
        1: square(1 - np.eye(len(ITEMS))) if number == 1 else _unscaled(paper_icd(iterations=number - 1)),
        2: square(run.steps[-2]),
        3: square(run.g),
        4: pd.DataFrame([smoothed_row(result, table.basket(row)) for row in range(len(rows))], index=rows),
        5: square(_centroids(result).vectors),
        6: _unscaled(result),
        7: result.to_frame(),
    }
    return Turn(number, run, pd.DataFrame(table.matrix.toarray(), index=rows, columns=table.items), sheets)


def _centroids(result: Distances) -> Profiles:
    profiles = result.model.profiles(result.positions)
    assert profiles is not None
    return profiles


def _unscaled(result: Distances) -> pd.DataFrame:
    """The measure returns distances already normalised for its next turn."""
    return result.to_frame() / _centroids(result).scale


def _cell(of: Turn, step: int, row: str, column: str) -> float:
    return float(of.sheets[step][column][row])


def _added(values: Iterable[float]) -> str:
    return " + ".join(f"{value:.3f}" for value in values)


_Parts = tuple[str, str, list[Cell], list[Cell]]


def _start(of: Turn, a: str, b: str) -> _Parts:
    if of.number == 1:
        return r"d(A, A) = 0, \quad d(A, B) = 1 \text{ for } A \ne B", f"d({a}, {b})", [], []
    return r"d(A, B) = \Delta(r_A, r_B) \text{ of the iteration before}", f"d({a}, {b})", [], []


def _over_the_mean(of: Turn, step: int, a: str, b: str) -> str:
    cells = of.sheets[step].to_numpy()
    return rf"d({a}, {b}) = \frac{{{_cell(of, step, a, b):.3f}}}{{{cells.sum():.3f} \,/\, {cells.size}}}"


def _normalise(of: Turn, a: str, b: str) -> _Parts:
    formula = r"d(A, B) \leftarrow \frac{d(A, B)}{\text{the mean of all cells}}"
    return formula, _over_the_mean(of, 1, a, b), [(a, b)], []


def _shares(of: Turn, a: str, b: str) -> _Parts:
    weights = of.run.kernel(of.sheets[2].loc[[a]].to_numpy()[0] * of.run.sharpness)
    formula = r"g_A(B) = \frac{K(d(A, B))}{\sum_C K(d(A, C))}, \quad K(x) = \frac{1}{1 + x}"
    terms = rf"g_{a}({b}) = \frac{{1 \,/\, (1 + {_cell(of, 2, a, b):.3f})}}{{{_added(weights)}}}"
    return formula, terms, list(product([a], ITEMS)), []


def _smooth(of: Turn, row: str, c: str) -> _Parts:
    held = [item for item in ITEMS if of.data[item][row]]
    misses = "".join(f"(1 - {_cell(of, 3, item, c):.3f})" for item in held)
    formula = r"f(t)(C) = 1 - \prod\nolimits_{A \in t} \bigl(1 - g_A(C)\bigr)"
    return (
        formula,
        f"f(t_{row[1:]})({c}) = 1 - {misses}",
        list(product(held, [c])),
        list(product([row], held)),
    )


def _centre(of: Turn, a: str, c: str) -> _Parts:
    rows = list(of.data.index[of.data[a] > 0])
    formula = r"c_A(C) = \frac{1}{|r_A|} \sum\nolimits_{t \in r_A} f(t)(C)"
    terms = rf"c_{a}({c}) = \frac{{{_added(_cell(of, 4, row, c) for row in rows)}}}{{{len(rows)}}}"
    return formula, terms, list(product(rows, [c])), list(product(rows, [a]))


def _compare(of: Turn, a: str, b: str) -> _Parts:
    gaps = " + ".join(rf"\lvert {_cell(of, 5, a, c):.3f} - {_cell(of, 5, b, c):.3f} \rvert" for c in ITEMS)
    formula = r"\Delta(r_A, r_B) = \sum\nolimits_C \lvert c_A(C) - c_B(C) \rvert"
    return formula, rf"\Delta(r_{a}, r_{b}) = {gaps}", list(product([a, b], ITEMS)), []


def _again(of: Turn, a: str, b: str) -> _Parts:
    formula = r"d(A, B) \leftarrow \Delta(r_A, r_B), \text{ normalised as in step 2}"
    return formula, _over_the_mean(of, 6, a, b), [(a, b)], []


_STEPS: dict[int, Callable[[Turn, str, str], _Parts]] = dict(
    enumerate((_start, _normalise, _shares, _smooth, _centre, _compare, _again), 1)
)
