"""The further header rows of survey exports, made into one name a column."""

from icdcore.reading.head import Head

Rows = list[list[str]]

# What SurveyMonkey writes below a question that has a single column.
_NO_OPTION = ("", "Response", "Open-Ended Response")


def full_header(header: list[str], below: Rows) -> tuple[list[str], int]:
    """The columns' names, and how many of the rows `below` belong to the header."""
    if len(below) < 2 or not any(below[0]):
        return header, 0
    if _is_import_ids(below[0]):
        return header, 1
    width = max(len(header), len(below[0]))
    top, second = (row + [""] * (width - len(row)) for row in (header, below[0]))
    if _is_import_ids(below[1]):
        return [text or code for code, text in zip(top, second, strict=True)], 2
    if _holds_options(top, second, below[1:]):
        return _option_names(top, second), 1
    if all(top) and _holds_questions(second, below[1:]):
        return second, 1
    return header, 0


def _is_import_ids(row: list[str]) -> bool:
    """Qualtrics ends its header with a row of JSON."""
    return any(row) and all(cell.startswith('{"ImportId"') for cell in row if cell)


def _holds_options(top: list[str], second: list[str], body: Rows) -> bool:
    """A question spans several columns, and this row names each of them but has no respondent's id."""
    spanned = [p for p in range(1, len(top)) if not top[p] and second[p]]
    if second[0] or not top[0] or not spanned or not all(second[p - 1] for p in spanned):
        return False
    rows = [row for row in body if any(row)]
    # In a basket that merely lacks its id, the same words would turn up in other columns below.
    options = set(second) - {""}
    moves = any(
        cell in options and cell != own for row in rows for cell, own in zip(row, second, strict=False)
    )
    return not moves and all(row[0] for row in rows)


def _option_names(top: list[str], second: list[str]) -> list[str]:
    questions = top[:1]
    for cell in top[1:]:
        questions.append(cell or questions[-1])
    asked = {question for question, option in zip(questions, second, strict=True) if option not in _NO_OPTION}
    return [
        cell if option in _NO_OPTION else f"{question} - {option}" if len(asked) > 1 else option
        for cell, question, option in zip(top, questions, second, strict=True)
    ]


def _holds_questions(second: list[str], body: Rows) -> bool:
    """Several words in each column, above columns of nothing but numbers or ticks."""
    worded = [p for p, cell in enumerate(second) if cell.count(" ") > 1 and any(map(str.isalpha, cell))]
    if not all(second) or len(worded) < max(2, len(second) / 2) or len(set(second)) < len(second):
        return False
    profiles = Head(second, body, complete=False).profiles
    return sum(profiles[p].is_numeric or profiles[p].is_flag for p in worded) >= max(2, len(second) / 2)
