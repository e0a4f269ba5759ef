"""Every feature from Python, on small, large, sparse and dense tables."""

import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import icdcore
from benchmarks.journey import journey_files
from benchmarks.timing import data_file, duration, header, row
from icdcore import export
from icdcore.analysis.rows.search import example_row

# The file, and how many items to keep.
INPUTS = {
    "Groceries": ("public/groceries.csv", 300),
    "Mushrooms": ("public/mushrooms.csv", 300),
    "Plants": ("prepared/plants.csv", 300),
    "Online retail 1,000": ("files/online_retail.csv.gz", 1000),
    "Films 3,000": ("prepared/movietweetings.csv", 3000),
}


def afresh(function: Callable[..., object], table: icdcore.Table, *more: object) -> Callable[[], object]:
    """On a copy, which has none of the work that a table or its models keep."""
    return lambda: function(replace(table), *more)


def features(file: str, top: int) -> dict[str, Callable[[], object]]:
    table = icdcore.read(data_file(file)).keep(top=top)
    results = [icdcore.distances(table, measure) for measure in ("jaccard", "probe", "icd", "balanced-icd")]
    jaccard, _, icd, balanced = results
    tree, other = icdcore.tree(balanced), icdcore.tree(jaccard)
    clusters, comparison = icdcore.cut(balanced, tree), icdcore.Comparison(table, results)
    first, second = table.items[:2]
    segments = [icdcore.Segment([first]), icdcore.Segment(lacks=[first])]
    calls: dict[str, Callable[[], object]] = {"Read": partial(icdcore.read, data_file(file))}
    calls |= {m.title: afresh(icdcore.distances, table, m.name) for m in icdcore.MEASURES.values()}
    calls |= {
        "Test all pairs": afresh(icdcore.Meetings, table),
        "Neighbours with confidence": afresh(icdcore.neighbours, table),
        "Substitutes": partial(icdcore.substitutes, balanced),
        "Portrait of an item": partial(icdcore.portrait, balanced, first),
        "Rank the pairs, 4 measures": partial(icdcore.Comparison, table, results),
        "A view of the pairs": partial(comparison.pairs, "disagree", limit=500),
        "Explain a pair": partial(icdcore.explain, table, balanced, first, second),
        "Tree": partial(icdcore.tree, balanced, optimal_order=False),
        "Tree in optimal order": partial(icdcore.tree, balanced),
        "Suggested cut": partial(icdcore.cut, balanced, tree),
        "Stability, 20 resamples": partial(icdcore.stability, table, balanced, clusters),
        "Untangle": partial(icdcore.untangle, tree, other),
        "Mantel test": partial(icdcore.mantel, jaccard, balanced),
        "Map of the distances": partial(icdcore.item_map, balanced),
        "Map of the catalogue": partial(icdcore.catalogue_map, balanced),
        "Axioms": partial(icdcore.check_axioms, balanced),
        "Twin test": partial(icdcore.twin_test, table, "balanced-icd"),
        "Row search": partial(icdcore.nearest_rows, table, icd, example_row(table, first)),
        "Two segments": partial(icdcore.compare_segments, table, icd, segments),
        "Matrix as CSV": partial(export.to_csv, icd),
        "Report": partial(icdcore.report.report, table, results),
    }
    if table.labels is not None:
        calls["Label accuracy"] = partial(icdcore.label_accuracy, table, icd)
    if len(table.items) <= 1000:
        calls["Sweep"] = partial(icdcore.sweep, table, "icd")
        calls["Matrix as Excel"] = partial(export.to_excel, {"icd": icd})
    return calls


def on_a_catalogue(saved: Path) -> dict[str, Callable[[], object]]:
    till, products = journey_files()
    bare = icdcore.read(till)
    table = bare.with_item_data(products)
    project = icdcore.Project(table, measures=["balanced-icd"])
    model, first = project.model("balanced-icd"), table.by_frequency[0]
    yogurts = table.ids[table.item_data["product_category"].isin(["YOGURT"])]
    halves = icdcore.Segment(end="2017-06"), icdcore.Segment(start="2017-07")
    return {
        "Read": partial(icdcore.read, till),
        "Join the products file": partial(bare.with_item_data, products),
        "Fit Balanced ICD": afresh(icdcore.fit, table),
        "Test all pairs": afresh(icdcore.Meetings, table),
        "Every item's substitutes": partial(icdcore.substitutes, model),
        "Portrait of an item": partial(icdcore.portrait, model, first),
        "A category's clusters": lambda: icdcore.cut(shelf := model.distances(yogurts), icdcore.tree(shelf)),
        "Map of the catalogue": partial(icdcore.catalogue_map, model),
        "What changed between two half-years": partial(icdcore.compare_neighbours, table, model, *halves),
        "Save the project": partial(project.save, saved),
        "Open it, to an item's neighbours": lambda: (
            icdcore.Project.open(saved).model("balanced-icd").neighbours(first)
        ),
    }


def timed(call: Callable[[], object]) -> float:
    """The median of three runs; or one run, if it is long."""
    seconds = []
    while len(seconds) < 3 and sum(seconds) < 4:
        start = time.perf_counter()
        call()
        seconds.append(time.perf_counter() - start)
    return sorted(seconds)[(len(seconds) - 1) // 2]


def main() -> None:
    times = [{name: timed(call) for name, call in features(*source).items()} for source in INPUTS.values()]
    header("From Python", *INPUTS)
    for name in dict.fromkeys(name for column in times for name in column):
        row(name, *(duration(column[name]) if name in column else "" for column in times))
    with tempfile.TemporaryDirectory() as folder:
        header("From Python, all of Complete Journey", "Time")
        for name, call in on_a_catalogue(Path(folder, "journey.icd")).items():
            row(name, duration(timed(call)))


if __name__ == "__main__":
    main()
