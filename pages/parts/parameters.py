"""Each measure's parameters, as settings that every page shares."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from icdcore.common.errors import pluralise
from icdcore.measures import MEASURES
from icdcore.measures.icd import step_of
from icdcore.measures.icd.iteration import SHARPNESS_RANGE
from icdcore.measures.icd.kernels import FORMULAS, KERNELS, Shape
from icdcore.measures.registry import Parameter
from icdcore.table import Table
from pages.parts.settings import Choice, Number, Several, Text

KERNEL_TITLES = {name: f"{name.capitalize()}: {FORMULAS[name]}" for name in KERNELS}
SHAPE_POINTS = 4


def kernel_from(text: str) -> str | Shape:
    """A kernel's name, or the heights of its control points. Nothing typed is ever evaluated."""
    if text in KERNELS:
        return text
    try:
        heights = tuple(float(part) for part in text.split("_"))
        if len(heights) == SHAPE_POINTS:
            return Shape(heights)
    except ValueError:
        pass
    raise ValueError("there is no such kernel")


def kernel_text(kernel: str | Shape) -> str:
    return kernel if isinstance(kernel, str) else "_".join(f"{height:g}" for height in kernel.heights)


class Iteration:
    """The settings of `icd` or `balanced-icd`. A sharpness or a count of 0 stands for automatic."""

    def __init__(self, measure: str, preset: Mapping[str, Any]) -> None:
        self.measure = measure
        self.kernel = Text(f"{measure}.kernel", step_of(measure).default_kernel, kernel_from)
        self.sharpness = Number(
            f"{measure}.sharpness", 0.0, SHARPNESS_RANGE[1], float(preset.get("sharpness", 0))
        )
        self.iterations = Number(f"{measure}.iterations", 0, 200, int(preset.get("iterations", 0)))
        self.starts = Number(f"{measure}.starts", 0, 10, 0)

    def parameters(self) -> dict[str, Any]:
        given = {
            "kernel": None if self.kernel.value == self.kernel.default else kernel_from(self.kernel.value),
            "sharpness": self.sharpness.value and max(self.sharpness.value, SHARPNESS_RANGE[0]),
            "iterations": self.iterations.value,
            "start": "random" if self.starts.value else None,
            "starts": self.starts.value,
        }
        return {name: value for name, value in given.items() if value}

    def use(self, kernel: str | Shape | None = None, sharpness: float = 0.0, iterations: int = 0) -> None:
        """With no arguments, the automatic setting."""
        self.kernel.set(kernel_text(kernel) if kernel else None)
        self.sharpness.set(float(sharpness))
        self.iterations.set(iterations)

    def controls(self) -> None:
        with st.container(horizontal=True, gap="xsmall"):
            st.button("Auto", on_click=self.use, key=f"auto-{self.measure}")
            if self.measure == "icd":
                st.button("As published", on_click=self.use, args=(None, 1.0), help="1/(1+x) at sharpness 1")
        kernel = self.kernel.value
        kernels = KERNEL_TITLES | ({} if kernel in KERNELS else {kernel: "Shaped in the lab"})
        Choice(self.kernel.key, kernels, self.kernel.default).select("Kernel")
        self.sharpness.input("Sharpness (0: auto)", step=1.0, format="%g")
        self.iterations.input("Iterations (0: until it settles)")
        self.starts.input("Random starts (0: equal distances)")


def probe_settings(table: Table) -> tuple[Several, Several, dict[str, list[str]]]:
    """The probes chosen one by one, the groups chosen as probes, and each group's items."""
    members = table.groups.members(table.items) if table.groups else {}
    return (
        Several("probes", dict.fromkeys(table.items).keys()),
        Several("probe.groups", members.keys()),
        members,
    )


def parameters_of(measure: str, table: Table, preset: Mapping[str, Any]) -> dict[str, Any]:
    """Only those that differ from the defaults, so that equal requests have equal keys."""
    if MEASURES[measure].iterated:
        return Iteration(measure, preset).parameters()
    if measure == "probe":
        items, groups, members = probe_settings(table)
        probes = {*items.value, *(item for group in groups.value for item in members[group])}
        return {"probes": sorted(probes)} if probes else {}
    menus = _menus(measure).items()
    return {p.name: p.parse(menu.value) for p, menu in menus if menu.value != menu.default}


def _menus(measure: str) -> dict[Parameter, Choice]:
    return {p: Choice(f"{measure}.{p.name}", p.choices) for p in MEASURES[measure].parameters if p.choices}


def controls(measure: str, preset: Mapping[str, Any]) -> None:
    if MEASURES[measure].iterated:
        Iteration(measure, preset).controls()
    for parameter, menu in _menus(measure).items():
        menu.select(parameter.name, help=parameter.help)


def has_controls(measure: str) -> bool:
    """Probes are chosen on the Items page, beside the neighbours that they change."""
    return MEASURES[measure].iterated or bool(_menus(measure))


def describe(parameters: Mapping[str, Any]) -> str:
    def words(name: str, value: Any) -> str:
        if name == "probes":
            return pluralise(len(value), "chosen probe")
        return (
            f"{name} {f'{value:.4g}' if isinstance(value, float) else 'shaped' if callable(value) else value}"
        )

    return ", ".join(words(name, value) for name, value in parameters.items())
