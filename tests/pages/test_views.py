"""Every view, on ordinary and on degenerate data, and the script that it offers."""

import contextlib
import io

import pytest

import icdcore
from tests.pages.views import FILES, VIEWS
from tests.tables import AWKWARD

every_view = pytest.mark.parametrize(("file", "settings"), VIEWS, ids=lambda value: str(value))


def words(app):
    return " ".join(element.proto.body for element in app.get("html") if "<style>" not in element.proto.body)


def run_script(app):
    out, variables = io.StringIO(), {}
    with contextlib.redirect_stdout(out):
        exec(app.code[0].value, variables)
    return out.getvalue(), variables


@every_view
@pytest.mark.parametrize("data", FILES)
def test_every_view_draws_and_its_script_runs(open_page, file, settings, data, tmp_path, monkeypatch):
    app = open_page(file, settings | {"measures": list(icdcore.MEASURES)}, FILES[data])
    assert 'role="alert"' not in words(app)
    (tmp_path / "own.csv").write_text(FILES[data])
    monkeypatch.chdir(tmp_path)
    table = run_script(app)[1]["table"]
    assert table.digest == app.screen.workspace.table.digest
    assert data != "awkward names" or table.items == AWKWARD


@every_view
def test_one_item_gets_a_sentence_and_no_crash(open_page, file, settings):
    app = open_page(file, settings, "a,y,z\n1,0,0\n1,0,0\n0,0,0\n")
    assert ("Left out 2 items" if file == "data" else "too few items") in words(app)


@every_view
@pytest.mark.parametrize("measures", [["edit"], ["jaccard"], [""]])
def test_any_choice_of_measures_draws_or_says_what_is_missing(open_page, file, settings, measures):
    app = open_page(file, settings | {"measures": measures})
    assert app.code or "sidebar" in words(app) or "two measures" in words(app)


def test_the_script_reproduces_the_numbers_shown(open_page):
    settings = {
        "top": "30",
        "min_size": "2",
        "without": "Chips",
        "icd.sharpness": "7",
        "probes": ["Lager", "Eggs"],
    }
    settings |= {"balanced-icd.kernel": "0.5_0.2_0.1_0", "view": "disagree", "merge": '[["Pepsi","Coke"]]'}
    app = open_page("compare", settings)
    printed, variables = run_script(app)
    shown = app.screen.script.values["pairs"].head(10)
    assert len(variables["project"].items) == 30 and variables["project"].result("icd").run.sharpness == 7
    assert variables["comparison"].pairs("disagree", limit=10)[shown.columns].equals(shown)
    assert f"{shown['icd'][0]:.6f}" in printed


def test_the_paper_opens_as_published_and_says_that_it_has_not_converged(open_page):
    app = open_page("compare", {"data": "paper", "by": "icd", "rare": "0"})
    assert app.screen.script.values["pairs"].loc[0, ["item A", "item B", "icd"]].tolist() == [
        "A",
        "B",
        pytest.approx(0.032, abs=6e-4),
    ]
    assert "Not converged" in words(app)


def test_returning_computes_nothing_and_a_hidden_tab_nothing_at_all(open_page, monkeypatch):
    from pages.server.cache import CACHE

    computed = []
    store = CACHE.store
    monkeypatch.setattr(CACHE, "store", lambda key, value: computed.append(repr(key)) or store(key, value))
    app = open_page("clusters", {"top": "23"})
    assert computed and not any(
        name in key for key in computed for name in ("'map'", "mantel", "axioms", "'probe'")
    )
    app.switch_page("pages/compare/page.py").run()
    computed.clear()
    app.switch_page("pages/clusters/page.py").run().switch_page("pages/compare/page.py").run()
    assert computed == []
