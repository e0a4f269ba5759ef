"""A saved project opens as it was, and a file from a stranger can do no harm."""

import io
import json
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import icdcore
from icdcore import InputError, Project, Table
from icdcore.common import limits
from icdcore.project import Filters, Source, View, saved
from tests.tables import awkward_table

VERSION_1 = Path(__file__).with_name("version-1.icd")
BASKETS = [["a", "b"], ["a", "c"], [], ["b", "c", "d"]]
DAYS = pd.to_datetime(["2025-01-01", None, "2025-07-01", "2025-07-02"])
COLUMNS = {
    "whole": [2**60, 2, 3, 4],
    "real": [0.1, np.nan, np.inf, 1],
    "flag": [True, False, True, True],
    "text": ["007", None, "", "茶\n=1"],
    "no text": pd.array([None] * 4, "str"),
    "gaps": pd.array([2**60 + 1, None, 3, 4], "Int64"),
    "maybe": pd.array([True, None, False, True], "boolean"),
    "kinds": pd.Categorical([3, None, 1, 3], [3, 2, 1], ordered=True),
    "day": DAYS,
    "zoned": DAYS.tz_localize("Europe/Helsinki"),
    "utc": DAYS.tz_localize("UTC"),
    "span": DAYS - DAYS[0],
    "mixed": pd.Series([7, "7", None, ("x", 1)], dtype=object),
    2025: [1, 2, 3, 4],
}


@pytest.fixture(scope="module")
def small():
    table = Table.from_baskets(BASKETS, labels=list("xyxy"), groups={"a": "g", "b": "g", "c": "h"})
    return saved.to_bytes(Project(table, measures=["jaccard"]))


def rewritten(data, change=lambda manifest: None, files=(), compression=zipfile.ZIP_DEFLATED):
    with (
        zipfile.ZipFile(io.BytesIO(data)) as old,
        zipfile.ZipFile(out := io.BytesIO(), "w", compression) as new,
    ):
        manifest = json.loads(old.read("project.json"))
        change(manifest)
        contents = {name: old.read(name) for name in old.namelist()} | {"project.json": json.dumps(manifest)}
        for name, content in (contents | dict(files)).items():
            new.writestr(name, content)
    return out.getvalue()


def npy(values):
    np.save(out := io.BytesIO(), values)
    return out.getvalue()


def assert_same(first, second):
    assert (first.items, first.notes, first.levels) == (second.items, second.notes, second.levels)
    assert first.digest == second.digest and (first.matrix != second.matrix).nnz == 0
    pd.testing.assert_frame_equal(first.row_data, second.row_data, check_column_type=False)
    pd.testing.assert_frame_equal(first.item_data, second.item_data, check_column_type=False)


def test_every_kind_of_column_and_name_comes_back():
    plain, frame = Table.from_baskets(BASKETS), pd.DataFrame(COLUMNS)
    tagged = plain.with_groups({"a": ["x", "y"], "b": ["x"]})
    for table in Table(plain.matrix, plain.items, ["A note."], frame, frame), tagged, awkward_table():
        assert_same(Project.open(saved.to_bytes(Project(table, measures=[]))).original, table)


def test_choices_and_numbers_come_back(shop, tmp_path):
    project = Project(
        shop,
        source=Source(file="till.csv", options={"layout": "baskets"}),
        filters=Filters(merges=(("RC Cola", "Pepsi"),), min_size=2, without=("Chips",)),
        view=View(12, around="Coke"),
        measures=("icd", "balanced-icd", "probe"),
        settings={"icd": {"sharpness": 3.5, "iterations": 4}},
        pages={"item": ["Coke"]},
    )
    project.save(tmp_path / "range.icd")
    again = Project.open(tmp_path / "range.icd")
    assert_same(again.table, project.table)
    assert again.to_query() == project.to_query() and again.filters == project.filters
    for before, after in zip(project.results(), again.results(), strict=True):
        assert before.items == after.items and np.array_equal(before.values, after.values)


def test_a_project_whose_measures_refuse_it_is_still_saved():
    lone = Table.from_baskets([["a"]])
    assert Project.open(saved.to_bytes(Project(lone))).table.items == ["a"]


def test_a_failed_save_leaves_the_earlier_file(shop, tmp_path, small):
    (path := tmp_path / "range.icd").write_bytes(small)
    with pytest.raises(InputError, match="no link or file can hold"):
        Project(shop, settings={"icd": {"kernel": np.exp}}).save(path)
    with pytest.raises(InputError, match=r"end in \.icd"):
        Project(shop).save(tmp_path / "till.csv")
    assert [(file, file.read_bytes()) for file in tmp_path.iterdir()] == [(path, small)]


