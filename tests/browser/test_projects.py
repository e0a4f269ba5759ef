"""Saving the work in the dashboard, and opening it again."""

from urllib.parse import parse_qs, urlsplit

import pytest

import icdcore
from tests.browser import driver
from tests.browser.driver import serving

CHOICES = "item=Lager&without=Chips&measures=jaccard&measures=icd&icd.sharpness=2.5&top=20"


def place(user):
    address = urlsplit(user.page.url)
    return address.path, {k: v for k, v in parse_qs(address.query).items() if k not in ("data", "file")}


def test_a_project_opens_as_it_was_saved_from_an_upload_the_command_and_python(visit, tmp_path, shop):
    saver = visit(f"clusters?{CHOICES}")
    (path := tmp_path / "range.icd").write_bytes(saver.download("supermarket.icd"))
    opener = visit("data").upload("range.icd", path.read_bytes())
    assert "Coke" in saver.text() and (opener.text(), place(opener)) == (saver.text(), place(saver))

    assert icdcore.samples.SAMPLES["supermarket"].credit.encode() in opener.download("report.html")

    with serving(path) as server:
        user = visit("", server.url)
        assert (user.text(), place(user)) == (saver.text(), place(saver))
        assert place(user.open("?item=Tea")) == ("/", {"item": ["Tea"]})
        assert "4,000" in user.go("Data").text()

    expected = icdcore.distances(shop.keep(without=["Chips"]), "icd", sharpness=2.5)
    result = icdcore.Project.open(path).result("icd")
    assert result.values == pytest.approx(expected.subset(result.items).values) and len(result.items) == 20


def test_a_damaged_project_is_refused_and_the_work_stays(visit):
    user = visit(f"clusters?{CHOICES}")
    before = place(user)
    field = user.page.locator("[class*=st-key-upload-sidebar] input[type=file]")
    field.set_input_files({"name": "range.icd", "mimeType": "application/zip", "buffer": b"PK\x03\x04 cut"})
    user.page.get_by_text("range.icd is damaged").wait_for()
    assert place(user.settle()) == before and "Coke" in user.text()


def test_a_page_left_open_over_a_restart_takes_its_next_upload(visit, monkeypatch):
    with serving() as first:
        user = visit("", first.url).upload("first.csv", "tea,jam\ntea,bun\njam,bun\n")
    monkeypatch.setattr(driver, "free_port", lambda: first.port)
    with serving():
        user.page.get_by_text("This link was made on the file “first.csv”").wait_for()
        assert "plum" in user.settle().upload("first.csv", "plum,jam\nplum,bun\njam,bun\n").text()
