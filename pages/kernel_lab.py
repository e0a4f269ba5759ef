"""Kernel lab: drag the kernel, and see what changes."""

from pages.parts import takeaway, text
from pages.parts.lab import convergence, sweeping, tuning
from pages.parts.lab.controls import controls
from pages.parts.settings import tabs
from pages.parts.workspace import current

TABS = {
    "tune": ("Tune", tuning.show),
    "sweep": ("Sweep the sharpness", sweeping.show),
    "convergence": ("Watch it converge", convergence.show),
}

workspace = current()
text.page_title("What does the kernel change?")
trial = controls(workspace)
view = tabs("lab.tab", TABS, workspace, trial)
takeaway.footer(workspace, [f"result = results[{trial.measure!r}]", *view], {trial.measure: trial.parameters})
