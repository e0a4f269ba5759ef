import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from icdcore import InputError, samples
from icdcore.teaching import metrics
from icdcore.teaching.baskets import DOZEN, read_baskets
from tests.teaching.arithmetic import calculate

WORDS = st.text("abé<", min_size=1, max_size=metrics.LONGEST_WORD)


def broken(typed, axiom):
    checked = metrics.axioms_by_measure(read_baskets(typed))
    return {measure for measure, axioms in checked.items() if not axioms[axiom].holds}


def test_the_dozen_baskets_break_the_triangle_but_not_for_a_metric():
    assert "cosine" in broken(DOZEN, 3)
    assert not broken(DOZEN, 3) & {"jaccard", "minkowski", "icd"}


def test_items_that_always_come_together_break_the_second_axiom_for_every_measure():
    assert broken("a,b,c\na,b\nc,d", 1) == {"jaccard", "cosine", "correlation", "minkowski", "probe", "icd"}


def test_the_norms_and_their_outlines():
    city, crow, longest = found = metrics.norms(-3, 4)
    assert [norm.length for norm in found] == [calculate(norm.arithmetic) for norm in found] == [7, 5, 4]
    assert np.abs(city.ring).sum(axis=1) == pytest.approx(7)
    assert np.hypot(*crow.ring.T) == pytest.approx(5)
    assert np.abs(longest.ring).max(axis=1) == pytest.approx(4)


def test_kitten_is_three_edits_from_sitting():
    assert metrics.edits("kitten", "sitting").distance == 3
    assert metrics.edits("tea", " tea ").distance == 0


@given(WORDS, WORDS)
def test_an_alignment_spells_both_words_with_as_many_edits_as_the_distance(first, second):
    found = metrics.edits(first, second)
    old, new, done = zip(*found.columns, strict=True)
    assert ("".join(old), "".join(new)) == (first, second)
    assert [a == b for a, b in zip(old, new, strict=True)] == [word == "keep" for word in done]
    assert len(done) - done.count("keep") == found.distance


@pytest.mark.parametrize(("word", "says"), [(" ", "Type a word"), ("x" * 17, "16 letters")])
def test_an_empty_or_long_word_is_refused(word, says):
    with pytest.raises(InputError, match=says):
        metrics.edits("tea", word)


@pytest.mark.parametrize("measure", metrics.WITH_SIMILARITY)
def test_a_pair_as_unlike_as_can_be_has_similarity_zero(measure):
    found = metrics.similarities(read_baskets("a,c,d\nb"), measure, "a")
    assert found.neighbours.set_index("item")["similarity"]["b"] == pytest.approx(0)
    assert found.bounded == (measure != "edit")


def test_the_slide_tables_with_and_without_the_diagonal(real_data, monkeypatch):
    monkeypatch.setenv("ICD_CACHE", str(real_data / "public"))
    whole, pairs = (
        t.to_numpy()[np.triu_indices(3, 1)] for t in metrics.slide_tables(samples.load("retail-slide"))
    )
    assert whole == pytest.approx([-0.36364, -0.34927, 0.98819], abs=5e-6)
    assert pairs == pytest.approx([-0.28059, -0.23463, 0.61631], abs=5e-6)
