"""Results in a notebook: short, safe, and with the dashboard's figures."""

import nbclient
import nbformat
import numpy as np
import plotly.graph_objects as go
import pytest

import icdcore
from icdcore import Segment, Table
from tests.manual import ROOT

MARKUP = "<img src=x.png> $a$"


@pytest.fixture(scope="module")
def results(shop):
    """One of each kind, on a table with a name that must stay text."""
    names = [MARKUP if name == "Coke" else name for name in shop.items]
    labels = ["early", "late"] * (shop.row_count // 2)
    table = Table(shop.matrix, names, item_data=shop.item_data, levels=shop.levels).with_row_data(
        labels=labels
    )
    model, other = icdcore.fit(table, "icd"), icdcore.distances(table, "jaccard")
    result = model.distances()
    tree, segments = icdcore.tree(result), [Segment(holds=[MARKUP]), Segment(lacks=[MARKUP])]
    return [
        *(table, table.groups, icdcore.reading.inspect([[MARKUP, "b"]] * 500), icdcore.Project(table)),
        *(model, result, result.run, model.neighbours(), icdcore.substitutes(model)),
        *(icdcore.Comparison(table, [result, other]), icdcore.explain(table, result, MARKUP, "Pepsi")),
        *(
            tree,
            icdcore.cut(result, tree),
            icdcore.untangle(tree, icdcore.tree(other)),
            icdcore.strays(result),
        ),
        *(icdcore.item_map(result), icdcore.catalogue_map(model), icdcore.mantel(result, other)),
        *(icdcore.compare_labels(table, result), icdcore.compare_segments(table, result, segments)),
        *(icdcore.compare_neighbours(table, model, *segments), icdcore.sweep(table, "icd", [1, 10])),
    ]


def test_every_result_prints_in_a_line_and_shows_as_a_little_safe_html(results):
    long = [type(r).__name__ for r in results if len(repr(r)) > 330 or " at 0x" in repr(r)]
    plain = [type(r).__name__ for r in results if not hasattr(r, "_repr_html_")]
    assert (long, plain) == ([], [])
    for result in results:
        assert len(html := result._repr_html_()) < 10_000 and "<img" not in html, type(result)


def test_distances_trees_maps_and_runs_plot(results):
    figures = {type(r).__name__: r.plot() for r in results if hasattr(r, "plot")}
    assert {"Distances", "Run", "Tree", "Clusters", "Tanglegram", "Map", "CatalogueMap"} <= figures.keys()
    for figure in figures.values():
        assert isinstance(figure, go.Figure) and figure.data and "<img" not in str(figure.to_dict())


def test_a_heatmap_holds_the_distances_under_their_names(shop_results):
    result = shop_results["probe"].subset(["Coke", "Tea", "Chips", "Pepsi"])
    figure = result.plot()
    names = list(figure.layout.xaxis.labelalias.values())
    (cells,) = figure.select_traces({"type": "heatmap"})
    np.testing.assert_allclose(cells.z, result.to_frame().loc[names, names], rtol=1e-6)
    assert figure.layout.yaxis.showticklabels


def test_the_example_notebook_runs_on_a_real_kernel(tmp_path):
    notebook = nbformat.read(ROOT / "docs" / "example.ipynb", 4)
    nbclient.execute(notebook, tmp_path, timeout=600, startup_timeout=120)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert [output for output in outputs if output.output_type == "stream"] == []  # No warnings.
    assert sum("application/vnd.plotly.v1+json" in output.data for output in outputs) == 2
    assert sum("text/html" in output.data for output in outputs) >= 4
    assert len(icdcore.Project.open(tmp_path / "yogurt.icd").items) == 84
