"""Orange's `.tab` header: below the names, a row of types and a row of flags."""

from icdcore.reading.head import Head

_TYPES = {"c", "d", "s", "t", "continuous", "discrete", "string", "text", "time", "basket"}
_CLASS = {"class", "c"}
_NO_DATA = {"meta", "m", "ignore", "i", "weight", "w"}
_FLAGS = _CLASS | _NO_DATA


def has_type_rows(rows: list[list[str]]) -> bool:
    """A type is a keyword, or the column's values with spaces between."""
    if len(rows) < 4 or len(rows[1]) != len(rows[0]):
        return False
    types, flags = rows[1], " ".join(rows[2]).split()
    typed = any(types) and all(cell in _TYPES or " " in cell or not cell for cell in types)
    # Single letters and texts could be data, but no row of data is as empty as the row of flags.
    listed = any(" " in kind and cell in kind.split() for kind, cell in zip(types, rows[3], strict=False))
    marked = "" in rows[2] and (listed or bool(_TYPES & set(types)))
    return typed and marked and all(word in _FLAGS or "=" in word for word in flags)


def head(rows: list[list[str]], complete: bool) -> Head:
    flags = [set(cell.split()) for cell in rows[2][: len(rows[0])]]
    label = next((position for position, words in enumerate(flags) if words & _CLASS), None)
    ignored = frozenset(position for position, words in enumerate(flags) if words & _NO_DATA)
    return Head(rows[0], [row for row in rows[3:] if any(row)], complete, label, ignored)
