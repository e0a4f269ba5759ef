"""Whether a cell's place means nothing, and what stands beside the items: an id, dates and remarks."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise

from icdcore.reading.guessing.hints import KEYS, hints, is_key
from icdcore.reading.guessing.judge import Candidate, Draft
from icdcore.reading.guessing.lists import is_whole_line
from icdcore.reading.guessing.rows import settle_rows
from icdcore.reading.layouts.baskets import padding_word
from icdcore.reading.options import Options
from icdcore.reading.sample import Sample
from icdcore.reading.values import Profile

_LABEL = "Baskets, one a line"


def candidates(sample: Sample, options: Options) -> Iterator[Candidate]:
    if options.columns is None and is_whole_line(sample):
        yield Candidate({"layout": "list", "item": sample.names[0]}, _LABEL, 1, 0.9)
    elif not sample.has_columns:
        yield Candidate({"layout": "baskets"}, _LABEL, 1, 0.8)
    else:
        yield Candidate({"layout": "baskets"}, _LABEL, 1, basket_fit(sample, options))


def basket_fit(sample: Sample, options: Options) -> float:
    """How far the columns share their words and their kind, while a row seldom repeats a word."""
    names = options.columns or _split_columns(sample, options)[1]
    padding, columns = {"", padding_word(sample)}, [sample.profiles[name] for name in names]
    lines = list(zip(*(sample.columns[name] for name in names), strict=True))
    rows = [tuple(cell for cell in line if cell not in padding) for line in lines]
    if not (mentions := sum(map(len, rows))):
        return 0
    once = sum(len(set(row)) == len(row) for row in rows) / len(rows)
    padded = len(set(map(len, rows))) > 1 and all(a[: len(b)] == b for a, b in zip(lines, rows, strict=True))
    homes = Counter(word for column in columns for word in column.counts)
    moving = sum(homes[cell] > 1 for cell in chain(*rows)) / mentions
    if not sample.header:
        kinds = Counter((c.is_time, c.is_measure, c.is_numeric) for c in columns if c.filled)
        alike = 1 if padded or moving > 0.25 else max(kinds.values(), default=0) / max(1, kinds.total())
        return 0.6 * alike**2 * (0.5 + once / 2)
    slots = all(
        "slot" in hints(name) or name.isdecimal() or "item" in hints(sample.typed(name)) for name in names
    )
    if once < 0.7 or len(names) < 2 or (any(c.is_numeric for c in columns) and not _slots(sample)):
        return 0.01
    named = slots and (padded or all(re.match(r"(?i)item|prod|art", name) for name in names))
    return 0.85 if named or moving > (0.25 if padded else 0.5) else 0.02


def settle(draft: Draft) -> None:
    sample = draft.cells.sample
    first, names = _split_columns(sample, draft.options)
    draft.guess(id="" if first in (draft.options.columns or ()) else first, label="")
    described = {draft.options.id, draft.options.label, draft.options.customer, draft.options.time}
    if draft.options.columns is None and set(sample.names) - described - set(names):
        draft.guess(columns=[name for name in names if name not in described])
        if sample.complete:
            every = [name for name in sample.names if name not in described]
            draft.variants["The columns left out hold items too"] = {
                "columns": every,
                "time": "",
                "customer": "",
            }
    settle_rows(draft, draft.options.columns or names)
    if draft.options.id:
        draft.variants[f"'{draft.options.id}' holds items too"] = {
            "id": "",
            "time": "",
            "columns": sample.names,
        }
    elif sample.width > 1 and sample.profiles[sample.names[0]].is_unique and not draft.options.columns:
        draft.variants["The first cell names the basket"] = {"id": sample.names[0]}


def _slots(sample: Sample) -> list[str]:
    """Columns whose names differ only in a number, such as Item1 to Item7."""
    stems = {name: re.fullmatch(r"(\D*)\d+\W?", sample.typed(name)) for name in sample.names}
    stem, count = max(Counter(s[1] for s in stems.values() if s).items(), key=lambda p: p[1], default=("", 0))
    return [name for name, found in stems.items() if found and found[1] == stem and count > 1]


def _split_columns(sample: Sample, options: Options) -> tuple[str, list[str]]:
    """The column that names the rows, or "", and those that hold items."""
    names = sample.names
    if slots := _slots(sample):
        items = [name for name in names[names.index(slots[0]) :] if name in slots or not sample.typed(name)]
    elif sample.header:
        details = KEYS | {"time", "amount", "quantity", "place"}
        items = [name for name in names[:-1] if sample.typed(name) and not hints(name) & details] + names[-1:]
        unremarked = [name for name in items if "remark" not in hints(name)]
        items = unremarked if len(unremarked) > 1 else items
    else:
        items = names
    if options.id is None:
        leading = names[: _leading(sample)]
        items = [name for name in items if name not in leading]
    first = sample.profiles[names[0]]
    is_id = names[0] not in items and (first.is_unique or first.is_moment or is_key(names[0]))
    return names[0] * is_id, [name for name in items if name != options.id]


def _leading(sample: Sample) -> int:
    """How many cells come before the items: dates and web addresses, and a number or name for the line."""
    columns = [
        Profile(Counter(row[p] for row in sample.rows if row[p:])) for p in range(min(4, sample.width - 1))
    ]
    count = 0
    for place, column in enumerate(columns if len(sample.rows) > 1 else []):
        is_stamp = column.is_moment or column.mostly(lambda word: word.startswith(("http://", "https://")))
        if is_stamp and column.filled >= 0.9 * len(sample.rows) and not _after(sample, place).is_moment:
            count = place + 1
        elif not column.is_unique or place > count:
            break
    numbered = count < min(2, len(columns)) and _names_the_lines(sample, count, columns[count])
    return count + numbered


def _after(sample: Sample, place: int) -> Profile:
    return Profile(Counter(chain.from_iterable(row[place + 1 :] for row in sample.rows)))


def _names_the_lines(sample: Sample, place: int, column: Profile) -> bool:
    """No such cell ever comes again, although the others do."""
    if not column.distinct == len(sample.rows) > 1:
        return False
    rest = _after(sample, place)
    apart, recur = column.values.keys().isdisjoint(rest.values), rest.distinct < rest.filled / 2
    if not column.is_code or not (rest.is_code or rest.is_numeric):
        return apart and (column.is_code or (recur and column.rows >= 20))
    # The items are codes too. Then an id has a prefix of its own, or counts the lines.
    stems = [{word.rstrip("0123456789") for word in words} for words in (column.values, rest.values)]
    digits = [int(re.sub(r"\D", "", word)[-18:] or 0) for word in column.values]
    counts = column.rows >= 10 and all(after == before + 1 for before, after in pairwise(digits))
    if stems[0].isdisjoint(stems[1]):
        return rest.distinct < rest.filled
    return recur and (counts or (apart and column.rows >= 20))
