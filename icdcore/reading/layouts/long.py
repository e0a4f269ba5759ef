"""One line a purchase: some columns say which basket, and one says which item."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from icdcore.common.arrays import Flags, Ints
from icdcore.common.errors import InputError, pluralise, quote_some
from icdcore.reading.cells import Cells, Column, is_filled, renumber
from icdcore.reading.head import Head
from icdcore.reading.hierarchy import hierarchy
from icdcore.reading.layouts import lists, long_columns, long_pairs
from icdcore.reading.layouts.binary_columns import are_mostly_marks
from icdcore.reading.layouts.guess import Clues, Fit
from icdcore.reading.layouts.long_plan import Plan, basket_numbers, complete_key, other_plans, plan_for
from icdcore.reading.layouts.result import Result, note_repeats, pairs_matrix, row_ids
from icdcore.reading.naming import readable_names
from icdcore.reading.options import Options
from icdcore.reading.totals import subtotal_lines
from icdcore.reading.typed import as_times, as_values, day_comes_first
from icdcore.reading.values import is_missing, number

_NO_KEY = ["", "NA", "NaN", "nan", "NULL", "null", "n/a", "N/A", "#N/A", "#DIV/0!", "#VALUE!", "#REF!"]
_ROUNDED = r"^\d[.,]\d{1,5}E\+\d\d$"


def fit(clues: Clues) -> Fit:
    head = clues.head
    if clues.options.item:
        return Fit.LIKELY
    if not clues.has_columns or not clues.is_open:
        return Fit.NO
    if head.typed is None:
        return Fit.LIKELY.given(long_columns.fits(head))
    named, plural = set(head.with_role("item")), lists.plural_columns(head)
    if (plural and plural & set(head.list_columns)) or not long_columns.fits(head):
        return Fit.POSSIBLE.given(head.width == 2 and named == set(clues.positions))
    clear = named and not head.slots and not are_mostly_marks(head, clues.positions, 0.7)
    return Fit.CLEAR if clear else Fit.POSSIBLE


def offer(head: Head, chosen: str) -> dict[str, Any] | None:
    if head.width > long_pairs.NARROW and (chosen in ("binary", "list") or not long_columns.fits(head)):
        return None
    # With no column to guess, the reading would be refused.
    can_guess = long_columns.likeliest_basket(head, None) is not None or long_columns.fits(head)
    return {} if can_guess else {"basket": head.names[0]}


def build(cells: Cells, options: Options) -> Result:
    head = cells.head
    plan = plan_for(head, options)
    customer = head.optional("customer", options.customer, next((p for p in head.with_role("person")), None))
    time = head.optional("time", options.time)
    optional = (customer, time, plan.name, plan.quantity, plan.label, plan.date, plan.amount)
    wanted = [*plan.basket, plan.item, *plan.groups, *plan.places, *(p for p in optional if p is not None)]
    columns = cells.columns(wanted)
    notes: list[str] = []
    if (sums := subtotal_lines(columns[plan.basket[0]], columns[plan.item])) is not None:
        columns = {p: Column.of(column.words, column.dense()[~sums]) for p, column in columns.items()}
        notes.append(f"Left out {pluralise(int(sums.sum()), 'line')} of totals, with no item.")
    if long_columns.is_written_once(head, plan.basket[0]) and _never_repeats(columns[plan.basket[0]]):
        columns |= {position: _filled_down(columns[position]) for position in plan.basket}
        notes.append(f"Took a blank '{head.names[plan.basket[0]]}' to go on with the basket above it.")
    numbered = complete_key(head, plan, columns, notes)
    lines = _usable_lines(head, plan, columns, notes)
    keys = [Column(columns[p].words, columns[p].dense()[lines], 0) for p in plan.basket]
    rows, row_count = numbered if numbered and isinstance(lines, slice) else basket_numbers(keys)
    a_line = np.zeros(row_count, np.int32)
    a_line[rows] = np.arange(len(rows), dtype=np.int32)

    codes = columns[plan.item].dense()[lines]
    filled = is_filled(columns[plan.item].words)
    if not filled.all() and (blank := len(codes) - int(filled[codes].sum())):
        notes.append(f"Made no item of {pluralise(blank, 'line')} with nothing in '{head.names[plan.item]}'.")
    named = slice(None) if filled.all() else filled[codes]
    items, used = renumber(codes[named])
    matrix = pairs_matrix(rows[named], items, row_count, len(used))
    note_repeats(notes, len(items), matrix.nnz)
    names = columns[plan.item].words.take(used).to_pylist()

    ids = names

    def usual(position: int) -> list[str]:
        return _usual_words(items, columns[position], columns[position].dense()[lines][named], len(names))

    if plan.name is not None:
        names = readable_names(names, dict(zip(names, usual(plan.name), strict=True)))
        notes.append(f"Named each item by its most frequent '{head.names[plan.name]}'.")
    basket = " and ".join(f"'{name}'" for name in head.named(plan.basket))
    sentence = (
        f"Each line is one purchase: the basket is {basket}, and the item is '{head.names[plan.item]}'."
    )
    settled = {"basket": head.named(plan.basket), "item": head.names[plan.item], "name": head.name(plan.name)}
    settled |= {"quantity": head.name(plan.quantity), "group": head.named(plan.groups)}
    settled["label"] = head.name(plan.label)
    result = Result(matrix, names, sentence, settled, notes, other_plans(head, plan))
    parts = [key.words.take(key.codes[a_line]) for key in keys]
    result.extras["row_ids"] = row_ids(pc.binary_join_element_wise(*parts, " / "))
    result.extras["ids"] = ids
    if customer is not None:
        result.extras["customers"] = as_values(columns[customer].words).take(
            columns[customer].dense()[lines][a_line].astype(int)
        )
    if time is not None:
        words = columns[time].words
        day_first = bool(day_comes_first(words)) if options.day_first is None else options.day_first
        result.extras["times"] = as_times(words, day_first).take(
            columns[time].dense()[lines][a_line].astype(int)
        )
    if plan.groups:
        result.extras["groups"] = hierarchy(names, [usual(position) for position in plan.groups])
    if plan.label is not None:
        label = columns[plan.label]
        result.label_rows(head.names[plan.label], label, label.dense()[lines][a_line])
    if plan.amount is not None:
        _mention_returns(result, head.names[plan.amount], columns[plan.amount])
    result.note_unused(
        head, {customer, time, *plan.basket, plan.item, plan.name, plan.quantity, plan.label, *plan.groups}
    )
    return result


def _never_repeats(column: Column) -> bool:
    return column.profile.distinct == column.profile.filled


def _filled_down(column: Column) -> Column:
    codes = column.dense()
    sources = np.maximum.accumulate(np.where(is_filled(column.words)[codes], np.arange(len(codes)), 0))
    return Column(column.words, codes[sources], len(codes))


def _usable_lines(head: Head, plan: Plan, columns: dict[int, Column], notes: list[str]) -> Flags | slice:
    kept = np.ones(columns[plan.item].length, np.bool_)

    def leave_out(position: int, words: Flags, why: str) -> None:
        lines = words[columns[position].dense()] & kept if words.any() else words
        if count := int(lines.sum()):
            notes.append(f"Left out {pluralise(count, 'line')} whose '{head.names[position]}' is {why}.")
            kept[lines] = False

    for position in (*plan.basket, plan.item):
        words = columns[position].words
        if pc.match_substring_regex(words[:100], _ROUNDED).true_count > min(len(words), 100) / 2:
            raise InputError(
                f"'{head.names[position]}' holds numbers such as {words[0]}, rounded by a spreadsheet, "
                "so different ones have become equal. Export it again with that column as text."
            )
    for position in plan.basket:
        blank = pc.is_in(columns[position].words, pa.array(_NO_KEY)).to_numpy(zero_copy_only=False)
        leave_out(position, blank, "missing")
    if plan.quantity is not None:
        texts = columns[plan.quantity].texts
        if odd := [word for word in texts if number(word) is None and not is_missing(word)]:
            raise InputError(
                f"quantity is '{head.names[plan.quantity]}', which holds {quote_some(odd)}: no number."
            )
        leave_out(plan.quantity, np.array([is_missing(word) for word in texts]), "missing")
        leave_out(plan.quantity, np.array([(number(word) or 0) <= 0 for word in texts]), "0 or less")
    return slice(None) if kept.all() else kept


def _usual_words(items: Ints, column: Column, codes: Ints, item_count: int) -> list[str]:
    """For each item, the word that most of its lines hold, or "" if they hold none."""
    known = np.array([not is_missing(word) for word in column.texts])[codes]
    pairs, counts = np.unique(
        items[known].astype(np.int64) * len(column.texts) + codes[known], return_counts=True
    )
    usual = [""] * item_count
    for pair in pairs[np.argsort(-counts, kind="stable")][::-1].tolist():
        usual[pair // len(column.texts)] = column.texts[pair % len(column.texts)]
    return usual


def _mention_returns(result: Result, name: str, column: Column) -> None:
    amounts = ((number(word), count) for word, count in column.profile.values.items())
    if returns := sum(count for amount, count in amounts if amount is not None and amount <= 0):
        result.notes.append(
            f"Counted {pluralise(returns, 'line')} whose '{name}' is 0 or less as purchases. "
            f"Set quantity to '{name}' to leave them out."
        )
        result.alternatives[f"Leave out returns ('{name}' is 0 or less)"] = result.settled | {
            "quantity": name
        }
