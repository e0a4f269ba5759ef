"""Lesson 6: what makes a distance."""

import streamlit as st

from icdcore import samples
from icdcore.common.errors import pluralise
from icdcore.figures import lesson_charts, worksheets
from icdcore.figures.base import GREY, PALETTE, colour_of, title_of
from icdcore.teaching import metrics
from pages.learn import baskets
from pages.learn.frame import Lesson, Step, maths, short_text
from pages.server.cache import cached
from pages.state.settings import Choice, Number
from pages.widgets import text
from pages.widgets.charts import chart

_RULES = "d(x, y) ≥ 0", "d(x, y) = 0 ⇔ x = y", "d(x, y) = d(y, x)", "d(x, z) ≤ d(x, y) + d(y, z)"
_RETAIL = "retail-slide"


def _axioms() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        table = baskets.editor()
        text.say(
            "A metric keeps four rules. Here they are checked on every pair and triple of lesson 1's items."
        )
    checked = metrics.axioms_by_measure(table)
    st.html(worksheets.axiom_grid(checked, _RULES))
    broken = [(name, axiom) for name, axioms in checked.items() for axiom in axioms if not axiom.holds]
    text.notes(f"{title_of(name)}: {axiom.detail}." for name, axiom in broken)
    text.caption("One counterexample is a proof. A tick only says that these baskets hold none.")


def _norms() -> None:
    left, right = st.columns(2, gap="medium", vertical_alignment="center")
    with right:
        maths(r"d_p(x, y) = \Bigl(\sum\nolimits_i \lvert x_i - y_i \rvert^p\Bigr)^{1/p}")
        with st.container(horizontal=True, gap="medium"):
            x = Number("learn.distance.x", -4, 4, 3).slider("Across")
            y = Number("learn.distance.y", -4, 4, 4).slider("Up")
        norms = metrics.norms(x, y)
        meanings = "along the streets", "as the crow flies", "the longest leg alone"
        for norm, meaning, colour in zip(norms, meanings, PALETTE, strict=False):
            with st.container(horizontal=True, vertical_alignment="center"):
                text.label(f"{norm.name}, {meaning}", colour)
                maths(rf"{norm.arithmetic} = \mathbf{{{norm.length:.4g}}}")
        text.caption("Every point of an outline is as far from the centre as the dot is.")
    with left:
        outlines = lesson_charts.rings(x, y, {norm.name: norm.ring for norm in norms}, reach=8.4)
        chart("norms", "The points at one distance from the origin, under L1, L2 and L∞", outlines)


def _word(role: str, default: str) -> str:
    most = metrics.LONGEST_WORD
    return short_text(f"learn.distance.{role}", default, most).input(role.title(), width=240, max_chars=most)


def _edits() -> None:
    text.say(
        "Words have no coordinates. Their distance is the fewest letters to insert, delete or substitute."
    )
    with st.container(horizontal=True):
        first = _word("from", "kitten")
        second = _word("to", "sitting")
    found = metrics.edits(first, second)
    st.html(worksheets.alignment(found.columns))
    text.say(f"The distance is {pluralise(found.distance, 'edit')}.")
    text.caption(
        "It is a metric: every edit can be undone by one edit, and the edits from x to y, followed by those "
        "from y to z, are one way from x to z."
    )


def _similarity() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        table = baskets.editor()
        item = baskets.first_item(table, "Seen from")
        measures = {name: title_of(name) for name in metrics.WITH_SIMILARITY}
        measure = Choice("learn.distance.measure", measures).buttons("Measure")
    found = metrics.similarities(table, measure, item)
    ceiling = (
        f"On a table of this shape, {title_of(measure)} distance cannot pass M = {found.ceiling:.4g}."
        if found.bounded
        else f"{title_of(measure)} distance has no maximum, so M = {found.ceiling:.4g} is only the largest "
        "here, and one long name would change every similarity."
    )
    text.say(f"Similarity is what distance leaves over: s = M − d. {ceiling}")
    st.html(worksheets.similarity_bars(found.neighbours, found.ceiling, measure))


def _diagonal() -> None:
    sample = samples.SAMPLES[_RETAIL]
    if not samples.is_available(_RETAIL):
        text.say("This step recomputes a table of correlations between measures, on real till data.")
        text.notes(
            [f"That data is not on this machine. Choose “{sample.title}” on the Data page to download it."]
        )
        return
    whole, pairs = cached(
        ("learn slide", _RETAIL),
        lambda progress: metrics.slide_tables(samples.load(_RETAIL, progress=progress)),
        sample.title,
    )
    text.say(
        f"Over whole matrices, correlation and Jaccard agree by r = {whole['jaccard']['correlation']:.2f}. "
        f"Leave out each item's comparison with itself, and r = {pairs['jaccard']['correlation']:.2f}."
    )
    tables = {
        "With the diagonal, as on the lecture slide": (whole, GREY),
        "Distinct pairs only": (pairs, colour_of("probe")),
    }
    for (title, (table, colour)), place in zip(tables.items(), st.columns(2, gap="medium"), strict=True):
        with place:
            text.label(title)
            named, pair = table.rename(index=title_of, columns=title_of), ("Correlation", "Jaccard")
            st.html(worksheets.sheet(named, colour, lit=[pair, pair[::-1]], digits=5))
    text.caption(
        "Pearson's r. Probe is a distance and the other two are similarities, hence the minus signs. "
        f"{sample.description} {sample.credit}."
    )


LESSON = Lesson(
    "distance",
    "Distance",
    "There are many distances, and not all of them keep the rules",
    {
        "axioms": Step(
            "Four axioms",
            _axioms,
            "Type baskets in which two items always come together. Which axiom breaks for every measure?",
        ),
        "norms": Step(
            "L1, L2 and L∞", _norms, "Move the dot to where all three agree, then to where they differ most."
        ),
        "edits": Step(
            "Edit distance", _edits, "Try Coke and Cake, then Coke and Pepsi. Spelling is not meaning."
        ),
        "similarity": Step(
            "Distance and similarity",
            _similarity,
            "Choose Edit, and type a basket with one long name. Did the other items really grow more alike?",
        ),
        "diagonal": Step(
            "A flattering diagonal",
            _diagonal,
            "Every measure says that an item is like itself. How much of the agreement was only that?",
        ),
    },
    borrows=(baskets.NAME,),
)
