"""Kernel lab: drag the kernel, and see what changes."""

from pages.lab import convergence, sweeping, tuning
from pages.lab.controls import controls
from pages.state.settings import tabs
from pages.state.workspace import current
from pages.widgets import text

TABS = {
    "tune": ("Tune", tuning.show),
    "sweep": ("Sweep the sharpness", sweeping.show),
    "convergence": ("Watch it converge", convergence.show),
}

workspace = current()
text.page_title("What does the kernel change?")
trial = controls(workspace)
tabs("lab.tab", TABS, workspace, trial)
