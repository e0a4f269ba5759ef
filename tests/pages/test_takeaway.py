"""The report and the script hold what the screen shows, on every page."""

import contextlib
import io
import json
import re

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import icdcore
from tests.pages.views import FILES, VIEWS

CHOICES = {
    "top": "30",
    "min_size": "2",
    "without": "Chips",
    "merge": '[["Pepsi","Coke"]]',
    "item": "Mustard",
    "icd.sharpness": "7",
    "icd.starts": "2",
    "probes": ["Lager", "Eggs"],
    "balanced-icd.kernel": "0.5_0.2_0.1_0",
    "lab.start": "random",
}


def assert_same(ours, theirs, path, seen):
    """Down to the last number. What only one side has computed so far, or keeps private, is passed over."""
    if id(ours) in seen or callable(ours):
        return
    if isinstance(ours, icdcore.Table):
        assert ours.digest == theirs.digest, path
    elif isinstance(ours, pd.DataFrame | pd.Series | pd.Index):
        assert ours.equals(theirs), path
    elif sparse.issparse(ours):
        assert (ours != theirs).nnz == 0, path
    elif isinstance(ours, list | tuple):
        for part, other in zip(ours, theirs, strict=True):
            assert_same(part, other, f"{path}[]", seen)
    elif isinstance(ours, dict):
        assert_same(list(ours.items()), list(theirs.items()), path, seen)
    elif hasattr(ours, "__dict__"):
        seen.add(id(ours))
        for name in vars(ours).keys() & vars(theirs).keys():
            if not name.startswith("_"):
                assert_same(getattr(ours, name), getattr(theirs, name), f"{path}.{name}", seen)
    else:
        np.testing.assert_equal(ours, theirs, path)


def finish_slow_work(app):
    while waiting := [button for button in app.main.button if str(button.key).startswith("run-")]:
        before = len(waiting)
        waiting[0].click().run().run()
        if len([button for button in app.main.button if str(button.key).startswith("run-")]) >= before:
            return  # It was refused, which the page says.


def words(markup):
    return re.sub("<[^>]*>", "", markup)


def components(app, name):
    found = [e.proto for e in app.main.get("bidi_component") if e.proto.component_name == f"icd_{name}"]
    return [json.loads(proto.bytes or proto.json) for proto in found]


@pytest.mark.parametrize(("page", "settings"), VIEWS, ids=str)
@pytest.mark.parametrize("data", ["supermarket", "labels"])
def test_the_script_and_the_report_equal_the_screen(open_page, page, settings, data, tmp_path, monkeypatch):
    app = open_page(page, settings | (CHOICES if data == "supermarket" else {}), FILES.get(data))
    finish_slow_work(app)
    assert not app.exception
    (tmp_path / "own.csv").write_text(FILES["labels"])
    monkeypatch.chdir(tmp_path)
    with contextlib.redirect_stdout(io.StringIO()):
        exec(app.code[-1].value, variables := {})
    assert variables["table"].digest == app.screen.workspace.table.digest
    assert variables["project"].items == app.screen.workspace.items
    for name, value in app.screen.script.values.items():
        assert_same(value, variables[name], name, set())

    if page == "data":
        return
    assert app.screen.script.values or not components(app, "chart")
    report = app.screen.files["report.html"]()
    own = report.split('<div class="part"')[1]
    markup = [e.proto.body for e in app.main.get("html")] + [c["markup"] for c in components(app, "items")]
    for body in markup:
        if not any(mark in body[:40] for mark in ("<style>", "icd-hint", "icd-buttons")):
            # A table in the report has no buttons, and only the lines that were in sight.
            assert words("<tr>".join(body.split("<tr>")[:8])) in words(own)
    charts = json.loads(report.rpartition("const charts = ")[2].partition(";\n")[0])
    assert all(chart in charts for chart in components(app, "chart"))


def test_the_report_gathers_the_screens_seen_until_a_setting_changes(open_page):
    def topics():
        return [
            part.partition('"')[0] for part in app.screen.files["report.html"]().split('data-topic="')[1:]
        ]

    app = open_page("rows", {"rows.tab": "segments"})
    app.session_state["store"].put("rows.tab", "nearest")
    app.run().switch_page("pages/data/page.py").run().switch_page("pages/items/page.py").run()
    assert topics() == ["items/neighbours", "rows/segments", "compare/", "clusters/tree"]
    app.session_state["store"].put("icd.sharpness", "3")
    app.run()
    assert topics() == ["items/neighbours", "compare/", "clusters/tree"]
