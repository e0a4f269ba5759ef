"""Everything that the kernel changes, in one view; and against a pinned setting."""

from dataclasses import replace
from functools import partial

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
from pages.state.binding import button
from pages.state.settings import Text
from pages.state.workspace import Workspace
from pages.widgets import heatmaps, neighbours, text
from pages.widgets.charts import chart

_SHOWN = 8


def show(workspace: Workspace, trial: Trial) -> None:
    result, item, colour = trial.result(), workspace.item().value, colour_of(trial.measure)
    run, key = run_of(result), workspace.key(result)
    workspace.compute("nearest", result.neighbours, item, _SHOWN)
    pinned = _pin(trial)
    with st.container(key="pinned"):  # Always there, so that the charts below it are not drawn anew.
        if pinned:
            _against(workspace, trial, pinned.result("pinned"), result, item)
    top, bottom = st.columns(3), st.columns(3)
    with top[0]:
        text.label("The kernel, over the distances")
        chart("kernel", "The kernel", lambda: iterations.kernel_curve(kernel_view(result), colour), key=key)
    with top[1]:
        text.label("All pairs, in a fixed order")
        heatmaps.matrix("lab", result.values, result.items, trial.order(), key)
    with top[2]:
        nearest = cards.neighbours(result, item, _SHOWN, title=f"Nearest to {item}")
        neighbours.item_cards("lab", item, [nearest])
    with bottom[0]:
        weights = workspace.compute("weights", weights_of, result, item)
        text.label(f"{item} keeps {weights[item]:.0%} of its weight")
        rest = {str(name): share for name, share in weights.drop(item).head(_SHOWN).items()}
        text.html(cards.item_bars(rest, colour) + '<p class="icd-caption">These get most of the rest.</p>')
    with bottom[1]:
        text.label("Convergence")
        changes = iterations.convergence({trial.measure: run}, 246)
        chart("convergence", "The largest change in each iteration", changes)
    with bottom[2]:
        _collapse(trial, run)


def _collapse(trial: Trial, run: Run) -> None:
    text.label("Does it say more than basket size?")
    found = run.collapse
    text.facts(
        {"on one axis": f"{found.axis_share:.0%}", "ρ with basket size": f"{found.size_correlation:.2f}"}
    )
    text.notes(
        [f"{found.verdict}.", run.sentence], "warning" if found.collapsed or not run.converged else "note"
    )
    if found.collapsed and trial.sharpness != AUTO:
        sharpness = Text(f"lab.{trial.measure}.sharpness")
        st.button("Use the automatic setting", on_click=sharpness.set, args=(AUTO,))


def _pin(trial: Trial) -> Trial | None:
    """The pinned setting, unless it is the one being tried."""
    kernel = Text(f"lab.{trial.measure}.pin.kernel", "", kernel_from)
    sharpness = Text(f"lab.{trial.measure}.pin", "", check_sharpness)

    def pin(setting: Trial | None) -> None:
        kernel.set(kernel_text(setting.kernel) if setting else None)
        sharpness.set(setting.sharpness if setting else None)

    pinned = None
    if kernel.value and sharpness.value:
        pinned = replace(trial, kernel=kernel_from(kernel.value), sharpness=sharpness.value)
    with st.container(horizontal=True, vertical_alignment="center"):
        icon = ":material/push_pin:"
        button("Pin this setting", "lab-pin", partial(pin, trial), icon=icon, disabled=pinned == trial)
        if pinned:
            st.button("Unpin", on_click=pin, args=(None,))
            text.caption(f"Pinned: {pinned.words}.")
        else:
            text.hint("Pin a setting to compare the next one with it.")
    return None if pinned == trial else pinned


def _against(workspace: Workspace, trial: Trial, before: Distances, now: Distances, item: str) -> None:
    change = workspace.compute("change", change_between, before, now, item, _SHOWN)
    kept = min(_SHOWN, len(now) - 1) - len(change.lost)
    text.say(
        f"{item} keeps {kept} of its {kept + len(change.lost)} nearest. "
        f"Over all pairs, the two orders correlate at {change.rank_agreement:.2f}."
    )
    left, right = st.columns([1, 2])
    with left:
        text.label("Now nearer (blue) or farther (red)")
        look = {"scale": Scale.diverging(change.difference), "quantity": "change"}
        key = workspace.key(before, now)
        heatmaps.matrix("difference", change.difference, now.items, trial.order(), key, zoom="lab", **look)
    with right:
        lists = [
            cards.neighbours(before, item, _SHOWN, dict.fromkeys(change.lost, "lost"), "Pinned"),
            cards.neighbours(now, item, _SHOWN, dict.fromkeys(change.gained, "gained"), "Now"),
        ]
        neighbours.item_cards("pinned", item, lists)
