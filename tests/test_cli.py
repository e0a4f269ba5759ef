import io
import os
import re
import shlex
import signal
import socket
import subprocess
import sys
from types import SimpleNamespace

import pandas as pd
import psutil
import pytest

import icdcore
from icdcore import cli
from icdcore.cli.launcher import server_arguments
from tests.browser.driver import ICD


@pytest.fixture
def icd(monkeypatch, capfd, tmp_path):
    """Runs the command beside `b.csv`. Gives the error message or None, the output and the notes."""
    (tmp_path / "b.csv").write_text("a,b\na,b\na,c\nc\n")
    monkeypatch.chdir(tmp_path)

    def run(line):
        monkeypatch.setattr(sys, "argv", ["icd", *shlex.split(line)])
        with pytest.raises(SystemExit) as stopped:
            cli.main()
        return stopped.value.code or None, *capfd.readouterr()

    return run


def test_distances_go_to_standard_output_and_notes_do_not(icd):
    error, out, notes = icd("distances b.csv --measure jaccard")
    frame = pd.read_csv(io.StringIO(out), index_col=0)
    assert error is None and "Note:" in notes
    assert [frame.loc["a", "b"], frame.loc["a", "c"], frame.loc["b", "c"]] == pytest.approx([1 / 3, 3 / 4, 1])


def test_a_name_that_the_terminal_cannot_show_is_escaped(tmp_path):
    (tmp_path / "b.csv").write_text("茶,jam\n茶\n", "utf-8")
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([ICD, "inspect", tmp_path / "b.csv"], env=environment, capture_output=True)
    assert done.returncode == 0 and rb"\u8336 (2), jam (1)" in done.stdout


def test_parameters_and_filters(icd):
    _, out, notes = icd("distances b.csv -m icd --sharpness 1 --iterations 1 --top 3")
    assert "Not converged" in notes and len(out.splitlines()) == 4
    assert icd("distances b.csv -m minkowski --p 1 --top 2")[1].splitlines()[1] == '"a",0,1'


def test_the_dashboards_filters(icd, tmp_path):
    assert (
        icd("distances b.csv -m jaccard --without b --min-size 2")[1]
        .splitlines()[1]
        .startswith('"a",0,0.666')
    )
    (tmp_path / "c.csv").write_text("a,b,c,d\na,b,c\na,b\na\n")
    assert icd("distances c.csv -m jaccard --top 1 --always d")[1].splitlines()[1] == '"a",0,0.75'
    assert icd("distances c.csv -m jaccard --max-size 2")[1].splitlines()[1] == '"a",0,0.5'


def test_inspect_and_a_reading_option(icd, tmp_path):
    assert "4 rows (0 empty), 3 items, 7 ones" in icd("inspect b.csv")[1]
    (tmp_path / "till.csv").write_text("who,day,what\n1,mon,tea\n1,tue,jam\n1,tue,tea\n2,mon,tea\n")
    assert "3 rows" in icd("inspect till.csv --layout long --basket who --basket day --item what")[1]


