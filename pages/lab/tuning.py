"""Everything that the kernel changes, in one view; and against a pinned setting."""

from dataclasses import replace

import streamlit as st

from icdcore.analysis.evaluation.tuning import kernel_view, run_of, weights_of
from icdcore.analysis.pairs.disagreement import change_between
from icdcore.figures import cards, iterations
from icdcore.figures.base import colour_of
from icdcore.figures.colour_scale import Scale
from icdcore.measures.icd.run import Run
from icdcore.measures.matrix import Distances
from icdcore.project.query import kernel_from, kernel_text
from pages.lab.controls import AUTO, Trial, check_sharpness
from pages.state.settings import Text
from pages.state.workspace import Workspace
from pages.widgets import heatmaps, neighbours, text
from pages.widgets.charts import chart

_SHOWN = 8


def show(workspace: Workspace, trial: Trial) -> None:
    result, item, colour = trial.result(), workspace.item().value, colour_of(trial.measure)
    run, key, order = run_of(result), workspace.key(result), trial.order()
    top, bottom = st.columns(3), st.columns(3)
    with top[0]:
        text.label("The kernel, over the distances")
        chart(
            "kernel",
            "The kernel's curve",
            lambda: iterations.kernel_curve(kernel_view(result), colour),
            key=key,
        )
    with top[1]:
        text.label("All pairs, in a fixed order")
        heatmaps.matrix("lab", result.values, result.items, order, key)
    with top[2]:
        neighbours.item_cards(
            "lab", item, [cards.neighbours(result, item, _SHOWN, title=f"Nearest to {item}")]
        )
    with bottom[0]:
        weights = weights_of(result, item)
        text.label(f"{item} keeps {weights[item]:.0%} of its weight")
        rest = {str(name): share for name, share in weights.drop(item).head(_SHOWN).items()}
        text.html(cards.item_bars(rest, colour))
        text.caption("The items that get most of the rest.")
    with bottom[1]:
        text.label("Convergence")
        chart(
            "convergence",
            "The largest change in each iteration",
            iterations.convergence({trial.measure: run}, 246),
        )
    with bottom[2]:
        _collapse(trial, run)
    _pinned(workspace, trial, result, item)


def _collapse(trial: Trial, run: Run) -> None:
    text.label("Collapse check")
    found = run.collapse
    text.facts(
        {"on one axis": f"{found.axis_share:.0%}", "ρ with basket size": f"{found.size_correlation:.2f}"}
    )
    text.notes(
        [f"{found.verdict}.", run.sentence], "warning" if found.collapsed or not run.converged else "note"
    )
    if found.collapsed and trial.sharpness != AUTO:
        st.button(
            "Use the automatic setting", on_click=Text(f"lab.{trial.measure}.sharpness").set, args=(AUTO,)
        )


def _pinned(workspace: Workspace, trial: Trial, result: Distances, item: str) -> None:
    kernel = Text(f"lab.{trial.measure}.pin.kernel", "", kernel_from)
    sharpness = Text(f"lab.{trial.measure}.pin", "", check_sharpness)

    def pin(setting: Trial | None) -> None:
        kernel.set(kernel_text(setting.kernel) if setting else None)
        sharpness.set(setting.sharpness if setting else None)

    pinned = (
        replace(trial, kernel=kernel_from(kernel.value), sharpness=sharpness.value)
        if kernel.value and sharpness.value
        else None
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Pin this setting",
            icon=":material/push_pin:",
            on_click=pin,
            args=(trial,),
            disabled=pinned == trial,
        )
        if pinned:
            st.button("Unpin", on_click=pin, args=(None,))
        text.caption(
            f"Pinned: {pinned.words}." if pinned else "Pin a setting to compare the next one with it."
        )
    if pinned is None or pinned == trial:
        return
    before = pinned.result("pinned")
    change = workspace.derive(
        ("change", item), [before, result], lambda _: change_between(before, result, item, _SHOWN)
    )
    left, right = st.columns([1, 2])
    with left:
        text.label("Now nearer (blue) or farther (red)")
        look = {"scale": Scale.diverging(change.difference), "quantity": "change"}
        key, order = workspace.key(before, result), trial.order()
        heatmaps.matrix("difference", change.difference, result.items, order, key, zoom="lab", **look)
    with right:
        counts = {"neighbours gained": str(len(change.gained)), "lost": str(len(change.lost))}
        text.facts({"rank agreement": f"{change.rank_agreement:.2f}"} | counts)
        lists = [
            cards.neighbours(before, item, _SHOWN, dict.fromkeys(change.lost, "lost"), "Pinned"),
            cards.neighbours(result, item, _SHOWN, dict.fromkeys(change.gained, "gained"), "Now"),
        ]
        neighbours.item_cards("pinned", item, lists)
