"""Which columns of a table say present or absent: marks, tick boxes and counts."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

import numpy as np

from icdcore.common.errors import InputError, pluralise, quote_some
from icdcore.reading.cells import Column
from icdcore.reading.formats.lines import TOTAL
from icdcore.reading.guessing.hints import hints
from icdcore.reading.guessing.judge import Candidate, Draft
from icdcore.reading.guessing.rows import item_columns, row_keys, settle_rows
from icdcore.reading.layouts.binary import is_same
from icdcore.reading.options import Options
from icdcore.reading.sample import Sample
from icdcore.reading.values import Profile, flag, number


def candidates(sample: Sample, options: Options) -> Iterator[Candidate]:
    share = marks_share(sample, options)
    if share or options.layout or options.present:
        yield Candidate({"layout": "binary"}, "A 0/1 table: a column an item", share, share)


def marks_share(sample: Sample, options: Options) -> float:
    """The share of the columns, free text aside, that say present or absent."""
    if sample.is_ragged:
        return 0
    columns = {name: sample.profiles[name] for name in item_columns(sample, options)}
    columns = {n: c for n, c in columns.items() if c.filled and (c.is_numeric or not c.is_free_text)}
    marks = _marks(columns)
    if not marks or (len(marks) < 2 and (len(columns) > 1 or not sample.header)):
        return 0
    # A few lines such as `x,y` or `0,1` are more likely baskets.
    if not sample.header and len(sample.rows) < 20:
        return float(all(column.is_flag and column.is_numeric for column in columns.values()))
    return sum(marks.values()) / len(columns)


def _marks(columns: Mapping[str, Profile]) -> dict[str, float]:
    """The columns that say present or absent, each with how clearly it does."""
    ticks = {name: column for name, column in columns.items() if column.is_flag or column.is_option}
    uses = Counter(word for column in ticks.values() for word in column.values)
    marks = {n: 1.0 for n, c in ticks.items() if len(ticks) == 1 or not _is_remark(n, c, uses)}
    if sum(not columns[name].is_numeric for name in marks) > len(marks) / 2:
        return marks
    counts = {
        n: c
        for n, c in columns.items()
        if n not in ticks and c.is_count and n.lower() not in ("age", "year", "count")
    }
    # Counts are often 0, and start from 1. An age or a number of legs beside 0/1 columns does not.
    sparse = {name: column.absent_share for name, column in counts.items() if column.absent_share >= 0.1}
    if len(marks) > 4 * len(counts):
        return marks | {n: 1.0 for n in sparse if counts[n].absent_share > 0.5 or "1" in counts[n].values}
    clarity = min(1, sum(sparse.values()) / max(1, len(counts)) / 0.35) ** 2
    # The commonest species may be in every row. An altitude or a pH beside them is of another kind.
    usual = [number(word) or 0 for name in sparse for word in counts[name].values]
    for name, column in counts.items() if sparse else ():
        own = [number(word) or 0 for word in column.values]
        alike = min(own) <= max(usual) and (any(n % 1 for n in usual) or not any(n % 1 for n in own))
        if name in sparse or (alike and len(sparse) + len(marks) > len(counts) - len(sparse)):
            marks[name] = clarity if name in sparse else clarity / 3
    return marks


def _is_remark(name: str, column: Profile, uses: Counter[str]) -> bool:
    """One word that no other column uses: in every row, where it tells none apart, or under `Notes`."""
    word = next(iter(column.values))
    if column.distinct > 1 or column.is_numeric or uses[word] > 1 or word.lower() in ("true", name.lower()):
        return False
    return column.filled == column.rows > 5 or "remark" in hints(name)


def settle(draft: Draft) -> None:
    cells, options, sample = draft.cells, draft.options, draft.cells.sample
    # Where every column says absent with a blank, an empty basket is a row of blanks.
    cells.keeps_blank_rows = sample.width > 1 and all(
        not c.filled or ((c.is_flag or c.is_option) and False not in map(flag, c.values))
        for c in sample.profiles.values()
    )
    whole = cells.columns(sample.names)
    if options.columns is None:
        columns = {name: whole[name].profile for name in item_columns(sample, options)}
        chosen = _chosen(columns, options)
        for end in [*columns][-1:] + chosen[-1:] + chosen[:1]:
            if _is_total(end, whole[end], [whole[name] for name in chosen if name != end]):
                draft.notes.append(f"Left out the column '{end}', which is each row's total.")
                draft.variants[f"'{end}' is an item too"] = {"columns": [*chosen, end]}
                chosen = [name for name in chosen if name != end]
                break
        draft.guess(columns=chosen)
        # A lone column of text beside the marks labels the rows.
        texts = [n for n, c in columns.items() if n not in chosen and c.filled and not c.is_numeric]
        if len(texts) == 1 and not row_keys(sample, options)["label"]:
            column = columns[texts[0]]
            if 1 < column.distinct < column.filled and not column.is_free_text and not column.is_moment:
                draft.guess(label=texts[0])
    if not draft.options.columns:
        raise InputError(
            "No column holds 0/1, yes/no, ticks or counts. Set present to the value that means present, "
            "or set layout to 'categorical'."
        )
    _offer_questions(draft)
    offer_codes(draft)
    settle_rows(draft, draft.options.columns or ())


def _chosen(columns: dict[str, Profile], options: Options) -> list[str]:
    if (mark := options.present) is not None:
        return [name for name, column in columns.items() if any(is_same(w, mark) for w in column.counts)]
    marks = set(_marks({name: column for name, column in columns.items() if column.filled}))
    numeric = {name for name, column in columns.items() if column.is_numeric}
    marks |= numeric if len(marks) < max(2, len(numeric) / 2) else set()

    def has_a_slip(column: Profile) -> bool:
        """It must be named, and not pass for a column of text."""
        return column.filled > 2 and sum(n for w, n in column.values.items() if flag(w) is None) == 1

    return [
        name for name, column in columns.items() if name in marks or not column.filled or has_a_slip(column)
    ]


def _is_total(name: str, column: Column, others: list[Column]) -> bool:
    """Whether the column is the sum of the others in every row, or the count of those above 0."""
    # A 0/1 column, or one of very few rows, can add up by chance.
    by_chance = column.profile.is_flag or (column.length < 3 and not re.fullmatch(f"(?i){TOTAL}|all", name))
    if len(others) < 2 or by_chance or not column.profile.is_count:
        return False
    totals, *amounts = (
        np.array([number(word) or float(flag(word) is True) for word in c.texts])[c.dense()[:1000]]
        for c in (column, *others)
    )
    return bool(np.allclose(sum(amounts), totals) or (np.count_nonzero(amounts, axis=0) == totals).all())


def _offer_questions(draft: Draft) -> None:
    """A survey's questions with several tick boxes, each without its "Other" box."""
    boxes, columns = defaultdict(list), draft.options.columns or ()
    for name in columns:
        found = re.fullmatch(r"(.{6,}?)\s*(?: - (.+)|\[(.+)\])", name[:1000])
        if found and not re.match(r"(?i)other\b", found[2] or found[3]):
            boxes[found[1]].append(name)
    draft.variants |= {
        f"Only '{q}'": {"columns": own} for q, own in boxes.items() if 2 < len(own) < len(columns)
    }


def offer_codes(draft: Draft) -> None:
    """Surveys code yes and no as 1 and 2, in either order, so only the user can say which is which."""
    columns = draft.options.columns or ()
    profiles = (draft.cells.loaded[name].profile for name in columns)
    numbers = {
        n: set(map(number, c.values)) for n, c in zip(columns, profiles, strict=True) if 0 < c.distinct < 5
    }
    coded = [name for name, found in numbers.items() if found <= {1, 2}]
    if len(coded) >= max(2, len(columns) / 2) and {1, 2} in numbers.values() and not draft.options.present:
        draft.notes.append(
            f"Found only 1 and 2 in {pluralise(len(coded), 'column')}: {quote_some(coded, 3)}. "
            "If they stand for yes and no, set present to the one that means yes."
        )
        change = {"layout": "binary", "columns": coded, "bins": None}
        draft.variants |= {f"{code} means present": change | {"present": code} for code in "12"}
