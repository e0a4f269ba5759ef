"""One read from start to end: the cells, the guess or the question, the table, and the alternatives."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from icdcore.common.errors import InputError, pluralise, quote_some
from icdcore.common.progress import Progress, report
from icdcore.reading.cell_lists import JOINER
from icdcore.reading.cells import Cells, no_rows
from icdcore.reading.formats import cells_of
from icdcore.reading.formats.file import SHOWN_LINES, File
from icdcore.reading.formats.lines import Lines
from icdcore.reading.guessing.header import settle_header
from icdcore.reading.guessing.judge import Candidate, Draft, is_doubtful, possible_layouts, ranked, rivals
from icdcore.reading.layouts import LAYOUTS
from icdcore.reading.layouts.spellings import without_amounts
from icdcore.reading.objects import as_frame, direct_table
from icdcore.reading.options import FILE_OPTIONS, Options
from icdcore.reading.outcome import Alternative, Reading, ReadingError
from icdcore.reading.sample import Sample
from icdcore.reading.values import number


def read_source(source: Any, given: Options, progress: Progress | None, explain: bool) -> Reading:
    """Without `explain`, no time goes into looking for alternatives."""
    source = as_frame(source)
    if direct := direct_table(source, given):
        sentence = f"{LAYOUTS[direct[1]].title}, taken as given."
        return Reading(
            table=direct[0], layout=direct[1], sentence=sentence, options=replace(given, layout=direct[1])
        )
    file = File(given, progress)
    with telling(file):
        cells = begun(cells_of(source, file), file)
        options = cells.sample.resolved(given.with_defaults(**cells.declared))
        draft = Draft(cells, given, replace(options, **_choose(cells, given, options).options))
        file.settled["layout"] = draft.options.layout
        reading = _built(draft)
    ignored = [
        name for name, value in given.given().items() if value and not LAYOUTS[reading.layout].takes(name)
    ]
    notes = [*file.notes, *cells.notes, *draft.notes, *reading.table.notes]
    if reading.layout == "baskets" and cells.declared.get("header"):
        notes.insert(
            0, f"Took the first line as a header, not as a basket: {quote_some(file.seen.columns, 3)}."
        )
    if ignored:
        notes.append(f"Ignored {quote_some(ignored)}, which the layout '{reading.layout}' does not use.")
    reading.table.notes[:] = notes
    settled = replace(reading.options, **file.settled)
    others = list(_alternatives(draft, settled, file, reading)) if explain else []
    report(progress, 1.0, "Read the file")
    return replace(reading, options=settled, alternatives=others, **vars(file.seen))


@contextmanager
def telling(file: File) -> Iterator[None]:
    """Closes the file, and gives any refusal what has been seen of it."""
    try:
        with file:
            yield
    except InputError as error:
        refusal = error if isinstance(error, ReadingError) else ReadingError(str(error))
        vars(refusal).update(vars(file.seen), layout=file.settled.get("layout", file.options.layout))
        raise refusal from error.__cause__


def begun(cells: Cells, file: File) -> Cells:
    """With its header found, and its first lines shown."""
    if isinstance(cells, Lines) and not hasattr(cells, "sample"):
        settle_header(cells, file.options.with_defaults(**cells.declared))
    seen, rows = file.seen, cells.sample.rows[:SHOWN_LINES]
    seen.columns = cells.sample.names
    seen.first_rows = [[cell.lstrip(JOINER).replace(JOINER, "|")[:200] for cell in row] for row in rows]
    seen.raw_lines = seen.raw_lines or [",".join(row)[:1000] for row in [seen.columns, *seen.first_rows]]
    if not rows:
        raise no_rows()
    return cells


def _choose(cells: Cells, given: Options, options: Options) -> Candidate:
    layouts, sample = possible_layouts(cells, options), cells.sample
    if not options.layout and _is_distance_matrix(sample):
        raise InputError(
            "This is a matrix of distances between items, not data. Open the baskets that it came from."
        )
    if not (candidates := ranked(cells, options, layouts)):
        advice = "Set basket and item to two" if "long" in layouts else "Set item to one"
        raise InputError(
            f"No reading as {quote_some(layouts)} fits. {advice} of {quote_some(sample.names, 20)}."
        )
    close = rivals(candidates)
    doubtful = is_doubtful(close[0]) and len(layouts) > 1
    choices = list(_previews(sample, given, close)) if doubtful or close[1:] else []
    if choices[1:] or (choices and doubtful):
        why = (
            "No reading explains most of this file."
            if doubtful
            else "This file can be read in more than one way."
        )
        raise ReadingError(why, choices)
    return next((c for c in close if choices and c.label == choices[0].label), close[0])


def _previews(sample: Sample, given: Options, candidates: list[Candidate]) -> Iterator[Alternative]:
    """Those that can be built from the first lines, each with a result of its own."""
    seen = set()
    for candidate in candidates:
        cells, options = Lines(sample.rows), replace(given, **candidate.options)
        cells.sample = sample
        with suppress(InputError):
            first = sample.resolved(options).with_defaults(time="")
            preview = _built(Draft(cells, given, first))
            if (
                baskets := repr([sorted(preview.table.basket(r)) for r in range(preview.table.row_count)])
            ) not in seen:
                seen.add(baskets)
                yield Alternative(candidate.label, replace(options, basket=preview.options.basket), preview)


def _built(draft: Draft) -> Reading:
    name = draft.options.layout or ""
    layout = LAYOUTS[name]
    draft.options = Options(
        **{option: v for option, v in draft.options.given().items() if layout.takes(option)}
    )
    layout.settle(draft)
    result = layout.build(draft.cells, draft.options)
    if not result.matrix.nnz:
        raise InputError(f"Read as '{name}', no row holds any item. Choose another layout or columns.")
    if layout.takes("amounts") and draft.options.amounts is None:
        _offer_amounts(draft, result.items)
    table = result.table(draft.cells.sample, draft.options)
    return Reading(table=table, layout=name, sentence=result.sentence, options=draft.options)


def _offer_amounts(draft: Draft, items: list[str]) -> None:
    bare = without_amounts(items)
    if bare and (len(bare) > len(items) / 2 or len({bare.get(name, name) for name in items}) < len(items)):
        names = f"{pluralise(len(bare), 'name')}: {quote_some(bare, 3)}"
        draft.notes.append(f"Kept what seem to be amounts in {names}. Set amounts to True to take them off.")
        draft.variants["Take the amounts off the names"] = {"amounts": True}


def _is_distance_matrix(sample: Sample) -> bool:
    """The rows are named as the columns are, with zeros down the diagonal and fractions beside it."""
    rows = [row for row in sample.rows[:50] if len(row) == sample.width]
    start = next(
        (p for p in (1, 2) if rows[1:] and sample.names[p : p + 1] and sample.names[p] in rows[0][:p]), 0
    )
    if not start or not sample.header or len(rows) > sample.width - start:
        return False
    square = all(
        sample.names[start + n] in row[:start] and number(row[start + n]) == 0 for n, row in enumerate(rows)
    )
    return square and any((number(cell) or 0) % 1 for row in rows for cell in row[start:])


def _alternatives(draft: Draft, settled: Options, file: File, reading: Reading) -> Iterator[Alternative]:
    cells, given = draft.cells, draft.given
    about_file = Options(**{name: getattr(given, name) for name in FILE_OPTIONS})
    choices = {label: replace(settled, **change) for label, change in draft.variants.items()}
    if any("0 or less" in note for note in reading.table.notes):
        choices["Count returns as purchases"] = replace(settled, quantity="")
    if any("keep_case" in note for note in reading.table.notes):
        choices["Keep letter case apart"] = replace(settled, keep_case=True)
    if (
        settled.header is not None
        and reading.layout == "baskets"
        and (cells.sample.rows[1:] or settled.header)
    ):
        label = "The first line is a basket" if settled.header else "The first line is a header"
        choices[label] = replace(about_file, layout="baskets", header=not settled.header)
    if given.skip is None and settled.skip:
        choices["The lines at the top are data"] = replace(about_file, skip=0, layout="baskets")
    if (
        settled.separator == " "
        and "id" not in cells.declared
        and not all(map(str.isdecimal, reading.table.items))
    ):
        choices["Spaces are part of the names"] = replace(about_file, separator=",")
    if settled.separator == "\n":
        choices["Each line is a basket"] = replace(about_file, separator=",")
    choices |= {
        f"Read '{sheet}'": Options(sheet=sheet) for sheet in file.seen.sheets[:8] if sheet != settled.sheet
    }
    yield from (Alternative(label, options) for label, options in choices.items())
    if cells.sample.has_columns and "layout" not in cells.declared:
        own = Candidate(draft.options.given() | {"time": ""}, "", 1, 1)
        others = [
            c
            for c in ranked(cells, Options(), cells.layouts or LAYOUTS)
            if c.score > 0.1 or cells.sample.width < 6
        ]
        best = {c.options["layout"]: c for c in reversed(others) if c.options["layout"] != reading.layout}
        lists = [c for c in others if c.options["layout"] == reading.layout == "list"][:6]
        offered = _previews(
            cells.sample, replace(about_file, header=settled.header), [own, *lists, *reversed(best.values())]
        )
        yield from (replace(other, preview=None) for other in offered if other.label)
