"""Baskets as people paste them from code or from a document, rewritten as one plain basket a line."""

import re

from icdcore.reading.text import Text

_LIST_OF_LISTS = re.compile(rb"\s*(?:\w+\s*=\s*)?\[\s*(?=\[)")
_BULLET = re.compile(rb"(?m)^[ \t]*(?:[-*]|\xe2\x80\xa2|\d+[.)]) +(?=[^\s,;-])")


def unwrap(text: Text) -> list[str]:
    """Returns the notes on what it took away."""
    if opening := _LIST_OF_LISTS.match(text.first):
        whole = b"".join(piece for piece, _ in text.pieces())[opening.end() :].replace(b"\n", b" ")
        text.first = re.sub(rb"\]\s*,\s*\[", b"]\n[", whole.rstrip().removesuffix(b"]").rstrip(b", ")) + b"\n"
        return []
    lines = [line.encode() for line in text.lines(20) if line.strip()]
    if len(lines) > 1 and all(map(_BULLET.match, lines)):
        text.edit(lambda piece: _BULLET.sub(b"", piece))
        return ["Took the mark or number that starts each line as no part of a name."]
    return []


def quote_mark(text: Text) -> str:
    """Python prints names in single quotes."""
    lines = [line.strip() for line in text.lines(20) if line.strip()]
    return "'" if lines and all(line[0] == line[-1] == "'" for line in lines) else '"'
