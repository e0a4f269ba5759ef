"""Thirty visitors on one loopback server move sliders, change pages and upload their own files."""

import json
import re
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from threading import Barrier
from typing import Any

import numpy as np
import psutil
from websockets.sync.client import connect

import icdcore
from benchmarks.client import Client
from benchmarks.timing import data_file, duration, header, row
from tests.browser.driver import serving

VISITORS, SECONDS, CACHE_MB = 30, 120, 256
_PAGES = "", "data", "items", "clusters", "rows", "lab", "learn"
# The real command, with a line in its log for everything that the cache has to compute.
_LOGGED = """
import hashlib, sys, icdcore.cli, icdcore.common.home
sys.path.insert(0, str(icdcore.common.home.APP_FOLDER))
from pages.server.cache import CACHE
store = CACHE._store
def logged(key, value):
    sys.stdout.write(f"computed {hashlib.md5(repr(key).encode()).hexdigest()} {CACHE.bytes}\\n")
    sys.stdout.flush()
    store(key, value)
CACHE._store = logged
icdcore.cli.main()
"""


@dataclass
class Record:
    waits: list[tuple[str, float]] = field(default_factory=list)
    answers: list[tuple[bytes | None, str, list[str]]] = field(
        default_factory=list
    )  # File, sharpness, shown.
    foreign: int = 0
    faults: int = 0


def attend(url: str, number: int, baskets: list[list[str]], opened: Any) -> Record:
    random, record, file = np.random.default_rng(number), Record(), None
    with connect(
        url.replace("http", "ws") + "/_stcore/stream", subprotocols=["streamlit"], max_size=None, proxy=None
    ) as socket:
        client = Client(url, socket)

        def do(kind: str, action: Any, *arguments: Any) -> None:
            start = time.perf_counter()
            action(*arguments)
            record.waits.append((kind, time.perf_counter() - start))
            sent = b"".join(element.SerializeToString() for element in client.elements)
            record.foreign += any(int(owner) != number for owner in re.findall(rb"pupil-(\d+)-", sent))
            record.faults += b"Something went wrong" in sent or b"icd-notes icd-error" in sent

        do("Open, all at once", client.run, "lab")
        opened.wait()
        end = time.monotonic() + SECONDS
        while time.monotonic() < end:
            time.sleep(random.exponential(3))
            draw = random.random()
            if draw < 0.1 and client.page != "learn":  # It has no sidebar.
                rows = random.choice(len(baskets), 3000)
                file = "".join(
                    ",".join(f"pupil-{number}-{name}" for name in baskets[r]) + "\n" for r in rows
                ).encode()
                do("Upload", client.upload, "baskets.csv", file)
            elif draw < 0.4 or client.page != "lab":
                do("Change page", client.run, random.choice(_PAGES) if client.page == "lab" else "lab")
            else:
                sharpness = random.choice(
                    json.loads(client.component("set-lab.icd.sharpness").json)["values"]
                )
                do("Slider", client.slide, "set-lab.icd.sharpness", sharpness)
                shown = json.loads(client.component("clickable-lab").json)["markup"]
                record.answers.append((file, sharpness, re.findall(r"<data>(.*?)</data>", shown)))
    return record


def is_right(default: icdcore.Table, file: bytes | None, sharpness: str, shown: list[str]) -> bool:
    table = icdcore.read(file) if file else default
    result = icdcore.distances(table, "icd", sharpness=sharpness if sharpness == "auto" else float(sharpness))
    return shown == [f"{d:.3f}" for d in result.neighbours(table.items[table.counts.argmax()], 8)["distance"]]


def main() -> None:
    path = data_file("public/groceries.csv")
    table = icdcore.read(path)
    baskets = [table.basket(number) for number in range(table.row_count)]

    def command(port: int) -> list[str]:
        return [sys.executable, "-c", _LOGGED, str(path), "--port", str(port), "--no-browser"]

    with (
        serving(command=command, environment={"ICD_MEMORY_MB": str(CACHE_MB)}) as server,
        ThreadPoolExecutor(VISITORS) as pool,
    ):
        at_opening: list[str] = []
        opened = Barrier(
            VISITORS, lambda: at_opening.extend(re.findall(r"computed (\w+)", server.log())), 300
        )
        visits = [pool.submit(attend, server.url, number, baskets, opened) for number in range(VISITORS)]
        memory = []
        while not all(visit.done() for visit in visits):
            memory.append(psutil.Process(server.pid).memory_info().rss / 1e6)
            time.sleep(1)
        records, log = [visit.result() for visit in visits], server.log()

    header("Action", "Count", "Median wait", "95th percentile")
    waits = [wait for record in records for wait in record.waits]
    for kind in dict.fromkeys(kind for kind, _ in waits):
        seconds = [wait for its_kind, wait in waits if its_kind == kind]
        row(kind, len(seconds), *map(duration, np.percentile(seconds, [50, 95])))
    answers = [answer for record in records for answer in record.answers]
    wrong = sum(not is_right(table, *answer) for answer in answers)
    again = sum(count - 1 for count in Counter(re.findall(r"computed (\w+)", log)).values())
    largest = max(map(int, re.findall(r"computed \w+ (\d+)", log))) / 2**20
    header("Check", "Result")
    row("Wrong neighbours after a slider move", f"{wrong} of {len(answers)}")
    row("Pages with another visitor's names", sum(record.foreign for record in records))
    row("Pages with an error", sum(record.faults for record in records))
    row("Distinct requests at opening; times computed", f"{len(set(at_opening))}; {len(at_opening)}")
    row("Computed again later, after leaving the cache", again)
    row("The cache's peak", f"{largest:.0f} of {CACHE_MB} MB")
    peaks = ", ".join(f"{part.max():.0f}" for part in np.array_split(memory, 6))
    row("The server's peak memory in each sixth of the run", f"{peaks} MB")


if __name__ == "__main__":
    main()