def test_neighbours_and_clusters(icd, tmp_path):
    neighbours = pd.read_csv(io.StringIO(icd("neighbours b.csv a -m jaccard -n 1")[1]))
    assert neighbours.to_numpy().tolist() == [["jaccard", 1, "b", pytest.approx(1 / 3)]]
    clusters = pd.read_csv(io.StringIO(icd("clusters b.csv -m jaccard -n 2")[1]))
    assert sorted(clusters.groupby("cluster")["item"].sum()) == ["ab", "c"]
    icd("clusters b.csv -m jaccard -o tree.nwk")
    assert "'c':0.875" in (tmp_path / "tree.nwk").read_text()
    icd("distances b.csv -m jaccard -o d.xlsx")
    assert pd.read_excel(tmp_path / "d.xlsx", index_col=0, engine="openpyxl").loc["a", "c"] == 0.75


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("distances b.csv -m nope", "no measure 'nope'"),
        ("distances b.csv -m jaccard --sharpness 2", "--sharpness does not apply to jaccard"),
        ("distances b.csv -m icd --iterations many", "--iterations cannot be 'many'"),
        ("distances b.csv -o b.csv", "is an input"),
        ("distances b.csv -o missing/d.csv", "no folder"),
        ("report b.csv -o report.pdf", "must end in .html"),
        ("neighbours b.csv zebra", "no item 'zebra'"),
        ("neighbours b.csv --within aisle", "no column 'aisle'"),
        ("neighbours b.csv -m jaccard -m probe", "take one --measure"),
        ("neighbours b.csv --where store", "as in --where store=12"),
        ("neighbours b.csv --from 2025", "no time"),
        ("neighbours b.csv --item-key sku", "need --item-data"),
        ("neighbours b.csv --item-data absent.csv", "no file absent.csv"),
        ("distances b.csv --top 0", "at least 1"),
        ("save b.csv -o b.zip", "must end in .icd"),
        ("clusters b.csv -m probe --linkage ward", "Euclidean"),
    ],
)
def test_mistakes_get_one_sentence_and_lose_nothing(icd, tmp_path, line, message):
    assert message in icd(line)[0]
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("b.csv", "a,b\na,b\na,c\nc\n")]


@pytest.mark.parametrize("arguments", ["--help", "distances --help"])
def test_help_imports_nothing_heavy(arguments):
    code = "import sys, icdcore.cli\ntry: icdcore.cli.main()\nfinally: print(*sys.modules, file=sys.stderr)"
    done = subprocess.run([sys.executable, "-c", code, *arguments.split()], capture_output=True, text=True)
    assert "Usage: icd" in done.stdout
    assert not {"numpy", "scipy", "pandas", "numba", "pyarrow", "streamlit", "plotly"} & set(
        done.stderr.split()
    )


def test_another_host_is_allowed_by_name_and_never_by_wildcard():
    assert "--server.allowedHosts=teacher.example" in server_arguments(None, "teacher.example", True)
    assert not any("*" in argument for argument in server_arguments(None, "0.0.0.0", True))


def test_the_local_names_stay_allowed_beside_a_proxys(monkeypatch):
    monkeypatch.setenv("STREAMLIT_SERVER_ALLOWED_HOSTS", "icd.example.edu")
    allowed = {argument.partition("allowedHosts=")[2] for argument in server_arguments(None, None, True)}
    assert {"icd.example.edu", "127.0.0.1", "localhost"} <= allowed


def test_the_address_shown_to_a_room_is_that_of_a_real_card(monkeypatch):
    cards = {"lo": "127.0.0.1", "eth0": "10.0.0.2", "wlan0": "192.168.1.7", "docker0": "172.17.0.1"}
    addresses = {card: [SimpleNamespace(family=socket.AF_INET, address=at)] for card, at in cards.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: {c: SimpleNamespace(isup=c != "eth0") for c in cards})
    assert "--browser.serverAddress=192.168.1.7" in server_arguments(None, "0.0.0.0", True)


@pytest.mark.parametrize(
    ("line", "moment", "status"),
    [
        ("--no-browser", ("import", "typer"), 0),
        ("--no-browser", ("import", "streamlit"), 0),
        ("distances b.csv -m jaccard", ("import", "numpy"), 130),
        ("distances b.csv -m jaccard -o d.csv", ("os.rename", ".partial"), 130),
    ],
)
def test_ctrl_c_ends_it_quietly_at_any_moment(icd, tmp_path, line, moment, status):
    code = f"""
import signal, sys
from icdcore.cli import main
def interrupt(event, about):
    if event == {moment[0]!r} and {moment[1]!r} in str(about[0]):
        try: signal.raise_signal({int(signal.SIGINT)})
        except BaseException: pass  # As some libraries do while they load.
sys.addaudithook(interrupt)
main()"""
    done = subprocess.run([sys.executable, "-c", code, *line.split()], capture_output=True, timeout=120)
    assert done.returncode == status and b"Traceback" not in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["b.csv"]


SHOP = "till.csv --customer customer --time time --item-data products.csv"


