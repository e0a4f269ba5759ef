"""What comes along with baskets pasted from code, a terminal or a document. Each step returns its notes."""

import re

from icdcore.common.errors import pluralise
from icdcore.reading.text import Text
from icdcore.reading.totals import ROW_COUNT

RULE = re.compile(r"(?=[-=+|:,;\s─-╿]+$).*([-=─-╿]{3}|:--|--:).*")
_LIST_OF_LISTS = re.compile(rb"\s*(?:\w+\s*=\s*)?\[\s*(?=\[)")
_BULLET = re.compile(rb"(?m)^[ \t]*(?:[-*]|\xe2\x80\xa2|\d+[.)]) +(?=[^\s,;-])")
_IN_SINGLE_QUOTES = re.compile(r"""(?=.*\w)'(?:[^'\\]|\\.)+'([,;|\s]+('(?:[^'\\]|\\.)+'))*+""")
_JUDGED_LINES = 20


def unwrap(text: Text) -> list[str]:
    """Rewrite the text as one plain basket a line."""
    if opening := _LIST_OF_LISTS.match(text.first):
        whole = text.take_all()[opening.end() :].replace(b"\n", b" ")
        text.first = re.sub(rb"\]\s*,\s*\[", b"]\n[", whole.rstrip().removesuffix(b"]").rstrip(b", ")) + b"\n"
        return []
    return [*_without_heading(text), *without_rules(text), *without_bullets(text)]


def _without_heading(text: Text) -> list[str]:
    """An underlined title, or the name of the only column."""
    lines = text.lines(4)
    if [bool(RULE.fullmatch(line)) for line in lines] != [False, True, False, False] or re.search(
        r"[,;|\t]", lines[0]
    ):
        return []
    text.take_lines(1)
    return [f"Skipped the underlined heading: '{lines[0].strip()[:60]}'."]


def without_rules(text: Text) -> list[str]:
    if not any(map(RULE.fullmatch, text.lines(_JUDGED_LINES))):
        return []
    lines = text.take_all().decode().split("\n")
    kept = [line for line in lines if not RULE.fullmatch(line) and not ROW_COUNT.fullmatch(line)]
    text.first = "\n".join(kept).encode()
    return [f"Skipped {pluralise(len(lines) - len(kept), 'line')} with only a rule or a count of rows."]


def without_bullets(text: Text) -> list[str]:
    lines = [line.encode() for line in _filled_lines(text) if not line.endswith(":")]
    if len(lines) < 2 or not all(map(_BULLET.match, lines)):
        return []
    text.edit(lambda piece: _BULLET.sub(b"", piece))
    return ["Took the mark or number that starts each line as no part of a name."]


def has_single_quotes(text: Text) -> bool:
    """As Python prints names."""
    lines = _filled_lines(text)
    return bool(lines) and all(map(_IN_SINGLE_QUOTES.fullmatch, lines))


def _filled_lines(text: Text) -> list[str]:
    return [line.strip() for line in text.lines(_JUDGED_LINES) if line.strip()]