@given(st.data())
def test_damage_anywhere_is_refused_or_harmless(small, data):
    place = data.draw(st.integers(0, len(small) - 1))
    rest = data.draw(st.sampled_from([b"", bytes([small[place] ^ 0x55]) + small[place + 1 :]]))
    try:
        assert_same(Project.open(small[:place] + rest).table, Project.open(small).table)
    except InputError as error:
        assert "damaged" in str(error) or "limit" in str(error)


def test_a_newer_an_oversized_and_a_missing_file_are_refused(small, monkeypatch, tmp_path):
    with pytest.raises(InputError, match="newer icdcore"):
        Project.open(rewritten(small, lambda manifest: manifest.update(version=2, table=None)))
    with pytest.raises(InputError, match="no file"):
        Project.open(tmp_path / "absent.icd")
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 10**6)
    with pytest.raises(InputError, match="the limit is"):
        Project.open(rewritten(small, files={"padding": bytes(10**6)}))


class Touches:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.mark.parametrize(
    "items",
    [
        lambda _: npy([0, 1, 0, 2, 1, 2, 10**6]),
        lambda _: npy([0, 1, 0, 2, 1, 2, -1]),
        lambda _: npy([0, 1]),
        lambda _: npy(np.zeros(7, int)).replace(b"(7,), }" + b" " * 11, b"(999999999999,), }"),
        lambda path: npy(np.array([Touches(path)], object)),
        lambda path: pickle.dumps(Touches(path)),
    ],
)
def test_no_array_is_trusted_and_none_is_run(small, tmp_path, items):
    with pytest.raises(InputError, match="damaged"):
        Project.open(rewritten(small, files={"arrays/1.npy": items(tmp_path / "ran")}))
    assert not list(tmp_path.iterdir())


def test_a_file_names_no_path(small, tmp_path):
    (private := tmp_path / "private.csv").write_text("secret,b\n")
    names = {key: [str(private)] for key in ("file", "products", "groups")}
    assert Project.open(rewritten(small, lambda m: m["choices"].update(names))).table.items == list("abcd")
    zoned = {"name": "t", "kind": "zoned", "values": "t.npy", "zone": "dateutil//usr/share/zoneinfo/UTC"}
    for change in (
        lambda m: m["table"].update(row_items=str(private)),
        lambda m: m["table"]["row_data"].append(zoned),
        lambda m: m["table"]["row_data"].append(m["table"]["row_data"][0] | {"name": "twice"}),
    ):
        with pytest.raises(InputError, match="damaged"):
            Project.open(rewritten(small, change, {"t.npy": npy(DAYS.to_numpy())}))


def test_a_file_that_is_only_unpacked_and_packed_again_opens(small):
    assert icdcore.Project.open(rewritten(small, compression=zipfile.ZIP_STORED)).table.label_names == [
        "x",
        "y",
    ]


def test_a_file_of_version_1_opens_with_the_numbers_that_it_was_saved_with():
    """Part of the simulated superstore. The file is never made again: users have files like it."""
    project = Project.open(VERSION_1)
    table, yogurt = project.original, "Value strawberry yogurt 4 pots"
    assert (table.matrix.shape, table.matrix.nnz, project.table.matrix.shape) == (
        (2148, 40),
        2632,
        (1964, 39),
    )
    assert table.row_data.iloc[0].tolist() == [500005, 1207, pd.Timestamp("2025-01-01 09:08"), "Riverside"]
    assert table.item_data.iloc[0].tolist() == [234093, "Dairy", "Milk", "Value", "1 l"]
    assert (project.view, project.items[0]) == (View(8, group=("category", "Yogurt")), yogurt)
    assert project.model() is project.fitted[0]
    near = project.model().neighbours(yogurt, 3).to_frame()
    assert near["neighbour"][1] == "Value natural yogurt 150 g"
    assert near["distance"].tolist() == pytest.approx([0.668667, 0.838218, 1.032053], abs=1e-5)
    assert project.result("jaccard").values[0, 1] == pytest.approx(53 / 54)


def test_fitted_arrays_that_do_not_fit_are_refused_before_any_loop_runs():
    data = VERSION_1.read_bytes()
    with zipfile.ZipFile(VERSION_1) as archive:
        files = json.loads(archive.read("project.json"))["models"]["balanced-icd"]
        arrays = {name: np.load(io.BytesIO(archive.read(file))) for name, file in files.items()}
    changes = [(name, values.ravel()[:0]) for name, values in arrays.items()]
    changes += [(name, arrays[name] + step) for name in ("starts", "others") for step in (-1, 10**6)]
    for name, values in changes:
        with pytest.raises(InputError, match="damaged"):
            Project.open(rewritten(data, files={files[name]: npy(values)}))
