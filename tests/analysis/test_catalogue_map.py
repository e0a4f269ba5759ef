import numpy as np
import pytest
from scipy.spatial.distance import cdist

import icdcore
from icdcore import Cancelled, Table, catalogue_map, fit
from icdcore.figures.catalogues import canvas_data
from tests.tables import awkward_table


@pytest.fixture(scope="module")
def placed():
    return catalogue_map(fit(icdcore.samples.superstore().keep(top=900), "balanced-icd"))


def test_neighbours_on_the_map_share_a_category(placed):
    categories = placed.table.codes("category")
    beside = np.argsort(cdist(placed.points, placed.points), axis=1)[:, 1]
    assert (categories[beside] == categories).mean() > 0.7  # Chance gives 0.03.
    assert placed.faithfulness > 0.7 and 10 < len(placed.names) == len(set(placed.names)) < 80


def test_a_region_called_after_a_category_mostly_holds_it(placed):
    categories = placed.table.item_data["category"].to_numpy()
    named = [region for region in placed.regions if region.name in categories]
    assert len(named) > 15
    assert all((categories[region.items] == region.name).mean() >= 0.5 for region in named)


def test_the_canvas_and_the_export_hold_every_item_with_its_own_data(placed):
    table, data, frame = placed.table, canvas_data(placed, "brand"), placed.to_frame()
    positions = table.positions(data["names"])
    assert data["names"] == sorted(table.items, key=lambda name: (-table.counts[table.position(name)], name))
    assert frame["id"].tolist() == table.ids.tolist()
    assert [data["legend"][kind]["name"] for kind in data["kinds"]] == table.item_data["brand"][
        positions
    ].tolist()
    assert np.corrcoef(data["x"], frame["x"][positions])[0, 1] > 0.9999
    assert len(placed.plot().data[0].x) == 900


def test_the_same_model_gives_the_same_map_with_progress_and_can_be_cancelled(shop):
    model, shares = fit(shop, "balanced-icd"), []
    first = catalogue_map(model, lambda done, text: shares.append(done))
    assert np.array_equal(first.points, catalogue_map(model).points)
    assert shares == sorted(shares) and len(shares) > 20
    with pytest.raises(Cancelled):
        catalogue_map(model, lambda done, text: done > 0.5)


@pytest.mark.parametrize("measure", ["jaccard", "balanced-icd"])
@pytest.mark.parametrize(
    "table", [Table.from_baskets([["a", "b"]]), Table.from_baskets([i] for i in range(30)), awkward_table()]
)
def test_tiny_and_tied_tables(table, measure):
    placed = catalogue_map(fit(table, measure))
    assert np.isfinite(placed.points).all() and len(canvas_data(placed)["x"]) == len(table.items)
