"""The server's memory budget, with a pretended measure of what is in use."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from icdcore import InputError
from pages.server import budget, machine
from pages.server.budget import LIBRARIES, MB, Budget, NoRoom, budget_size


@pytest.fixture
def used(monkeypatch):
    """The pieces of memory in use."""
    monkeypatch.setattr(machine, "give_back_memory", lambda: None)
    monkeypatch.setattr(budget, "_CHECK_SECONDS", 0)
    return []


@pytest.fixture
def thousand(used):
    return Budget(1000 * MB, lambda: sum(used) * MB)


@pytest.mark.parametrize(
    ("listing", "files"),
    [
        ("0::/", {"memory.max": 2**30}),
        (
            "0::/system.slice/icd.service",
            {"system.slice/memory.max": 2**30, "system.slice/icd.service/memory.max": "max"},
        ),
        ("5:cpu:/x\n4:memory:/docker/1f", {"memory/memory.limit_in_bytes": 2**30, "cpu/x/memory.max": 1}),
    ],
)
def test_a_containers_limit_is_found(tmp_path, listing, files):
    for name, text in (
        {"proc/self/cgroup": listing} | {f"sys/fs/cgroup/{n}": t for n, t in files.items()}
    ).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert machine.memory_limit(tmp_path) == 2**30 < machine.memory_limit(tmp_path / "no container")


def test_the_budget_is_the_hosts_but_stays_within_the_limit():
    assert budget_size("300", 2000 * MB) == 300 * MB
    assert budget_size(None, 2000 * MB) == budget_size("9000", 2000 * MB) == 1600 * MB - LIBRARIES
    with pytest.raises(InputError, match="whole number"):
        budget_size("2G", 2000 * MB)


def test_work_that_could_never_fit_is_refused_with_advice(thousand):
    with pytest.raises(NoRoom, match=r"about 950 MB.*allows 900 MB.*fewer items"), thousand.reserve(950 * MB):
        pytest.fail("it started")


def test_only_as_much_is_let_go_as_the_work_needs(thousand, used):
    used += [300, 300, 300]
    thousand.reclaimers.append(lambda _: bool(used and used.pop()))
    with thousand.reserve(500 * MB):
        assert used == [300]


def test_a_full_server_refuses_large_work_and_serves_small(thousand, used):
    used.append(890)
    with pytest.raises(NoRoom, match="taken up"), thousand.reserve(100 * MB):
        pytest.fail("it started")
    with thousand.reserve(10 * MB):
        assert thousand.has_room(100 * MB) and not thousand.has_room(200 * MB)


def test_large_work_takes_turns_while_small_work_passes(thousand, used):
    order, waiting = [], threading.Event()

    def work(name, needs):
        with thousand.reserve(needs * MB, lambda *_: waiting.set()):
            order.append(name)

    with ThreadPoolExecutor(2) as pool, thousand.reserve(890 * MB):
        used.append(800)
        thousand.reclaimers.append(lambda _: order.append("cache emptied"))
        pool.submit(work, "second", 600)
        assert waiting.wait(30)
        pool.submit(work, "small", 20).result(30)
        order.append("first")
        used.clear()
    assert order == ["small", "first", "second"]


def test_work_that_outgrows_its_estimate_is_stopped(thousand, used):
    with pytest.raises(NoRoom, match="stopped"), thousand.reserve(MB) as progress:
        for _ in range(20):
            used.append(100)
            progress(0, "")
    assert sum(used) == 1100
