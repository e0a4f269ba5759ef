import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import icdcore
from icdcore import RowSmoother, Table


@pytest.fixture(scope="module")
def frame(shop):
    """With a column that no row holds in the middle, which a table would leave out."""
    frame = pd.DataFrame(shop.matrix.toarray(), columns=shop.items)
    frame.insert(3, "unsold", 0)
    return frame


@pytest.mark.parametrize("measure", ["balanced-icd", "icd"])
def test_scikit_learns_own_checks(measure):
    check_estimator(RowSmoother(measure), on_skip=None)


def test_rows_are_smoothed_by_the_papers_formula_in_the_columns_given(shop, frame):
    smoother = RowSmoother("icd", {"sharpness": 2}).set_output(transform="pandas").fit(frame)
    rows = frame.head(20).assign(unsold=[1, 0] * 10)
    smoothed = smoother.transform(rows)
    g = icdcore.distances(shop, "icd", sharpness=2).run.g
    expected = [1 - np.prod(1 - g[row > 0], axis=0) for row in rows[shop.items].to_numpy()]
    assert list(smoothed) == list(frame) and smoothed["unsold"].tolist() == [1, 0] * 10
    np.testing.assert_allclose(smoothed[shop.items], expected, atol=1e-5)
    with pytest.raises(ValueError, match="same order"):
        smoother.transform(rows[rows.columns[::-1]])


def test_another_table_is_matched_by_its_items(shop):
    smoother = RowSmoother().fit(shop)
    rows = smoother.transform(Table.from_baskets([["new", "Pepsi"], ["Coke"], ["new"]])).toarray()
    same = pd.DataFrame(0, range(3), shop.items).assign(Pepsi=[1, 0, 0], Coke=[0, 1, 0])
    np.testing.assert_array_equal(rows, smoother.transform(same))
    assert {shop.items[i] for i in np.argsort(-rows[0])[:3]} == {"Pepsi", "Coke", "RC Cola"}


def test_a_model_that_saw_only_coke_knows_pepsi(frame):
    smoother = RowSmoother().fit(frame)
    train, test = frame[frame["Pepsi"] == 0], frame[(frame["Pepsi"] == 1) & (frame["Coke"] == 0)]
    model = LogisticRegression().fit(smoother.transform(train), train["Coke"])
    chances = [model.predict_proba(smoother.transform(rows))[:, 1] for rows in (test, test.assign(Pepsi=0))]
    assert (chances[0] > chances[1]).all()
    assert (
        make_pipeline(RowSmoother(), LogisticRegression())
        .fit(train, train["Coke"])
        .score(train, train["Coke"])
        > 0.9
    )


def test_item_vectors_keep_the_columns_order(frame):
    vectors = pd.DataFrame(RowSmoother().fit(frame).item_vectors(16), frame.columns)
    away = ((vectors - vectors.loc["Coke"]) ** 2).sum(axis=1)
    assert set(away.nsmallest(3).index) == {"Coke", "Pepsi", "RC Cola"} and not vectors.loc["unsold"].any()
