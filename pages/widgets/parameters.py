"""Each measure's settings, which every page shares."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from icdcore.common.errors import pluralise
from icdcore.measures import MEASURES
from icdcore.measures.icd import default_kernel
from icdcore.measures.icd.iteration import SHARPNESS_RANGE
from icdcore.measures.icd.kernels import FORMULAS, KERNELS
from icdcore.project.query import kernel_text
from pages.state.binding import button
from pages.state.settings import Choice, Number
from pages.state.store import store
from pages.state.workspace import TITLES, Workspace
from pages.widgets import text

_KERNEL_TITLES = {name: f"{name.capitalize()}: {FORMULAS[name]}" for name in KERNELS}


def use(workspace: Workspace, measure: str, parameters: Mapping[str, Any]) -> None:
    """From a callback: exactly these on every page, and in the lab. With none, the automatic setting."""
    workspace.change(settings={**workspace.settings, measure: parameters})
    forget_trial(measure)


def forget_trial(measure: str) -> None:
    """The lab starts again from the setting in use."""
    trial = {f"lab.{measure}.{name}" for name in ("kernel", "sharpness")}
    store().forget(lambda key: key in trial or key.startswith("lab.k"))


def published(workspace: Workspace) -> dict[str, Any]:
    """The paper's ICD. On its own nine rows, that means stopping where it did."""
    return {"sharpness": 1.0, **workspace.source.preset.get("icd", {})}


def panel(workspace: Workspace) -> None:
    # Probes are chosen on the Items page, beside the neighbours that they change.
    tunable = [m for m in workspace.measures if MEASURES[m].iterated or _menus(m)]
    for measure in tunable:
        folded = st.expander(f"{TITLES[measure]} settings", key=f"panel-{measure}", on_change="rerun")
        if folded.open:
            with folded:
                if MEASURES[measure].iterated:
                    _iteration(workspace, measure)
                for name, (menu, about) in _menus(measure).items():
                    menu.select(name, help=about)
    # A setting away from its default changes every page, so it is always in sight.
    for measure in workspace.measures:
        if given := workspace.parameters(measure):
            text.caption(f"{TITLES[measure]}: {describe(given)}")


def describe(parameters: Mapping[str, Any]) -> str:
    def words(name: str, value: Any) -> str:
        if name == "probes":
            return pluralise(len(value), "chosen probe")
        shown = f"{value:.4g}" if isinstance(value, float) else "shaped" if callable(value) else value
        return f"{name} {shown}"

    return ", ".join(words(name, value) for name, value in parameters.items())


def _iteration(workspace: Workspace, measure: str) -> None:
    preset, usual = workspace.source.preset.get(measure, {}), default_kernel(measure)
    with st.container(horizontal=True, gap="xsmall"):
        button("Auto", f"auto-{measure}", partial(use, workspace, measure, {}))
        if measure == "icd":
            button(
                "As published",
                "published",
                partial(use, workspace, measure, published(workspace)),
                help="1/(1+x) at sharpness 1",
            )

    def then() -> None:
        forget_trial(measure)

    kernel = kernel_text(workspace.parameters(measure).get("kernel", usual))
    kernels = _KERNEL_TITLES | ({} if kernel in KERNELS else {kernel: "Shaped in the lab"})
    Choice(f"{measure}.kernel", kernels, usual).select("Kernel", then)
    Number(f"{measure}.sharpness", 0.0, SHARPNESS_RANGE[1], float(preset.get("sharpness", 0))).input(
        "Sharpness (0: auto)", then, step=1.0, format="%g"
    )
    Number(f"{measure}.iterations", 0, 200, preset.get("iterations", 0)).input("Iterations (0: auto)")
    if any(parameter.name == "starts" for parameter in MEASURES[measure].parameters):
        Number(f"{measure}.starts", 0, 10, 0).input("Random starts (0: equal distances)")


def _menus(measure: str) -> dict[str, tuple[Choice, str]]:
    listed = [parameter for parameter in MEASURES[measure].parameters if parameter.choices]
    return {p.name: (Choice(f"{measure}.{p.name}", p.choices), p.help) for p in listed}
