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


def test_icd_on_a_large_table_runs_on_the_chosen_and_the_most_frequent(monkeypatch):
    monkeypatch.setattr("icdcore.measures.model.MAX_DENSE_CONTEXT", 30)
    table = skewed_table(1)
    rare = table.by_frequency[-3:]
    result = icdcore.distances(table, "icd", items=rare)
    expected = icdcore.distances(table.keep(top=27, always=rare), "icd").subset(rare)
    np.testing.assert_allclose(result.values, expected.values)
    assert any("30 of the" in note for note in result.notes)
    assert not icdcore.distances(table, "icd").notes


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
