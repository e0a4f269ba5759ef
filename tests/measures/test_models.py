"""What holds for every fitted model: chosen items and nearest items agree with the whole matrix."""

import threading
import weakref

import numpy as np
import pytest
from hypothesis import given

import icdcore
from icdcore import MEASURES, InputError, Table
from icdcore.compiled.threads import CORES, parallel_map
from tests.tables import baskets, random_table, small_tables

every_measure = pytest.mark.parametrize("measure", MEASURES)


def skewed_table(seed, rows=400, items=150):
    chances = 0.5 / np.arange(1, items + 1) ** 0.8
    random = np.random.default_rng(seed)
    return Table.from_matrix(random.random((rows, items)) < random.permutation(chances))


def check_nearest(table, measure, count, within=None):
    model = icdcore.fit(table, measure)
    whole, found = model.distances(), model.nearest(count=count, within=within)
    for item in range(len(table.items)):
        order = whole.nearest(item)
        if within is not None:
            order = order[(within[order] == within[item]) & (within[item] >= 0)]
        listed = found.positions[item] >= 0
        assert found.positions[item, listed].tolist() == order[:count].tolist()
        np.testing.assert_allclose(
            found.distances[item, listed], whole.values[item, order[:count]], atol=1e-9
        )


@every_measure
@given(table=small_tables)
def test_the_nearest_are_those_of_the_matrix_on_tiny_tables(measure, table):
    check_nearest(table, measure, 3)


@every_measure
@pytest.mark.parametrize("count", [1, 10, 200])
def test_the_nearest_are_those_of_the_matrix(measure, count):
    table = skewed_table(count)
    check_nearest(table, measure, count)
    check_nearest(table, measure, count, np.random.default_rng(0).integers(-1, 4, len(table.items)))


@every_measure
def test_no_answer_depends_on_which_items_are_asked_for(measure):
    table = skewed_table(0)
    chosen = np.array([40, 3, 77, 12])
    names = [table.items[i] for i in chosen]
    whole, model = icdcore.distances(table, measure), icdcore.fit(table, measure)
    part = icdcore.distances(table, measure, items=names)
    assert part.items == names and part.positions.tolist() == chosen.tolist()
    for values in part.values, whole.subset(names).values, model.between(chosen, chosen):
        np.testing.assert_allclose(values, whole.values[np.ix_(chosen, chosen)], atol=1e-9)
    everyone = icdcore.neighbours(table, measure, 4).to_frame().set_index("item").loc[names]
    assert icdcore.neighbours(table, measure, 4, items=names).to_frame().set_index("item").equals(everyone)


def test_icd_on_a_large_table_runs_on_the_most_frequent_and_places_the_rest(monkeypatch):
    monkeypatch.setattr("icdcore.measures.model.MAX_DENSE_CONTEXT", 30)
    table = skewed_table(1)
    names = [table.items[i] for i in table.frequency_order]
    model, chosen = icdcore.fit(table, "icd"), names[25:40]
    result, core = model.distances(chosen), icdcore.distances(table.keep(top=30), "icd")
    np.testing.assert_allclose(result.subset(chosen[:5]).values, core.subset(chosen[:5]).values)
    assert any("30 of the" in note for note in result.notes) and not model.distances().notes

    # The paper's formulas, for an item that is in no other's rows.
    rows, g = table.matrix.toarray().astype(bool), core.run.g
    inner = rows[:, table.positions(core.items)]
    smooth = 1 - np.prod(np.where(inner[:, :, None], 1 - g, 1), axis=1)
    centroids = inner.T @ smooth / inner.sum(axis=0)[:, None]
    scale = core.values[0, 1] / np.abs(centroids[0] - centroids[1]).sum()
    away = np.ones(30)
    for _ in range(2):
        weights = core.run.kernel(np.append(0, away) * core.run.sharpness)
        own, *shares = weights / weights.sum()
        centroid = (1 - (1 - smooth[rows[:, table.position(chosen[-1])]]) * (1 - np.array(shares))).mean(0)
        away = scale * (np.abs(centroids - centroid).sum(axis=1) + own)
    np.testing.assert_allclose(result.values[-1, :5], away[core.locate(chosen[:5])])
    near = model.neighbours(chosen[-1:], 3, confidence=False)
    np.testing.assert_allclose(near.distances[0], np.sort(away)[:3])

    # So no view changes a distance, and the explanation adds up to it.
    other_view = model.distances([*chosen[-2:], *names[-3:]])
    assert other_view.values[0, 1] == pytest.approx(result.values[-2, -1])
    profiles = model.profiles(other_view.positions[:2])
    assert profiles.scale * np.abs(np.subtract(*profiles.vectors)).sum() == pytest.approx(
        result.values[-2, -1]
    )


def test_neighbours_within_a_group_keep_their_ids():
    table = Table.from_baskets([[1, 2, 3], [1, 3], [2, 4]], groups={1: "a", 2: "a", 3: "b"})
    frame = icdcore.neighbours(table, "jaccard", within="group").to_frame()
    assert list(frame)[:5] == ["item", "rank", "neighbour", "distance", "confidence"]
    assert frame[["item id", "neighbour id", "shared rows"]].to_numpy().tolist() == [[1, 2, 1], [2, 1, 1]]


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"within": "shelf"}, "shelf"), ({"count": 0}, "count"), ({"items": ["tea"]}, "no item 'tea'")],
)
def test_a_mistake_is_named(options, cause):
    with pytest.raises(InputError, match=cause):
        icdcore.neighbours(baskets("a,b / a"), **options)


def test_a_catalogue_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("icdcore.measures.MAX_CATALOGUE", 8)
    with pytest.raises(InputError, match=r"at most 8\b.*min_count"):
        icdcore.neighbours(random_table(0))


def test_a_loop_inside_a_loop_keeps_no_array_alive():
    """While every thread is busy, nothing may wait in the pool's queue with an inner loop's arrays."""
    made, most_alive, lock = [], [0], threading.Lock()

    def outer(_):
        array = np.zeros(8)
        with lock:
            made.append(weakref.ref(array))
            most_alive[0] = max(most_alive[0], sum(ref() is not None for ref in made))
        parallel_map(lambda _: array.sum(), range(4), 2**30)

    parallel_map(outer, range(400), 2**30)
    assert most_alive[0] <= 3 * CORES
