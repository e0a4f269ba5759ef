"""A project's choices: what they do to the table, and their way to text and back."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import icdcore
from icdcore.project import Filters, Project, Source, View
from icdcore.project.search import Finder

words = st.text(min_size=1, max_size=6)
names = st.lists(words, unique=True, max_size=3).map(tuple)
sizes = st.none() | st.integers(2, 500)
filters = st.builds(
    Filters,
    merges=st.lists(st.tuples(words, words), max_size=2).map(tuple),
    where=st.dictionaries(words, names.filter(bool), max_size=2),
    start=st.none() | words,
    end=st.none() | words,
    min_size=st.integers(0, 9),
    max_size=sizes,
    transpose=st.booleans(),
    top=sizes,
    min_count=sizes,
    always=names,
    without=names,
)
views = st.one_of(
    st.builds(View, sizes, group=st.tuples(words, words)),
    st.builds(View, sizes, around=words),
    st.builds(View, sizes, selection=names),
)
kernels = st.sampled_from(["gaussian", icdcore.Shape((0.5, 1 / 3))])
iterated = st.fixed_dictionaries({"kernel": kernels}, optional={"sharpness": st.floats(0.1, 99)})
settings = st.fixed_dictionaries({}, optional={"icd": iterated, "minkowski": st.just({"p": np.inf})})


@pytest.fixture(scope="module")
def store():
    return icdcore.samples.superstore(baskets=3000)


@given(filters, views, settings, st.sampled_from([(), ("icd", "jaccard")]), st.sampled_from(["paper", None]))
def test_every_choice_survives_a_link(shop, filters, view, settings, measures, sample):
    source = Source(sample, None if sample else "a b.csv", {} if sample else {"basket": ["x", "y"]})
    choices = {"filters": filters, "view": view, "settings": settings, "measures": measures}
    choices |= {"source": source, "pages": {"count": ["5"]}}
    again = Project.from_query(shop, Project(shop, **choices).to_query())
    assert {name: getattr(again, name) for name in choices} == choices


@pytest.mark.parametrize("key", ["top", "merge", "icd.kernel", "icd.sharpness", "measures", "group", "read"])
def test_a_senseless_choice_is_refused_or_passed_over(shop, key):
    with pytest.raises(icdcore.InputError, match=f"{key} is '-1'"):
        Project.from_query(shop, {key: ["-1"]})
    problems = {}
    assert Project.from_query(shop, {key: ["-1"]}, problems).to_query() == Project(shop).to_query()
    assert list(problems) == [key]


def test_each_view_holds_what_it_says(store):
    frame = store.item_data.assign(name=store.items, rows=store.counts)
    yogurts = frame[frame["category"] == "Yogurt"].sort_values(["rows", "name"], ascending=[False, True])
    project = Project(store, view=View(10, group=("category", "Yogurt")), measures=["jaccard"])
    assert set(project.items) == set(yogurts["name"][:10])
    assert project.view_words == f"the 10 most frequent of {len(yogurts)} items in Yogurt"

    centre = yogurts["name"].iloc[0]
    nearest = icdcore.distances(store, "jaccard").nearest_names(centre)[:7]
    assert set(project.with_choices(view=View(8, around=centre)).items) == {centre, *nearest}
    by_id = View(selection=yogurts["id"][:3].tolist())
    assert set(project.with_choices(view=by_id).items) == set(yogurts["name"][:3])


@pytest.mark.parametrize("measure", icdcore.MEASURES)
def test_the_view_never_changes_a_distance(shop, shop_results, measure):
    result = Project(shop, view=View(selection=["Coke", "Mustard", "Eggs"])).result(measure)
    expected = shop_results[measure].to_frame().loc[result.items, result.items]
    assert len(result) == 3 and result.values == pytest.approx(expected.to_numpy(), abs=1e-5)


def test_row_filters_agree_with_pandas_and_spare_an_item_that_they_remove(store):
    rows = store.row_data
    kept = (rows["store"] == "Centre") & rows["time"].dt.month.between(2, 3)
    counts = np.asarray(store.matrix[kept.to_numpy()].sum(axis=0)).ravel()
    absent = store.items[np.flatnonzero(counts == 0)[0]]
    chosen = Filters(where={"store": ["Centre"]}, start="2025-02", end="2025-03", without=[absent])
    assert Project(store, filters=chosen).table.counts.tolist() == counts[counts > 0].tolist()
    with pytest.raises(icdcore.InputError, match="no item 'Zebra'"):
        _ = Project(store, filters=Filters(without=["Zebra"])).table


def test_a_model_is_fitted_once_and_one_handed_over_only_while_it_applies(shop):
    model = icdcore.fit(shop, "icd", sharpness=3)
    project = Project(shop, settings={"icd": {"sharpness": 3}}, fitted=[model])
    assert project.with_choices(view=View(5)).model("icd") is model
    assert project.with_choices(settings={}).model("icd") is project.model("icd", {}) is not model
    assert project.with_choices(filters=Filters(min_size=2)).model("icd") is not model


def test_search_ignores_case_accents_and_word_order_and_puts_the_likeliest_first():
    baskets = [["Crème fraîche", "Ice cream", "Screaming chilli", 7]] + [
        ["Screaming chilli", "Tea 7 bags"]
    ] * 2
    table = icdcore.Table.from_baskets(baskets, groups={"Crème fraîche": "Creams"})

    def found(typed):
        return [table.items[position] for position in Finder(table).find(typed)]

    assert found("FRAICHE creme") == ["Crème fraîche"]
    assert found("cream") == ["Ice cream", "Screaming chilli", "Crème fraîche"]
    assert found("7") == ["7", "Tea 7 bags"]
    assert found(".*") == [] and found("")[:2] == ["Screaming chilli", "Tea 7 bags"]


def test_it_opens_on_an_item_in_view_and_in_a_catalogue_on_one_with_rivals(shop):
    household = shop.groups.members(shop.items)["Household"]
    best_seller = next(name for name in shop.by_frequency if name in household)
    assert Project(shop, view=View(group=("department", "Household"))).focus == best_seller
    assert Project(shop, view=View(around="Tea")).focus == "Tea"

    rows = [["Bananas", f"rare {number}", f"Cola {number % 3}"] for number in range(2100)]
    rows += [["Bananas"]] * 10 + [["Cola 1"]] * 400
    groups = {"Bananas": "Fruit"} | {f"Cola {number}": "Cola" for number in range(3)}
    table = icdcore.Table.from_baskets(rows, groups=groups)
    assert Project(table).focus == "Cola 1" and Project(table.with_groups(None)).focus == "Bananas"
