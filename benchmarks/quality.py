"""How well each measure finds planted twins and known groups, and what each part of Balanced ICD is worth.

ICD_TEST_DATA=FOLDER python -m benchmarks.quality [--item2vec]
"""

import argparse
import os
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import icdcore
from benchmarks.ablations import ablations, first_scores
from icdcore.analysis.evaluation.quality import group_score, twin_test
from icdcore.common.arrays import Floats
from icdcore.measures.matrix import Distances
from icdcore.reading import read, read_groups
from icdcore.samples import supermarket
from icdcore.table import Table

Measure = Callable[[Table], Floats]
Sets = Mapping[str, Table]

OURS = "Balanced ICD"
NOT_CONTEXT = ["random", "Jaccard", "correlation"]
# Settings are chosen on seeds from 10 up, and scores reported on those below.
SEEDS, ABLATION_SEEDS, SEARCH_SEEDS = range(3), range(10), [10]
ITEM2VEC_SEARCH: list[dict[str, Any]] = [
    {},
    *({"sample": 0, "vector_size": size, "epochs": epochs} for size in (32, 64, 128) for epochs in (10, 20)),
]


def most_frequent(table: Table, top: int) -> Table:
    return table.keep(top=top).drop_empty_rows()


def load(data: Path) -> tuple[Sets, Sets, Sets, Sets]:
    """The twin and group sets that the method was tuned on, then those that were held out."""

    def grouped(name: str, *columns: str) -> Table:
        groups = read_groups(data / f"prepared/{name}-groups.csv", item="item", group=columns)
        return read(data / f"prepared/{name}.csv").with_groups(groups)

    films, plants = grouped("movietweetings", "genres"), grouped("plants", "region", "division")
    both = {"Groceries": grouped("groceries", "level1", "level2"), "Films 300": most_frequent(films, 300)}
    twins = both | {
        "MS Web 200": most_frequent(read(data / "prepared/msweb.csv"), 200),
        "Retail 250": most_frequent(read(data / "public/retail.dat"), 250),
    }
    later_films = {"Films 301–800": films.keep(top=500, without=both["Films 300"].items).drop_empty_rows()}
    held_out = {
        "Online Retail 300": most_frequent(read(data / "files/online_retail.csv.gz"), 300),
        "Market Basket": read(data / "files/Market_Basket_Optimisation.csv"),
        "Weka supermarket": read(data / "files/supermarket.arff"),
        "Plants": plants,
        "Netflix genres": read(data / "files/netflix_titles.csv", layout="list", item="genres"),
        "Mushrooms": read(data / "public/mushrooms.csv", layout="categorical", label="type"),
    }
    return twins, both | {"Plants": plants}, held_out, later_films


def named(measure: str, **parameters: Any) -> Measure:
    return lambda table: icdcore.distances(table, measure, **parameters).values


def at_random(table: Table) -> Floats:
    values = np.random.default_rng(0).random((len(table.items),) * 2)
    return values + values.T


def twin_scores(measure: Measure, sets: Sets, together: bool, seeds: Iterable[int] = SEEDS) -> pd.Series:
    return pd.Series(
        {name: twin_test(t, measure, seeds=seeds, together=together).mean for name, t in sets.items()}
    )


def group_scores(measure: Measure, sets: Sets) -> pd.Series:
    scores = {}
    for name, table in sets.items():
        assert table.groups is not None
        scores[name] = group_score(Distances(measure(table), table.items), table.groups).mean
    return pd.Series(scores)


def show(title: str, scores: pd.DataFrame) -> None:
    print(f"\n### {title}\n\n| | {' | '.join(scores.columns)} |\n|{' --- |' * (scores.shape[1] + 1)}")
    for name, row in scores.iterrows():
        print(f"| {name} | {' | '.join(f'{score:.3f}' for score in row)} |", flush=True)


def compare(title: str, measures: Mapping[str, Measure], score: Callable[[Measure], pd.Series]) -> None:
    scores = pd.DataFrame({name: score(measure) for name, measure in measures.items()}).T
    means = scores.mean(axis=1)
    show(title, scores.assign(mean=means))
    rivals = means.drop(OURS)
    print()
    for kind, among in (("rival", rivals), ("context measure", rivals.drop(NOT_CONTEXT))):
        print(f"{means[OURS] / among.max():.3f} × the best {kind}, {among.idxmax()}", flush=True)


def item2vec_rivals(sets: Sets) -> dict[str, Measure]:
    """Untuned, and with the one setting that finds twins best over all of `sets`."""
    from benchmarks.item2vec import item2vec

    trials = {str(settings): partial(item2vec, **settings) for settings in ITEM2VEC_SEARCH}
    scores = pd.DataFrame(
        {name: twin_scores(run, sets, True, SEARCH_SEEDS) for name, run in trials.items()}
    ).T
    show("The search for item2vec's settings", scores.assign(mean=scores.mean(axis=1)))
    return {"item2vec, untuned": item2vec, "item2vec, searched": trials[str(scores.mean(axis=1).idxmax())]}


def ablation(twins: Sets, groups: Sets, held_out: Sets) -> None:
    def scores(measure: Measure) -> dict[str, float]:
        return {
            "twins apart": twin_scores(measure, twins, False, ABLATION_SEEDS).mean(),
            "twins together": twin_scores(measure, twins, True, ABLATION_SEEDS).mean(),
            "held-out twins together": twin_scores(measure, held_out, True, ABLATION_SEEDS).mean(),
            "groups": group_scores(measure, groups).mean(),
        }

    rows = {"no circle": scores(lambda table: 1 / (1 + first_scores(icdcore.fit(table)).toarray()))}
    for name, parameters in ablations():
        rows[name] = scores(named("balanced-icd", **parameters))
    show("What each ingredient is worth", pd.DataFrame(rows).T)


def colas() -> None:
    found = sum(
        set(icdcore.distances(supermarket(seed), "balanced-icd").neighbours("Coke", 2)["item"])
        == {"Pepsi", "RC Cola"}
        for seed in range(10)
    )
    print(f"\nCoke's two nearest are Pepsi and RC Cola in {found} of 10 simulated supermarkets.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--item2vec", action="store_true", help="add the one slow rival")
    arguments = parser.parse_args()
    if not os.environ.get("ICD_TEST_DATA"):
        parser.error("set ICD_TEST_DATA to the folder that holds public/, prepared/ and files/")
    twins, groups, held_out_twins, held_out_groups = load(Path(os.environ["ICD_TEST_DATA"]))
    measures = {
        "random": at_random,
        "Jaccard": named("jaccard"),
        "correlation": named("correlation"),
        "probe": named("probe"),
        "PPMI": named("ppmi"),
        **(item2vec_rivals(twins) if arguments.item2vec else {}),
        "ICD as published": named("icd", sharpness=1, iterations=10),
        "ICD, auto": named("icd"),
        OURS: named("balanced-icd"),
    }
    for kind, twin_sets, group_sets in (
        ("Tuning", twins, groups),
        ("Held-out", held_out_twins, held_out_groups),
    ):
        for form, together in (("never together", False), ("together by chance", True)):
            compare(
                f"{kind} sets: twins, {form}",
                measures,
                partial(twin_scores, sets=twin_sets, together=together),
            )
        compare(f"{kind} sets: groups", measures, partial(group_scores, sets=group_sets))
    ablation(twins, groups, held_out_twins)
    colas()


if __name__ == "__main__":
    main()
