"""A cache of compiled loops that cannot be used costs only a wait."""

import os
import subprocess
import sys

LOOP = """
from icdcore.compiled.jit import compiled

@compiled
def double(x):
    return 2 * x

print(double(21), sum(double.stats.cache_hits.values()))
"""


def run(folder, **environment):
    """The answer, and whether the loop came from the cache."""
    kept = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    done = subprocess.run([sys.executable, folder / "loop.py"], env=kept | environment, capture_output=True)
    assert not done.stderr
    return done.stdout.split()


def test_a_truncated_cache_is_made_again(tmp_path):
    (tmp_path / "loop.py").write_text(LOOP)
    assert run(tmp_path) == [b"42", b"0"]
    for pattern in "*.nbi", "*.nbc":
        (file,) = tmp_path.rglob(pattern)
        file.write_bytes(file.read_bytes()[:50])
        assert run(tmp_path) == [b"42", b"0"]
    assert run(tmp_path) == [b"42", b"1"]


def test_loops_run_where_no_folder_can_be_written(tmp_path):
    (tmp_path / "loop.py").write_text(LOOP)
    (blocked := tmp_path / "__pycache__").touch()  # A file where a folder must go stops root too.
    assert run(tmp_path, HOME=str(blocked), XDG_CACHE_HOME=str(blocked)) == [b"42", b"0"]
    assert not list(tmp_path.rglob("*.nbi"))
