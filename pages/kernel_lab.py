"""Kernel lab: drag the kernel, and see what changes."""

from pages.parts import takeaway, text
from pages.parts.lab import convergence, sweeping, tuning
from pages.parts.lab.controls import controls
from pages.parts.settings import Choice
from pages.parts.workspace import current

TABS = {
    "tune": ("Tune", tuning.show),
    "sweep": ("Sweep the sharpness", sweeping.show),
    "convergence": ("Watch it converge", convergence.show),
}

workspace = current()
text.page_title("What does the kernel change?")
trial = controls(workspace)
tab, place = Choice("lab.tab", {name: title for name, (title, _) in TABS.items()}).tabs()
with place:
    view = TABS[tab][1](workspace, trial)
takeaway.python(workspace, [f"result = results[{trial.measure!r}]", *view], {trial.measure: trial.parameters})
