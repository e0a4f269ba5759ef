"""Thirty pupils share one loopback server with three analysts, who bring large files and close their tabs."""

import json
import re
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from threading import Barrier
from typing import Any

import numpy as np
import psutil

import icdcore
from benchmarks.client import Client, open_tab
from benchmarks.timing import data_file, duration, header, row
from pages.server.budget import LIBRARIES
from tests.browser.driver import serving

PUPILS, ANALYSTS, SECONDS, BUDGET_MB = 30, 3, 300, 1500
_VIEWS = 300, 300, 1000, 3000, 10_000  # The last is past the budget.
_PAGES = "", "data", "items", "clusters", "rows", "lab", "learn"
# The real command, with a line in its log for everything that the cache has to compute.
_LOGGED = """
import hashlib, sys, icdcore.cli, icdcore.common.home
sys.path.insert(0, str(icdcore.common.home.APP_FOLDER))
from pages.server.cache import CACHE
store = CACHE.store
def logged(key, value):
    sys.stdout.write(f"computed {hashlib.md5(repr(key).encode()).hexdigest()}\\n")
    sys.stdout.flush()
    store(key, value)
CACHE.store = logged
icdcore.cli.main()
"""


@dataclass
class Record:
    number: int
    waits: list[tuple[str, float]] = field(default_factory=list)
    # The file, the sharpness, and the distances shown.
    answers: list[tuple[bytes | None, str, list[str]]] = field(default_factory=list)
    refused: bool = False  # Whether the latest page was.
    events: Counter[str] = field(default_factory=Counter)

    def do(self, client: Client, kind: str, action: Any, *arguments: Any) -> None:
        start = time.perf_counter()
        action(*arguments)
        self.waits.append((kind, time.perf_counter() - start))
        sent = client.sent
        refused = re.search(rb"server allows|memory is taken|memory ran short", sent)
        self.events["foreign"] += any(int(n) != self.number for n in re.findall(rb"pupil-(\d+)-", sent))
        self.refused = bool(refused)
        self.events["refused"] += self.refused
        self.events["fault"] += b"Something went wrong" in sent or (
            b"icd-notes icd-error" in sent and not refused
        )


def attend(url: str, number: int, baskets: list[list[str]], opened: Barrier) -> Record:
    random, record, file = np.random.default_rng(number), Record(number), None
    with open_tab(url) as client:
        do = partial(record.do, client)
        do("Open, all at once", client.run, "lab")
        opened.wait()
        end = time.monotonic() + SECONDS
        while time.monotonic() < end:
            time.sleep(random.exponential(3))
            draw = random.random()
            if draw < 0.1 and client.page != "learn":  # It has no sidebar.
                rows = random.choice(len(baskets), 3000)
                lines = (",".join(f"pupil-{number}-{name}" for name in baskets[r]) for r in rows)
                file = "\n".join(lines).encode()
                do("Upload", client.upload, "baskets.csv", file)
            elif draw < 0.4 or client.page != "lab" or record.refused:
                do("Change page", client.run, random.choice(_PAGES) if client.page == "lab" else "lab")
            else:
                sharpness = random.choice(
                    json.loads(client.component("set-lab.icd.sharpness").json)["values"]
                )
                do("Slider", client.slide, "set-lab.icd.sharpness", sharpness)
                if not record.refused:
                    shown = json.loads(client.component("clickable-lab").json)["markup"]
                    record.answers.append((file, sharpness, re.findall(r"<data>(.*?)</data>", shown)))
    return record


def analyse(url: str, number: int, lines: list[bytes], opened: Barrier) -> Record:
    """Each tab has a file of its own, so that the cache spares it nothing."""
    random, record = np.random.default_rng(number), Record(number)
    opened.wait()
    end = time.monotonic() + SECONDS
    while time.monotonic() < end:
        with open_tab(url, f"top={random.choice(_VIEWS)}") as client:
            client.run("")
            file = b"\n".join(lines[random.integers(1000) :])
            record.do(client, "Large table: upload and compare", client.upload, "retail.dat", file)
            for page in "items", "clusters":
                time.sleep(random.exponential(3))
                record.do(client, "Large table: change page", client.run, page)
        record.events["closed"] += 1
    return record


def is_right(default: icdcore.Table, file: bytes | None, sharpness: str, shown: list[str]) -> bool:
    table = icdcore.read(file) if file else default
    result = icdcore.distances(table, "icd", sharpness=sharpness if sharpness == "auto" else float(sharpness))
    return shown == [f"{d:.3f}" for d in result.neighbours(table.items[table.counts.argmax()], 8)["distance"]]


def main() -> None:
    path = data_file("public/groceries.csv")
    table = icdcore.read(path)
    baskets = [table.basket(number) for number in range(table.row_count)]
    lines = data_file("public/retail.dat").read_bytes().splitlines()

    def command(port: int) -> list[str]:
        return [sys.executable, "-c", _LOGGED, str(path), "--port", str(port), "--no-browser"]

    with (
        serving(command=command, environment={"ICD_MEMORY_MB": str(BUDGET_MB)}) as server,
        ThreadPoolExecutor(PUPILS + ANALYSTS) as pool,
    ):
        at_opening: list[str] = []
        opened = Barrier(
            PUPILS + ANALYSTS, lambda: at_opening.extend(re.findall(r"computed (\w+)", server.log())), 300
        )
        visits = [pool.submit(attend, server.url, number, baskets, opened) for number in range(PUPILS)]
        visits += [pool.submit(analyse, server.url, PUPILS + n, lines, opened) for n in range(ANALYSTS)]
        memory = []
        while not all(visit.done() for visit in visits):
            memory.append(psutil.Process(server.pid).memory_info().rss / 2**20)
            time.sleep(0.1)
        if "Traceback" in (log := server.log()):
            print(log[log.index("Traceback") :][:5000], file=sys.stderr)
        records = [visit.result() for visit in visits]

    header("Action", "Count", "Median wait", "95th percentile")
    waits = [wait for record in records for wait in record.waits]
    for kind in dict.fromkeys(kind for kind, _ in waits):
        seconds = [wait for its_kind, wait in waits if its_kind == kind]
        row(kind, len(seconds), *map(duration, np.percentile(seconds, [50, 95])))
    answers = [answer for record in records for answer in record.answers]
    wrong = sum(not is_right(table, *answer) for answer in answers)
    again = sum(count - 1 for count in Counter(re.findall(r"computed (\w+)", log)).values())
    pupils, analysts = (
        sum((r.events for r in part), Counter[str]()) for part in (records[:PUPILS], records[PUPILS:])
    )
    header("Check", "Result")
    row("Wrong neighbours after a slider move", f"{wrong} of {len(answers)}")
    row("Pages with another visitor's names", pupils["foreign"] + analysts["foreign"])
    row("Pages with an error", pupils["fault"] + analysts["fault"])
    row("Pages refused for memory: pupils'; analysts'", f"{pupils['refused']}; {analysts['refused']}")
    row("Tabs closed on a large table", analysts["closed"])
    row("Distinct requests at opening; times computed", f"{len(set(at_opening))}; {len(at_opening)}")
    row("Computed again later, after leaving the cache", again)
    peaks = ", ".join(f"{part.max():,.0f}" for part in np.array_split(memory, 6))
    row("The server's peak memory in each sixth of the run", f"{peaks} MB")
    row("The budget, with the libraries", f"{BUDGET_MB + LIBRARIES // 2**20:,} MB")


if __name__ == "__main__":
    main()
