"""What each kind of work really takes, beside the estimate by which the server admits it."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any

import icdcore
from benchmarks.timing import data_file, header, row
from icdcore import export, samples
from icdcore.measures import DEFAULT_MEASURES
from icdcore.project import costs, saved
from pages.server.machine import give_back_memory, memory_in_use


def measured(name: str, what: str, estimate: int, work: Callable[[], Any]) -> Any:
    give_back_memory()
    peak = before = memory_in_use()
    done = threading.Event()

    def watch() -> None:
        nonlocal peak
        while not done.wait(0.002):
            peak = max(peak, memory_in_use())

    threading.Thread(target=watch, daemon=True).start()
    value = work()
    done.set()
    if name:
        row(name, what, f"{(max(peak, memory_in_use()) - before) / 2**20:,.0f}", f"{estimate / 2**20:,.0f}")
    return value


def each_kind_of_work(name: str, file: bytes) -> None:
    run = partial(measured, name)
    table = run("Read", costs.reading(len(file)), lambda: icdcore.read(file))
    run("Filter", costs.filtering(table), lambda: table.keep_rows(2))
    for measure in DEFAULT_MEASURES:
        model = run(f"Fit {measure}", costs.fitting(table, measure), partial(icdcore.fit, table, measure))
        items = table.by_frequency[:2000]
        result = run("… 2,000 items", costs.viewing(table, len(items)), partial(model.distances, items))
        run("… an item's confidence", costs.fitting(table, measure), partial(model.neighbours, items[0]))
    run(
        "Pairs", costs.analysing(table, [result]), lambda: icdcore.Comparison(table, [result]).pairs(limit=50)
    )
    run("Tree", costs.analysing(table, [result]), lambda: icdcore.tree(result))
    run("Matrix as CSV", costs.download(*result.shape), lambda: export.to_csv(result))
    project = icdcore.Project(table, measures=[model.measure], fitted=[model])
    data = run("Save", costs.saving(table), lambda: saved.to_bytes(project))
    run("Open", costs.opening(saved.unpacked_size(data)), lambda: saved.read(data))


def main() -> None:
    each_kind_of_work("", samples.superstore_files(baskets=500)[0])  # To load the libraries and the loops.
    header("Data", "Work", "Peak, MB", "Estimate, MB")
    each_kind_of_work("retail", data_file("public/retail.dat").read_bytes())
    each_kind_of_work("superstore", samples.superstore_files(baskets=200_000)[0])


if __name__ == "__main__":
    main()
