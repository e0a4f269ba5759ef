"""One read from start to end, with its account: the guess, the options as settled, the alternatives."""

from collections import Counter
from dataclasses import replace
from typing import Any

from icdcore.common.errors import InputError, pluralise, quote_some
from icdcore.common.progress import Progress, report
from icdcore.reading.account import Alternative, Reading, ReadingError
from icdcore.reading.cells import Cells
from icdcore.reading.formats import open_cells
from icdcore.reading.formats.file import Found
from icdcore.reading.layouts import LAYOUTS
from icdcore.reading.layouts.guess import Clues, guess_layout
from icdcore.reading.layouts.result import Result
from icdcore.reading.objects import as_frame, direct_table
from icdcore.reading.options import FILE_OPTIONS, Options
from icdcore.reading.typed import as_ids
from icdcore.table import Table


def read_source(source: Any, options: Options, progress: Progress | None, explain: bool) -> Reading:
    """Without `explain`, no time goes into looking for alternatives."""
    source = as_frame(source)
    if direct := direct_table(source, options):
        table, taken = direct
        return Reading(table, taken, f"{LAYOUTS[taken].title}, taken as given.", Options(layout=taken))
    found, layout = Found(), options.layout
    try:
        with open_cells(source, options, found, progress) as cells:
            layout = options.layout or guess_layout(Clues(cells.head, options, cells.only_baskets))
            result = LAYOUTS[layout].rules.build(cells, options)
        if not result.matrix.nnz:
            raise InputError(f"Read as '{layout}', no row holds any item. Choose another layout or columns.")
    except InputError as error:
        raise ReadingError(str(error), found.columns, found.sheets, found.raw_lines, layout) from error
    layout = result.settled.setdefault("layout", layout)
    unused = [name for name, value in options.given().items() if value and name not in result.settled]
    ignored = [name for name in unused if not LAYOUTS[layout].takes(name)]
    notes = [*found.notes, *cells.notes, *result.notes, *_case_note(result.items)]
    if layout == "baskets" and found.settled.get("header"):
        notes.insert(0, f"Took the first line as a header, not as a basket: {quote_some(found.columns, 3)}.")
    if ignored:
        notes.append(f"Ignored {quote_some(ignored)}, which the layout '{layout}' does not use.")
    groups = result.extras.pop("groups", None)
    item_data = as_ids(result.extras.pop("ids", result.items)).to_frame("id")
    if "variable" in result.extras:
        item_data["variable"] = result.extras.pop("variable")
    table = (
        Table(result.matrix, result.items, notes, item_data=item_data)
        .with_row_data(**result.extras)
        .with_groups(groups)
    )
    report(progress, 1.0, "Read the file")
    settled = replace(options, **dict.fromkeys(ignored) | found.settled | result.settled)
    others = _alternatives(cells, result, found, options) if explain else []
    return Reading(
        table, layout, result.sentence, settled, others, found.columns, found.sheets, found.raw_lines
    )


def _case_note(items: list[str]) -> list[str]:
    folded = list(map(str.casefold, items))
    if len(set(folded)) == len(items):
        return []
    twins = [name for name, count in Counter(folded).items() if count > 1]
    example = quote_some(item for item, name in zip(items, folded, strict=True) if name == twins[0])
    return [f"Found {pluralise(len(twins), 'name')} in more than one letter case, and kept each: {example}."]


def _alternatives(cells: Cells, result: Result, found: Found, given: Options) -> list[Alternative]:
    layout = result.settled["layout"]
    about_file = Options(**{name: getattr(given, name) for name in FILE_OPTIONS})
    same_header = replace(about_file, header=found.settled.get("header"))
    choices = {
        label: replace(given, **{"layout": layout, "header": same_header.header} | change)
        for label, change in result.alternatives.items()
    }
    for name, other in LAYOUTS.items() if cells.head.has_columns and not cells.only_baskets else ():
        if name != layout and (needed := other.rules.offer(cells.head, layout)) is not None:
            choices[other.title] = replace(about_file, layout=name, header=given.header, **needed)
    if same_header.header is not None and layout == "baskets":
        label = "The first line is a basket" if same_header.header else "The first line is a header"
        if len(cells.head.rows) > 1 or same_header.header:
            choices[label] = replace(about_file, layout=layout, header=not same_header.header)
    if given.skip is None and found.settled.get("skip"):
        choices["The lines at the top are data"] = replace(about_file, skip=0)
    if cells.separator == " " and not cells.rename and not all(map(str.isdecimal, result.items)):
        choices["Spaces are part of the names"] = replace(about_file, separator=",")
    if found.settled.get("separator") == "\n":
        choices["Each line is a basket"] = replace(about_file, separator=",")
    for sheet in found.sheets[:8]:
        if sheet != found.settled["sheet"]:
            choices[f"Read '{sheet}'"] = Options(sheet=sheet)
    return [Alternative(label, options) for label, options in choices.items()]
