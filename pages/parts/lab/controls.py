"""The setting being tried. It is the lab's own until the visitor applies it to every page."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from icdcore.analysis.evaluation.tuning import sharpness_ladder
from icdcore.common.arrays import Ints
from icdcore.measures import MEASURES
from icdcore.measures.icd import auto_sharpness, step_of
from icdcore.measures.icd.iteration import SHARPNESS_RANGE
from icdcore.measures.icd.kernels import FORMULAS, Shape
from icdcore.measures.matrix import Distances
from pages.parts.parameters import SHAPE_POINTS, Iteration, kernel_from
from pages.parts.settings import Choice, Number, Text
from pages.parts.workspace import TITLES, Workspace

AUTO = "auto"
_FAMILIES = FORMULAS | {"shaped": "Shaped"}
_FIRST_SHAPE = 0.3, 0.08, 0.02, 0.01


@dataclass(frozen=True)
class Trial:
    measure: str
    kernel: str | Shape
    sharpness: str  # "auto" or a number, as the address holds it.

    @property
    def parameters(self) -> dict[str, Any]:
        kernel = {} if self.kernel == step_of(self.measure).default_kernel else {"kernel": self.kernel}
        return kernel | ({} if self.sharpness == AUTO else {"sharpness": float(self.sharpness)})

    @property
    def words(self) -> str:
        kernel = FORMULAS[self.kernel] if isinstance(self.kernel, str) else "shaped"
        return f"{kernel} at sharpness {self.sharpness}"

    def result(self, workspace: Workspace, hold: str = "lab", **more: Any) -> Distances:
        return workspace.result(self.measure, self.parameters | more, hold)

    def order(self, workspace: Workspace) -> Ints:
        """That of the automatic setting, so that a heatmap keeps still while the kernel moves."""
        return workspace.tree(workspace.result(self.measure, {}, "lab-automatic")).order

    def apply(self, workspace: Workspace) -> None:
        """On every page, and here."""
        sharpness = 0 if self.sharpness == AUTO else float(self.sharpness)
        Iteration(self.measure, workspace.preset(self.measure)).use(self.kernel, sharpness)
        Text(f"lab.{self.measure}.sharpness").set(None)


def check_sharpness(text: str) -> None:
    try:
        if text == AUTO or SHARPNESS_RANGE[0] <= float(text) <= SHARPNESS_RANGE[1]:
            return
    except ValueError:
        pass
    raise ValueError("it must be auto or a positive number")


def controls(workspace: Workspace) -> Trial:
    item = workspace.item()
    iterated = {name: TITLES[name] for name, entry in MEASURES.items() if entry.iterated}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        measure = Choice("lab.measure", iterated).buttons("Measure")
        in_use = Iteration(measure, workspace.preset(measure)).parameters()
        used = kernel_from(Iteration(measure, {}).kernel.value)
        default = f"{in_use['sharpness']:.9g}" if "sharpness" in in_use else AUTO
        sharpness = Text(f"lab.{measure}.sharpness", default, check_sharpness)
        family = Choice(
            f"lab.{measure}.kernel", _FAMILIES, used if isinstance(used, str) else "shaped"
        ).buttons("Kernel", partial(sharpness.set, AUTO))
        item.select("Item")
    with st.container(key="shape"):
        kernel = (
            _shape(used.heights if isinstance(used, Shape) else _FIRST_SHAPE)
            if family == "shaped"
            else family
        )

    auto = auto_sharpness(measure, len(workspace.table.items), kernel)
    rungs = {f"{value:g}": value for value in sharpness_ladder(auto)} | {AUTO: auto}
    rungs.setdefault(sharpness.value, auto if sharpness.value == AUTO else float(sharpness.value))
    titles = {
        name: f"{auto:.3g} (auto)" if name == AUTO else name for name in sorted(rungs, key=rungs.__getitem__)
    }
    marks = {AUTO: "auto"} | ({"1": "as published"} if measure == "icd" and kernel == "inverse" else {})
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        trial = Trial(measure, kernel, Choice(sharpness.key, titles, default).scrubber("Sharpness", marks))
        st.button(
            "Use on every page", on_click=trial.apply, args=(workspace,), disabled=trial.parameters == in_use
        )
    return trial


def _shape(start: tuple[float, ...]) -> Shape:
    points = [Number(f"lab.k{x + 1}", 0.0, 1.0, start[x]) for x in range(SHAPE_POINTS)]

    def keep_falling(moved: int) -> None:
        for x, point in enumerate(points):
            point.set((max if x < moved else min)(point.value, points[moved].value))

    with st.container(horizontal=True, gap="medium"):
        heights = [p.slider(f"K({x + 1})", partial(keep_falling, x), step=0.01) for x, p in enumerate(points)]
    return Shape(tuple(heights))
