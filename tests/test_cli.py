import io
import os
import subprocess
import sys

import pandas as pd
import pytest

from icdcore import cli
from icdcore.cli.launcher import server_arguments
from tests.browser.driver import ICD


@pytest.fixture
def icd(monkeypatch, capfd, tmp_path):
    """Runs the command beside `b.csv`. Gives the error message or None, the output and the notes."""
    (tmp_path / "b.csv").write_text("a,b\na,b\na,c\nc\n")
    monkeypatch.chdir(tmp_path)

    def run(line):
        monkeypatch.setattr(sys, "argv", ["icd", *line.split()])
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
