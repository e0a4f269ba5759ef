"""A 0/1 table: a column an item, marked with 1/0, yes/no, x/blank, a count or a survey's option text."""

import re
from collections import Counter, defaultdict
from typing import Any

from icdcore.common.arrays import Ints
from icdcore.common.errors import InputError, pluralise, quote_some
from icdcore.reading.cells import Cells, Column
from icdcore.reading.head import Head
from icdcore.reading.layouts.binary_columns import are_mostly_marks, item_columns
from icdcore.reading.layouts.guess import Clues, Fit
from icdcore.reading.layouts.result import Result, RowKeys, columns_matrix
from icdcore.reading.options import Options
from icdcore.reading.totals import is_row_total
from icdcore.reading.values import Profile, flag, is_missing, number


def fit(clues: Clues) -> Fit:
    head = clues.head
    if not clues.has_columns:
        lone = head.width == 1 and head.typed and not head.is_ragged and not clues.only_baskets
        return Fit.CLEAR.given(lone and head.profiles[0].is_flag)
    if head.typed is not None:
        return Fit.CLEAR.given(are_mostly_marks(head, clues.positions, 0.5))
    marks = [p for p in clues.positions if head.profiles[p].is_flag]
    in_digits = all(head.profiles[p].is_numeric for p in marks)
    nearly_all = len(marks) >= max(2, len(clues.positions) - 1)
    return Fit.CLEAR.given(nearly_all and (in_digits or len(head.rows) >= 20))


def offer(head: Head, chosen: str) -> dict[str, Any] | None:
    marks = [] if chosen == "baskets" else item_columns(head, dict(enumerate(head.profiles)))
    return {} if len(marks) >= max(2, head.width / 3) else None


def build(cells: Cells, options: Options) -> Result:
    head = cells.head
    chosen = None if options.columns is None else head.positions("columns", options.columns)
    keys = RowKeys.settle(head, options, chosen or ())
    wanted = [p for p in range(head.width) if p not in head.ignored] if chosen is None else chosen
    cells.keeps_blank_rows = _only_ticks(head)
    columns = cells.columns([*wanted, *keys.positions])
    if chosen is None:
        chosen, keys = _settle(
            head, options, keys, {p: columns[p] for p in wanted if p not in keys.positions}
        )
    totals = _totals(head, chosen, columns) if options.columns is None else []
    with_totals, chosen = chosen, [p for p in chosen if p not in totals]
    if not chosen:
        raise InputError(
            "No column holds 0/1, yes/no, ticks or counts. Set present to the value that means present, "
            "or set layout to 'categorical'."
        )
    holders = [_holders(head.names[p], columns[p], options.present) for p in chosen]
    matrix = columns_matrix(holders, columns[chosen[0]].length)
    sentence = (
        f"A 0/1 table: each row is one basket, and {pluralise(len(chosen), 'column')} say what it holds."
    )
    profiles = {p: columns[p].profile for p in chosen}
    result = Result(matrix, _item_names(head, profiles), sentence, {"columns": head.named(chosen)})
    result.describe_rows(head, keys, columns)
    why = " with other values than present and absent" if options.columns is None else ", as chosen"
    result.note_unused(head, {*with_totals, *keys.positions}, why)
    for name in head.named(totals):
        result.notes.append(f"Left out the column '{name}', which is each row's total.")
        result.alternatives[f"'{name}' is an item too"] = {"columns": head.named(with_totals)}
    result.notes += _rules_used(list(profiles.values()), options.present)
    if options.present is None:
        result.mention_codes(head, profiles)
    typed = Counter(head.typed[p] for p in chosen if head.typed and head.typed[p])
    if twice := [name for name, count in typed.items() if count > 1]:
        result.notes.append(
            f"The header repeats {quote_some(twice, 2)}. Each of those columns is its own item."
        )
    for question, positions in _questions(head, profiles).items():
        result.alternatives[f"Only '{question}'"] = {"columns": head.named(positions)}
    return result


def _only_ticks(head: Head) -> bool:
    """Whether every column says absent with a blank, so that an empty basket is a row of blanks."""
    return head.width > 1 and all(
        not column.filled or ((column.is_flag or column.is_option) and False not in map(flag, column.values))
        for column in head.profiles
    )


