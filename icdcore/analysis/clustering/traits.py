"""What a set of items has in common: a group, a value such as a brand or a size, or words of the names.

The distances never see any of these, so a trait that gathers in one cluster can be tested against chance.
"""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse, special

from icdcore.common.arrays import Flags, Floats, Ints, Sparse
from icdcore.common.names import FILLERS, WORD

WORDS = "words of the names"
_WORD = rf"{WORD}|\b(?:19|20)\d\d\b"  # Or a year.
# Of traits that fit about as well, a group is the plainest name, and a word the least plain.
_PLAINNESS = {"group": 1.0, "value": 0.95, "number": 0.75, "word": 0.85}
_BOTH, _EITHER = " · ", ", "
_CANDIDATES = 30
_COST_OF_A_TERM = 0.06
_LEAST_SHARE, _MOST = 0.3, 0.7


@dataclass(frozen=True)
class Name:
    text: str
    source: str  # The column that its first trait comes from, or `WORDS`.
    share: float  # Of the set's items, those that it is true of.

    @property
    def title(self) -> str:
        return self.text if self.share >= 0.6 else f"{self.text} and others"


class Traits:
    """`columns` has a line for each of `names`, and `levels` says which of them are groups."""

    def __init__(self, names: list[str], columns: pd.DataFrame, levels: tuple[str, ...] = ()) -> None:
        self.names, self._levels = names, levels
        words = pd.Series(names, dtype=object).str.casefold().str.findall(_WORD).explode()
        sources = {str(name): column.explode() for name, column in columns.items() if name != "id"}
        sources[WORDS] = words[~words.isin(FILLERS)]
        blocks, self._traits, kinds = [], list[tuple[str, object]](), []
        for source, values in sources.items():
            block, distinct = memberships(values[values.duplicated(keep=False)], len(names))
            blocks.append(block)
            self._traits += [(source, value) for value in distinct]
            kind = "word" if source == WORDS else "group" if source in levels else "value"
            kinds += ["number" if kind == "value" and _is_bare(value) else kind for value in distinct]
        self._holds = sparse.hstack(blocks, format="csr")
        self._totals = self._counts(np.arange(len(names)))
        self._plainness = np.array([_PLAINNESS[kind] for kind in kinds])
        self._families = np.array(["" if source in levels else source for source, _ in self._traits])

    def fits(self, inside: Ints, among: Ints | None, tries: int) -> Floats:
        """How well each trait picks out `inside` from `among` (None for all), up to 1.

        It is 0 where chance could do as well in any of `tries` sets.
        """
        traits, fits, sure = self._gathered(inside, among, tries)
        return np.asarray(np.bincount(traits, fits * sure, len(self._totals)), float)

    def name(self, inside: Ints, among: Ints | None = None, tries: int = 1, terms: int = 3) -> Name | None:
        """The few traits that best pick out `inside`: "Yogurt · Meadow" for both, "Tea, Jam" for either."""
        traits, fits, sure = self._gathered(inside, among, tries)
        best = np.argsort(-fits - sure, kind="stable")[:_CANDIDATES]
        traits, sure = traits[best], sure[best]
        if not len(traits):
            return None
        pool = np.arange(len(self.names)) if among is None else among
        total, holds = len(pool), self._holds if among is None else self._holds[among]
        pool, holders = _occupied(pool, holds[:, traits])
        wanted = np.isin(pool, inside)

        def fit(picked: Flags) -> Floats:
            return _correlation((picked & wanted).sum(axis=-1), len(inside), picked.sum(axis=-1), total)

        def grown(first: int, joint: str) -> tuple[float, list[int], str, Flags]:
            """From one trait, by the best next trait for as long as that pays for the longer name."""
            chosen, picked = [first], holders[first]
            # "Either" reads well only between things of one kind.
            allowed = (joint == _BOTH) | (self._families[traits] == self._families[traits[first]])
            while len(chosen) < terms:
                joined = picked & holders if joint == _BOTH else picked | holders
                gains = np.subtract(fit(joined), fit(picked)) * self._plainness[traits] * allowed
                if gains.max() < _COST_OF_A_TERM:
                    break
                chosen, picked = [*chosen, int(gains.argmax())], joined[gains.argmax()]
            merit = fit(picked) * self._plainness[traits[chosen]].mean() - _COST_OF_A_TERM * len(chosen)
            return float(merit), chosen, joint, picked

        def beyond_chance(chosen: list[int], picked: Flags) -> bool:
            """A maker and a size may each be common, and yet both together hold for little else."""
            counts = np.array((picked & wanted).sum()), len(inside), np.array(picked.sum()), total
            others = float(len(self._totals)) ** len(chosen)
            return bool(sure[chosen[0]] or chance_of_as_many(*counts) * tries * others < 0.05)

        def says_what(chosen: list[int]) -> bool:
            """Which "40 g" or "Private" alone does not."""
            return bool({"", WORDS} & set(self._families[traits[chosen]]))

        group = self._group_of(inside, among) if terms > 1 else ""
        understood = group or among is not None or "" not in self._families
        grown_names = (grown(first, joint) for first in range(len(traits))[:5] for joint in (_EITHER, _BOTH))
        names = [n for n in grown_names if (understood or says_what(n[1])) and beyond_chance(n[1], n[3])]
        if not names:
            return None
        _, chosen, joint, picked = max(names, key=lambda name: name[0])
        share = float((picked & wanted).sum() / len(inside))
        if joint == _BOTH:
            chosen.sort(key=lambda one: self._families[traits[one]] != "")  # A group reads best first.
        parts = (self._label(traits[one], pool[holders[one] & picked & wanted]) for one in chosen)
        source = self._traits[traits[chosen[0]]][0]
        text = joint.join(dict.fromkeys(parts))
        if not says_what(chosen) and group.casefold() not in text.casefold():
            text = f"{group}{_BOTH}{text}"
        return Name(text, source, share) if share >= (_LEAST_SHARE if says_what(chosen) else 0.5) else None

    def leading(self, inside: Ints, tries: int) -> list[str]:
        """For a set too mixed to be named: the groups of one level, or the words, that gather most in it."""
        traits, fits, sure = self._gathered(inside, None, tries)
        ranked = traits[sure][np.argsort(-fits[sure], kind="stable")]
        for source in *self._levels[1:2], *self._levels, WORDS:
            if len(own := [trait for trait in ranked if self._traits[trait][0] == source]) > 2:
                holds = self._holds[inside][:, own[:5]].toarray().T
                return [self._label(trait, inside[held]) for trait, held in zip(own, holds, strict=False)]
        return []

    def _group_of(self, items: Ints, among: Ints | None) -> str:
        """The smallest group that most of the items are in, unless most of those they are `among` are."""
        usual = self._totals / len(self.names) if among is None else self._counts(among) / len(among)
        common = (self._counts(items) >= _MOST * len(items)) & (usual < (0.5 if among is None else _MOST))
        groups = np.flatnonzero(common & (self._families == ""))
        return str(self._traits[groups[self._totals[groups].argmin()]][1]) if len(groups) else ""

    def _gathered(self, inside: Ints, among: Ints | None, tries: int) -> tuple[Ints, Floats, Flags]:
        """The traits that are commoner inside, how well each fits, and whether that is beyond chance."""
        here, there = self._counts(inside), self._totals if among is None else self._counts(among)
        total = len(self.names if among is None else among)
        traits = np.flatnonzero((here > 1) & (here * total > there * len(inside)))
        counts = here[traits], len(inside), there[traits], total
        sure = chance_of_as_many(*counts) * tries * np.count_nonzero(there > 1) < 0.05
        return traits, _correlation(*counts) * self._plainness[traits], sure

    def _counts(self, items: Ints) -> Ints:
        return np.bincount(self._holds[items].indices, minlength=len(self._traits))

    def _label(self, trait: int, holders: Ints) -> str:
        """A bare number gets its column's name, and a word the phrase that it nearly always stands in."""
        source, value = self._traits[trait]
        if source != WORDS:
            text = f"{value:.12g}" if isinstance(value, float) else str(value)
            return f"{plain_title(source)} {text}" if _is_bare(value) else text
        names = [self.names[item] for item in holders[:200]]
        phrases = Counter(phrase for name in names for phrase in _phrases(name, str(value)))
        usual = [phrase for phrase, count in phrases.items() if count >= 0.8 * len(names)]
        return max(usual, key=len) if usual else max(phrases, key=phrases.__getitem__, default=str(value))


