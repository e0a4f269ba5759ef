"""The columns that describe rows and make no items: id, label, customer and time."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from icdcore.reading.guessing.hints import hints, is_key
from icdcore.reading.guessing.judge import Draft
from icdcore.reading.options import Options
from icdcore.reading.outcome import Alternative, ReadingError
from icdcore.reading.sample import Sample
from icdcore.reading.typed import day_comes_first


def row_keys(sample: Sample, options: Options, taken: Collection[str] = ()) -> dict[str, str]:
    """The id and the label: as given, or guessed among the columns that are not taken."""
    roles = {options.id, options.label, options.customer, *taken, *(options.columns or ())}
    free = {name: column for name, column in sample.profiles.items() if name not in roles}
    ends = sample.names[:: sample.width - 1] if sample.width > 4 else []
    # A yes/no column called "party" or "cuisine" is more likely an item.
    topics = [n for n, c in free.items() if "topic" in hints(n) and not (c.is_flag or c.is_option)]
    labels = [sample.label, *(n for n in free if "label" in hints(n)), *topics]
    labels += [name for name in ends if name.lower() == "type"]
    label = next((name for name in labels if name in free and not free[name].is_free_text), None)
    label = label if options.label is None else options.label
    ids = (name for name in free if name not in (label, *sample.nominal) and _is_id(sample, name))
    return {"id": next(ids, "") if options.id is None else options.id, "label": label or ""}


def _is_id(sample: Sample, name: str) -> bool:
    """By its name, or as the first column and with no repeats."""
    column, first = sample.profiles[name], name == sample.names[0]
    if first and sample.header and not sample.typed(name):
        return column.filled > 0
    if column.is_flag and (column.rows > 2 or not is_key(name)):
        return False
    if is_key(name) and column.distinct > 0.5 * column.rows:
        return True
    if not first or not column.is_unique:
        return False
    if column.is_numeric:
        numbers = [float(word) for word in column.values if word.isdecimal()]
        return len(numbers) == column.rows > 3 and (numbers == sorted(numbers) or min(numbers) > 999)
    return column.rows > 5 or (column.rows > 1 and (column.is_code or sample.header is not None))


def item_columns(sample: Sample, options: Options) -> list[str]:
    """The columns that may hold items: those chosen, or all that have no other role."""
    if options.columns is not None:
        return list(options.columns)
    others = {*row_keys(sample, options).values(), options.customer, options.time, *sample.ignored}
    return [
        n for n, column in sample.profiles.items() if n not in others and (column.filled or sample.typed(n))
    ]


def settle_time(draft: Draft, names: Iterable[str], must_ask: bool = False) -> None:
    """The fullest column of dates among these, and the order of its days and months."""
    profiles = draft.cells.sample.profiles
    dated = [n for n in names if profiles[n].is_time and not profiles[n].mostly(lambda word: ":" in word[:3])]
    counted = [n for n in names if "time" in hints(n) and profiles[n].is_numeric and "hour" not in n.lower()]
    draft.guess(time=max(dated or counted, key=lambda name: profiles[name].filled, default=""))
    if not (time := draft.options.time) or draft.options.day_first is not None:
        return
    words = draft.cells.columns([time])[time].words if draft.cells.loaded else profiles[time].values
    if (day_first := day_comes_first(words)) is not None:
        draft.guess(day_first=day_first)
        return
    example = next(iter(profiles[time].values), "")
    orders = {f"The day comes first in '{time}'": True, f"The month comes first in '{time}'": False}
    question = f"The dates in '{time}', such as {example}, could have the day or the month first."
    if draft.given.time or (must_ask and len({word.split()[0] for word in profiles[time].values}) > 1):
        choices = [Alternative(label, replace(draft.given, day_first=o)) for label, o in orders.items()]
        raise ReadingError(question, choices)
    draft.notes.append(f"{question} Set day_first to use them as times.")
    draft.variants |= {label: {"time": time, "day_first": order} for label, order in orders.items()}
    draft.options = replace(draft.options, time="")


def settle_rows(draft: Draft, used: Collection[str]) -> None:
    """For layouts with a line a row, once the columns that hold the items are known."""
    sample = draft.cells.sample
    draft.guess(**row_keys(sample, draft.options, used))
    free = {name: column for name, column in sample.profiles.items() if name not in used}
    people = (n for n, c in free.items() if "person" in hints(n) and c.distinct < c.filled and not c.is_flag)
    draft.guess(customer=next(people, ""))
    settle_time(draft, list(free))
