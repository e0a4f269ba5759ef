"""The setting being tried. It is the lab's own until the visitor applies it to every page."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

import icdcore
from icdcore.analysis.clustering.trees import tree
from icdcore.analysis.evaluation.tuning import sharpness_ladder
from icdcore.common.arrays import Ints
from icdcore.measures import MEASURES
from icdcore.measures.icd import auto_sharpness, default_kernel
from icdcore.measures.icd.iteration import SHARPNESS_RANGE
from icdcore.measures.icd.kernels import FORMULAS, Shape
from icdcore.measures.matrix import Distances
from icdcore.project import costs
from icdcore.table import Table
from pages.state.binding import button
from pages.state.settings import Choice, Number, Text
from pages.state.workspace import TITLES, Workspace
from pages.widgets import parameters, text

AUTO = "auto"
_FAMILIES = FORMULAS | {"shaped": "Shaped"}
_FIRST_SHAPE = 0.3, 0.08, 0.02, 0.01


@dataclass(frozen=True)
class Trial:
    workspace: Workspace
    table: Table  # The items in view.
    measure: str
    kernel: str | Shape
    sharpness: str  # "auto" or a number, as the address holds it.

    @property
    def parameters(self) -> dict[str, Any]:
        """The sidebar's other settings, such as the number of iterations, hold here too."""
        tried = {
            "kernel": None if self.kernel == default_kernel(self.measure) else self.kernel,
            "sharpness": None if self.sharpness == AUTO else float(self.sharpness),
        }
        merged = self.workspace.parameters(self.measure) | tried
        return {name: value for name, value in merged.items() if value is not None}

    @property
    def in_use(self) -> bool:
        workspace = self.workspace
        return self.measure in workspace.measures and self.parameters == workspace.parameters(self.measure)

    @property
    def words(self) -> str:
        kernel = FORMULAS[self.kernel] if isinstance(self.kernel, str) else "shaped"
        return f"{kernel} at sharpness {self.sharpness}"

    def result(self, name: str = "result", **other: Any) -> Distances:
        """A parameter given as None is left out."""
        return self._fit(name, {k: v for k, v in (self.parameters | other).items() if v is not None})

    def automatic(self) -> Distances:
        return self._fit("automatic", {})

    def order(self) -> Ints:
        """That of the automatic setting, so that a heatmap keeps still while the kernel moves."""
        return self.workspace.compute("tree", tree, self.automatic()).order

    def apply(self) -> None:
        self.workspace.change(measures=tuple(dict.fromkeys([*self.workspace.measures, self.measure])))
        parameters.use(self.workspace, self.measure, self.parameters)

    def _fit(self, name: str, given: dict[str, Any]) -> Distances:
        needs = costs.viewing(self.table, len(self.table.items))
        return self.workspace.compute(name, icdcore.distances, self.table, self.measure, **given, needs=needs)


def check_sharpness(typed: str) -> None:
    try:
        if typed == AUTO or SHARPNESS_RANGE[0] <= float(typed) <= SHARPNESS_RANGE[1]:
            return
    except ValueError:
        pass
    raise ValueError("it must be auto or a positive number")


def controls(workspace: Workspace) -> Trial:
    iterated = {name: TITLES[name] for name, entry in MEASURES.items() if entry.iterated}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        measure = Choice("lab.measure", iterated, "icd").buttons("Measure")
        in_use = workspace.parameters(measure)
        used = in_use.get("kernel", default_kernel(measure))
        default = (
            str(in_use["sharpness"]).removesuffix(".0") if in_use.get("sharpness", AUTO) != AUTO else AUTO
        )
        sharpness = Text(f"lab.{measure}.sharpness", default, check_sharpness)
        families = Choice(f"lab.{measure}.kernel", _FAMILIES, used if isinstance(used, str) else "shaped")
        family = families.buttons("Kernel", partial(sharpness.set, AUTO))
        item = workspace.item().select("Item")
    with st.container(key="shape"):
        heights = used.heights if isinstance(used, Shape) else _FIRST_SHAPE
        kernel = _shape(heights) if family == "shaped" else family

    table = _items_in_view(workspace, item)
    auto = auto_sharpness(measure, len(table.items), kernel)
    rungs = {f"{value:g}": value for value in sharpness_ladder(auto)} | {AUTO: auto}
    rungs.setdefault(sharpness.value, auto if sharpness.value == AUTO else float(sharpness.value))
    titles = {
        name: f"{auto:.3g} (auto)" if name == AUTO else f"{rungs[name]:g}"
        for name in sorted(rungs, key=rungs.__getitem__)
    }
    marks = {AUTO: "auto"} | ({"1": "as published"} if measure == "icd" and kernel == "inverse" else {})
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        chosen = Choice(sharpness.key, titles, default).scrubber("Sharpness", marks)
        trial = Trial(workspace, table, measure, kernel, chosen)
        label = "In use on every page" if trial.in_use else "Use on every page"
        button(label, "lab-apply", trial.apply, disabled=trial.in_use, width=180)
    if others := {k: v for k, v in trial.parameters.items() if k not in ("kernel", "sharpness")}:
        text.caption(f"With the sidebar's {parameters.describe(others)}.")
    if table is not workspace.table:
        text.caption(
            f"To stay quick, the lab measures {workspace.view_words} on their own. "
            "The other pages use every item as context, so their numbers differ."
        )
    return trial


def _items_in_view(workspace: Workspace, item: str) -> Table:
    table, positions = workspace.table, workspace.positions
    if table.position(item) not in positions:
        positions = np.union1d(positions, [table.position(item)])
    if len(positions) == len(table.items):
        return table
    return workspace.compute("in_view", table.take_items, positions)


def _shape(start: tuple[float, ...]) -> Shape:
    points = [Number(f"lab.k{x + 1}", 0.0, 1.0, height) for x, height in enumerate(start)]

    def keep_falling(moved: int) -> None:
        for x, point in enumerate(points):
            point.set((max if x < moved else min)(point.value, points[moved].value))

    with st.container(horizontal=True, gap="medium"):
        heights = [p.slider(f"K({x + 1})", partial(keep_falling, x), step=0.01) for x, p in enumerate(points)]
    return Shape(tuple(heights))