def memberships(values: pd.Series[Any], item_count: int) -> tuple[Sparse, pd.Index[Any]]:
    """Which items hold which of the distinct values. The index of `values` gives each one's item."""
    values = values[values.notna() & (values != "")]
    codes, distinct = pd.factorize(values)
    cells = np.ones(len(codes), np.bool_), (values.index.to_numpy(int), codes)
    return sparse.csr_array(cells, (item_count, len(distinct))), distinct


def plain_title(column: str) -> str:
    """`manufacturer_id` as a sentence would have it."""
    return re.sub(r"[_ ]id$", "", column, flags=re.IGNORECASE).replace("_", " ")


def chance_of_as_many(found: Ints, drawn: int | Ints, marked: Ints, total: int) -> Floats:
    """An upper bound on the chance that a random draw holds as many marked items, if that is above average.

    The hypergeometric terms then fall faster than a geometric series.
    """

    def ways(of: Ints | int, taken: Ints | int) -> Floats:
        return np.asarray(-np.log1p(of) - special.betaln(of - taken + 1, taken + 1))

    exactly = np.exp(ways(marked, found) + ways(total - marked, drawn - found) - ways(total, drawn))
    fall = (marked - found) * (drawn - found) / ((found + 1) * (total - marked - drawn + found + 1))
    return np.asarray(exactly / np.maximum(1 - fall, 1e-300))


def _correlation(both: Ints, first: int, second: Ints, total: int) -> Floats:
    """Between being in one set and being in another, from their sizes and their overlap."""
    spread = np.sqrt(float(first) * (total - first) * second * (total - second))
    return np.asarray((both * total - first * second) / np.maximum(spread, 1))


def _occupied(items: Ints, holds: Sparse) -> tuple[Ints, Flags]:
    """The items that hold any of the traits, and for each trait which of them do."""
    some = np.flatnonzero(np.diff(holds.indptr))
    return items[some], np.ascontiguousarray(holds[some].toarray().T)


def _is_bare(value: object) -> bool:
    return bool(re.fullmatch(r"[\d.,-]+|true|false|yes|no", str(value), re.IGNORECASE))


def _phrases(name: str, word: str) -> list[str]:
    """The runs of up to three words in `name` that hold `word`, as they are written."""
    words = list(re.finditer(_WORD, name))
    runs = (words[start : start + length] for length in (1, 2, 3) for start in range(len(words)))
    phrases = (
        name[run[0].start() : run[-1].end()]
        for run in runs
        if word in (part[0].casefold() for part in run)
        and not {run[0][0].casefold(), run[-1][0].casefold()} & FILLERS
    )
    return list(dict.fromkeys(phrase for phrase in phrases if not re.search(r"[·(),:]", phrase)))