@pytest.fixture
def store(icd, tmp_path):
    """The table that `SHOP` names."""
    for name, content in zip(
        ("till.csv", "products.csv"), icdcore.samples.superstore_files(0, 600), strict=True
    ):
        (tmp_path / name).write_bytes(content)
    return icdcore.read("till.csv", customer="customer", time="time").with_item_data("products.csv")


def test_every_items_neighbours_are_those_of_python(icd, store):
    error, _, notes = icd(f"neighbours {SHOP} --within category -n 3 -o near.csv")
    expected = icdcore.neighbours(store, "balanced-icd", count=3, within="category")
    assert error is None and expected.sentence in notes
    written = pd.read_csv("near.csv")
    assert list(written) == list(expected.to_frame())
    for column in "item", "neighbour id", "distance", "confidence":
        assert written[column].tolist() == pytest.approx(expected.to_frame()[column].tolist())
    category = pd.read_csv("products.csv", index_col="product")["category"]
    assert category[written["item id"]].tolist() == category[written["neighbour id"]].tolist()


def test_an_item_by_its_id_with_the_products_columns_chosen(icd, store):
    sku = store.ids[store.counts.argmax()]
    line = f"neighbours {SHOP} {sku} --item-key product --item-name brand --item-name size -m cosine"
    written = pd.read_csv(io.StringIO(icd(f"{line} --item-level brand --within brand")[1]))
    brand = pd.read_csv("products.csv", index_col="product")["brand"]
    assert set(brand[written["id"]]) == {brand[sku]} and written["item"].str.startswith(brand[sku]).all()


def test_row_filters_change_the_distances_and_a_view_does_not(icd, store):
    def matrix(options):
        return pd.read_csv(io.StringIO(icd(f"distances {SHOP} -m cosine {options}")[1]), index_col=0)

    whole, department = icdcore.distances(store, "cosine").to_frame(), store.item_data["department"][0]
    for options in "--show 9", f"--around {store.ids[0]} --show 9":
        view = matrix(options)
        assert len(view) == 9 and view.to_numpy() == pytest.approx(whole.loc[view.index, view.index])
    members = (store.item_data["department"] == department).sum()
    assert len(matrix(shlex.quote(f"--view=department={department}"))) == members
    first, second = store.row_data["customer"].value_counts().index[:2]
    rows = store.where("customer", [first, second]).during("2025-02", "2025-11")
    filtered = matrix(f"--where customer={first} --where customer={second} --from 2025-02 --to 2025-11")
    assert filtered.to_numpy() == pytest.approx(icdcore.distances(rows, "cosine").values)


def test_a_saved_project_stands_for_its_file_and_options(icd, tmp_path):
    choices = "-m icd --sharpness 2 --iterations 3 --min-size 2"
    assert "contains the data" in icd(f"save b.csv {choices} -o b.icd")[2]
    direct, other = icd(f"distances b.csv {choices}")[1], icd("distances b.csv -m jaccard --min-size 2")[1]
    (tmp_path / "b.csv").unlink()
    assert icd("distances b.icd")[1] == direct != other == icd("distances b.icd -m jaccard")[1]
    assert "A saved project on b.csv.\n3 rows" in icd("inspect b.icd")[1]
    assert "reading options do not apply" in icd("distances b.icd --layout long")[0]


def test_a_question_comes_with_answers_to_paste(icd, tmp_path):
    lines = [f"{n // 3},0{1 + n // 3 % 9}/0{1 + n // 6 % 9}/2025,{'abcde'[n % 5]}" for n in range(54)]
    (tmp_path / "till.csv").write_text("\n".join(["order,sold on,item", *lines]))
    question = icd("save till.csv --time 'sold on' -o till.icd")[0]
    months = set()
    for answer in re.findall(r"^ +(--.*)", question, re.M):
        assert icd(f"save till.csv {answer} -m jaccard -o till.icd")[0] is None
        times = icdcore.Project.open("till.icd").table.times
        months.add(times is not None and times[1].month)
    assert months >= {1, 2} and "=" not in question
