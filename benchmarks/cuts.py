"""The suggested cut of each of Complete Journey's categories, against the shop's own makers and types."""

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_mutual_info_score

import icdcore
from benchmarks.journey import journey_files
from benchmarks.timing import header, row
from icdcore.project import View

FEWEST_BASKETS, FEWEST_ITEMS = 10, 50


def main() -> None:
    till, products = journey_files()
    project = icdcore.Project(icdcore.read(till).with_item_data(products))
    table, lines = project.table, []
    kinds = table.item_data.groupby(["manufacturer_id", "product_type"], dropna=False).ngroup().to_numpy()
    for category, members in project.groups_at("product_category").items():
        if np.count_nonzero(table.counts[members] >= FEWEST_BASKETS) < FEWEST_ITEMS:
            continue
        result = project.with_choices(view=View(group=("product_category", category))).result()
        tree, counts = icdcore.tree(result), table.counts[result.positions]
        suggested, scored = icdcore.cut(result, tree), counts >= FEWEST_BASKETS
        cuts = {
            "Suggested": suggested,
            "As many, at one height": icdcore.cut(result, tree, len(suggested.sizes)),
        }
        for name, found in cuts.items():
            left = found.numbers < 0
            score = adjusted_mutual_info_score(kinds[result.positions][scored], found.numbers[scored])
            shares = found.sizes.max() / len(left), left.mean(), counts[left].sum() / counts.sum()
            lines.append((name, len(found.sizes), *shares, score))
    by_cut = pd.DataFrame(lines).groupby(0, sort=False)
    header(
        "Cut", "Categories", "Clusters", "Items in the largest", "Left over", "Their purchases", "Agreement"
    )
    for name, own in by_cut:
        count, *shares, score = own.drop(columns=0).mean()
        clusters = f"{count:.0f} ({own[1].min()} to {own[1].max()})"
        row(str(name), str(len(own)), clusters, *(f"{share:.0%}" for share in shares), f"{score:.2f}")


if __name__ == "__main__":
    main()
