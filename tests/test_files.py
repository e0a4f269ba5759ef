"""An output never costs the user a file."""

import codecs
import os
import resource
import stat
import subprocess

import pytest

from icdcore.common.files import replacing
from tests.browser.driver import ICD

BASKETS = "café,b\ncafé,b\ncafé,c\nc\n"


@pytest.fixture
def shell(tmp_path):
    (tmp_path / "s.csv").write_text(BASKETS, "utf-8")

    def run(line, **options):
        return subprocess.run(f"{ICD} {line}", shell=True, cwd=tmp_path, capture_output=True, **options)

    return run


@pytest.mark.parametrize("line", ["- -o s.csv < s.csv", "s.csv >> s.csv", "s.csv -o link.csv"])
def test_an_input_is_never_written_to(shell, tmp_path, line):
    (tmp_path / "link.csv").symlink_to("s.csv")
    done = shell(f"distances {line}")
    assert done.returncode == 1 and b"is an input" in done.stderr
    assert (tmp_path / "s.csv").read_text("utf-8") == BASKETS


def test_a_file_gets_the_mark_that_excel_needs_and_a_pipe_does_not(shell, tmp_path):
    piped = shell("distances s.csv -m jaccard").stdout
    shell("distances s.csv -m jaccard -o named.csv")
    shell("distances s.csv -m jaccard > redirected.csv")
    assert piped.startswith('"","café"'.encode())
    for name in "named.csv", "redirected.csv":
        assert (tmp_path / name).read_bytes() == codecs.BOM_UTF8 + piped


@pytest.mark.parametrize("name", ["d.xlsx", "d.csv"])
def test_a_full_disk_gives_a_sentence_and_keeps_the_earlier_file(shell, tmp_path, name):
    shell(f"distances s.csv -m jaccard -o {name}")
    earlier = (tmp_path / name).read_bytes()
    done = shell(
        f"distances s.csv -m jaccard -o {name}",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20)),
    )
    assert done.returncode == 1 and b"Traceback" not in done.stderr
    assert f"icd: Could not write {name}".encode() in done.stderr
    assert (tmp_path / name).read_bytes() == earlier and len(list(tmp_path.iterdir())) == 2


def test_two_writers_at_once_leave_one_whole_file(tmp_path):
    path = tmp_path / "out.csv"
    with replacing(path) as first:
        first.write(b"first, ")
        first.flush()
        with replacing(path) as second:
            second.write(b"the second, which is longer")
        assert path.read_bytes() == b"the second, which is longer"
        first.write(b"whole")
    assert path.read_bytes() == b"first, whole" and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_permissions_and_links_stay(tmp_path, mode):
    real, link = tmp_path / "real.csv", tmp_path / "link.csv"
    real.touch()
    real.chmod(mode)
    link.symlink_to(real)
    with replacing(link) as out:
        assert {stat.S_IMODE(path.stat().st_mode) for path in tmp_path.iterdir()} == {mode}
        out.write(b"new")
    assert link.is_symlink() and real.read_bytes() == b"new" and stat.S_IMODE(real.stat().st_mode) == mode


def test_a_new_file_gets_the_usual_permissions_and_a_pipe_stays_one(tmp_path):
    (tmp_path / "usual").touch()
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    for name in "n" * 255, "pipe":
        with replacing(tmp_path / name) as out:
            out.write(b"new")
    assert (tmp_path / ("n" * 255)).stat().st_mode == (tmp_path / "usual").stat().st_mode
    assert os.read(reader, 9) == b"new" and (tmp_path / "pipe").is_fifo()
    os.close(reader)
