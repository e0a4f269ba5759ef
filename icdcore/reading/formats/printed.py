"""Plain text: CSV, tables as terminals print them, and baskets as people type them."""

import re
from itertools import pairwise

from icdcore.common.errors import pluralise
from icdcore.reading.cell_lists import parts_move, words_recur
from icdcore.reading.cells import Cells
from icdcore.reading.formats.delimited import Delimited
from icdcore.reading.formats.file import File
from icdcore.reading.formats.lines import ROW_COUNT, Lines
from icdcore.reading.sample import SAMPLE_ROWS

_RULE = re.compile(r"(?=[-=+|:,;\s─-╿]+$).*([-=─-╿]{3}|:--|--:).*")
_BAR = re.compile(r"(?<!\\)\||[│┃║┆]")
_GAP_IN_RULE = re.compile(r"(?<=[-=])[ \t,;]+(?=[-=]{2})")
_BULLET = r"^[ \t]*(?:[-*]|•|\d+[.)]) +(?=[^\s,;-])"
_IN_SINGLE_QUOTES = re.compile(r"""(?=.*\w)'(?:[^'\\]|\\.)+'([,;|\s]+('(?:[^'\\]|\\.)+'))*+""")
# A blank line, the "" that a spreadsheet writes for one, or a rule.
_GAP = re.compile(r'\n(?:[ \t]*+(?:""|[-=*_]{3,})?[ \t]*\n)+')
_SEPARATOR = re.compile(r"[,;|\t，、]|::| [/+] ")


def plain(file: File) -> Cells:
    text, top = file.text, file.text.lines(20)
    rules = [bool(_RULE.fullmatch(line)) for line in top]
    if rules[:4] == [False, True, False, False] and not _SEPARATOR.search(top[0]):
        file.notes.append(f"Skipped the underlined heading: '{text.take_lines(1)[0].strip()[:60]}'.")
    if any(rules):
        text.first = "\n".join(_without_rules(file)).encode()
    _drop_bullets(file)
    filled = [line.strip() for line in text.lines(20) if line.strip()]
    quote = "'" if filled and all(map(_IN_SINGLE_QUOTES.fullmatch, filled)) else '"'
    return Delimited(text, file.options.separator, file.options.skip, quote)


def ruled(file: File) -> Cells | None:
    """A rule below the header, as psql, MySQL, SQLite and Markdown print it."""
    top = file.text.lines(8)
    for place, (header, rule) in enumerate(pairwise(top)):
        if _RULE.fullmatch(header) or not header.strip():
            continue
        if _RULE.fullmatch(rule) and not re.search(r"[,;\t]", rule):
            ends = [0, *(gap.end() - 1 for gap in _GAP_IN_RULE.finditer(rule)), None]
            if _BAR.search(header) or len(ends) > 2:
                lines = _without_rules(file)
                aligned = ([line[start:end] for start, end in pairwise(ends)] for line in lines)
                rows = list(map(_between_bars, lines) if _BAR.search(header) else aligned)
                titles = sum(not _RULE.fullmatch(line) for line in top[:place])
                cells = Lines(rows, titles if file.options.skip is None else file.options.skip)
                cells.declared["header"] = True
                return cells
        if _BAR.search(header):
            break
    return None


def paragraphs(file: File) -> Cells | None:
    """One item a line, with a blank line between baskets."""
    given, text = file.options, file.text
    may_be = not given.separator and not given.header and given.layout in (None, "baskets")
    if given.separator != "\n" and not (may_be and _are_paragraphs(text.lines(SAMPLE_ROWS)[given.skip :])):
        return None
    skipped = [[line] for line in text.take_lines(given.skip or 0)]
    if given.header is not False and re.fullmatch(r"(?i)\s*(item|product)s?\s*", text.lines(1)[0]):
        file.notes.append(f"Took '{text.take_lines(1)[0].strip()}' as a header, not as an item.")
    _drop_bullets(file)
    baskets = [part.replace(":\n", "\n", 1).split("\n") for part in _GAP.split(text.take_all().strip())]
    baskets = [[line.strip().strip('"') for line in basket] for basket in baskets]
    titled = not skipped and len(baskets[0]) == 1 and " " in baskets[0][0]
    titled = titled and given.skip is None and sum(baskets[0][0] in basket for basket in baskets) == 1
    cells = Lines(skipped + baskets, int(titled) or len(skipped))
    cells.declared |= {"separator": "\n", "layout": "baskets", "header": None, "skip": cells.skip}
    cells.begin(0, None, 0)
    cells.notes.append("Took each line as one item, and a blank line as the end of a basket.")
    return cells


def _are_paragraphs(lines: list[str]) -> bool:
    baskets = [list(map(str.strip, part.split("\n"))) for part in _GAP.split("\n".join(lines).strip())]
    lines = [line for basket in baskets for line in basket]
    # Neither a title above a list nor double spacing.
    if len(baskets) < 2 + (len(baskets[0]) == 1) or len(lines) == len(baskets):
        return False
    # Each line must be one item, as `whole milk` and a rare `salt, coarse` are.
    names, parted = set(lines), list(filter(_SEPARATOR.search, lines))
    spaced = [name for name in names if " " in name]
    return (
        sum(len(set(basket)) for basket in baskets) > 0.8 * len(lines) >= 4 * len(parted)
        and not any(part.strip() in names for line in parted for part in _SEPARATOR.split(line))
        and not any(name.replace(" ", "").isdecimal() for name in spaced)
        and (
            len(spaced) < len(names) / 2
            or not (words_recur(list(names)) and parts_move([n.split() for n in names]))
        )
    )


def _without_rules(file: File) -> list[str]:
    lines = file.text.take_all().split("\n")
    kept = [line for line in lines if not _RULE.fullmatch(line) and not re.fullmatch(ROW_COUNT, line.strip())]
    file.notes.append(f"Skipped {pluralise(len(lines) - len(kept), 'line')} with only a rule or a count.")
    return kept


def _drop_bullets(file: File) -> None:
    lines = [line for line in map(str.strip, file.text.lines(20)) if line and not line.endswith(":")]
    if len(lines) > 1 and all(re.match(_BULLET, line) for line in lines):
        file.text.drop(_BULLET.encode())
        file.notes.append("Took the mark or number that starts each line as no part of a name.")


def _between_bars(line: str) -> list[str]:
    """Bars at both ends are a frame, if the first has no blank cell before it."""
    cells = [cell.replace("\\|", "|") for cell in _BAR.split(line)]
    return cells[1:-1] if len(cells) > 2 and not cells[0] and not cells[-1].strip() else cells