def _settle(
    head: Head, options: Options, keys: RowKeys, columns: dict[int, Column]
) -> tuple[list[int], RowKeys]:
    """The item columns, judged on all rows. A column of text beside them may name or label the rows."""
    profiles = {p: column.profile for p, column in columns.items()}
    if options.present is not None:
        mark = options.present
        return [p for p in profiles if any(_same(word, mark) for word in profiles[p].counts)], keys
    chosen = item_columns(head, profiles)
    numeric = [p for p in profiles if profiles[p].is_numeric]
    if options.layout and len(chosen) < max(2, len(numeric) / 2):
        chosen = sorted({*chosen, *numeric})
    # A slip in a short column must be named, and not pass for a column of text.
    chosen = sorted({*chosen, *(p for p in profiles if _has_a_slip(profiles[p]))})
    texts = [p for p in profiles if p not in chosen and not profiles[p].is_numeric and profiles[p].filled]
    if options.id is None and keys.id is None and 0 not in chosen and 0 in profiles and profiles[0].is_unique:
        keys, texts = RowKeys(0, keys.label), [p for p in texts if p]
    if options.label is None and keys.label is None and len(texts) == 1:
        column = profiles[texts[0]]
        if 1 < column.distinct < column.filled and not column.is_free_text and not column.is_moment:
            keys = RowKeys(keys.id, texts[0])
    return chosen, keys


def _totals(head: Head, chosen: list[int], columns: dict[int, Column]) -> list[int]:
    """The last or the first item column, if it only adds up the others."""
    for end in chosen[-1:] + chosen[:1]:
        if is_row_total(head.names[end], columns[end], [columns[p] for p in chosen if p != end]):
            return [end]
    return []


def _has_a_slip(column: Profile) -> bool:
    odd = sum(count for word, count in column.values.items() if flag(word) is None)
    return odd == 1 and column.filled > 2


def _same(word: str, mark: str) -> bool:
    return word.casefold() == mark.casefold() or (number(word) is not None and number(word) == number(mark))


def _holders(name: str, column: Column, present: str | None) -> Ints:
    """The rows that hold the column's item."""
    if present is not None:
        return column.rows_where(lambda word: _same(word, present))
    profile = column.profile
    if _is_option_text(profile):
        return column.rows_where(profile.values.__contains__)
    meaning = {word: _meaning(word) for word in profile.values}
    if odd := {word for word, means in meaning.items() if means is None}:
        row = column.rows_where(odd.__contains__)[0]
        raise InputError(
            f"Row {row + 1:,} of the column '{name}' holds '{column.texts[column.dense()[row]][:60]}', which "
            "is neither present nor absent. Correct it, set present to the value that means present, "
            "choose other columns, or set layout to 'categorical'."
        )
    return column.rows_where(meaning.get)


def _is_option_text(column: Profile) -> bool:
    return (column.is_option or column.distinct == 1) and not column.is_flag and not column.is_numeric


def _meaning(word: str) -> bool | None:
    amount = number(word)
    return True if amount is not None and amount > 0 else flag(word)


def _item_names(head: Head, profiles: dict[int, Profile]) -> list[str]:
    """A tick box is named by its option text, where no other column has the same."""
    texts = {p: next(iter(column.values)) for p, column in profiles.items() if _is_option_text(column)}
    uses = Counter([*texts.values(), *(head.names[p] for p in profiles if texts.get(p) != head.names[p])])
    return [texts[p] if p in texts and uses[texts[p]] == 1 else head.names[p] for p in profiles]


def _rules_used(profiles: list[Profile], present: str | None) -> list[str]:
    if present is not None:
        return [f"Counted '{present}' as present, and every other value as absent."]
    missing: Counter[str] = Counter()
    amounts = 0
    for column in profiles:
        # Where a column never says "absent", a blank is how it says so.
        says_absent = any(flag(word) is False for word in column.values)
        for word, count in column.counts.items():
            if is_missing(word):
                missing[word or "blank"] += count if word or says_absent else 0
            elif flag(word) is None and number(word):
                amounts += count
    notes = [f"Counted {pluralise(amounts, 'positive value')} other than 1 as present."] if amounts else []
    if missing := +missing:
        notes.append(
            f"Counted {pluralise(missing.total(), 'missing value')} as absent: {quote_some(missing)}."
        )
    return notes


def _questions(head: Head, profiles: dict[int, Profile]) -> dict[str, list[int]]:
    """A survey's questions with several tick boxes, each without its "Other" box."""
    boxes = defaultdict(list)
    for position, name in zip(profiles, head.named(profiles), strict=True):
        found = re.fullmatch(r"(.{8,}?)\s*(?: - (.+)|\[(.+)\])", name) if len(name) < 1000 else None
        if found and not re.match(r"(?i)other\b", found[2] or found[3]):
            boxes[found[1]].append(position)
    return {question: found for question, found in boxes.items() if 2 < len(found) < len(profiles)}
