"""Every choice that overrides a guess, in one place that feeds Python, the command line and the pages."""

import codecs
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal, TypedDict

from icdcore.common.errors import InputError, quote_some, require_choice, require_whole
from icdcore.reading.layouts import LAYOUTS

SEPARATORS = {
    "comma": ",",
    "semicolon": ";",
    "tab": "\t",
    "\\t": "\t",
    "space": " ",
    "pipe": "|",
    "newline": "\n",
    "\\n": "\n",
}
_WORDS = [word for word in SEPARATORS if word.isalpha()]
# These say how to get at the cells, so they hold for every layout.
FILE_OPTIONS = ("header", "skip", "separator", "encoding", "sheet")

Kind = Literal["layout", "column", "columns", "flag", "text", "number"]


def _option(kind: Kind, text: str) -> Any:
    return field(default=None, metadata={"kind": kind, "help": text})


@dataclass(frozen=True)
class Options:
    """How to read a file. None means "guess", and "" in place of a column means "no such column".

    A column is given by its name, or by its number counted from 1. Each field's `metadata` holds its
    `help` text and its `kind` of value.
    """

    layout: str | None = _option("layout", "How the data is laid out: " + ", ".join(LAYOUTS) + ".")
    basket: tuple[str, ...] | None = _option(
        "columns", "The columns that together say which basket a line belongs to."
    )
    item: str | None = _option("column", "The column of items, or of lists of items.")
    name: str | None = _option("column", "A column with a readable name for each item code.")
    quantity: str | None = _option(
        "column", "A column of amounts. Returns, with 0 or less, are left out. With '' they count."
    )
    customer: str | None = _option("column", "The column that says whose basket it is.")
    time: str | None = _option("column", "The column of dates, times or week numbers.")
    day_first: bool | None = _option("flag", "Whether 03/04/2025 is the 3rd of April.")
    group: tuple[str, ...] | None = _option("columns", "Columns that give each item's group.")
    columns: tuple[str, ...] | None = _option(
        "columns",
        "The columns that hold the items: names, numbers, a range such as 2-18 or 3-, or a pattern with *.",
    )
    id: str | None = _option("column", "The column that names each row.")
    label: str | None = _option("column", "A column with each row's known kind. It makes no items.")
    present: str | None = _option("text", "The one value that means present. Any other then means absent.")
    bins: int | None = _option("number", "How many ranges a numeric column is cut into (4). 0 leaves it out.")
    list_separator: str | None = _option(
        "text", "What stands between the items of a list, such as ; or newline."
    )
    amounts: bool | None = _option("flag", "Whether names carry amounts to take off, as in '2 x Milk'.")
    keep_case: bool | None = _option("flag", "Whether Butter and BUTTER stay two items.")
    header: bool | None = _option("flag", "Whether the first line names the columns.")
    skip: int | None = _option("number", "How many lines at the top, such as a title, to pass over.")
    separator: str | None = _option(
        "text", "What stands between cells: comma, semicolon, tab, space, pipe, newline, or the text itself."
    )
    encoding: str | None = _option("text", "The text encoding, such as utf-8 or cp1252.")
    sheet: str | None = _option("text", "The sheet of a workbook, or the file in a zip archive.")

    def __post_init__(self) -> None:
        for option in fields(self):
            value = getattr(self, option.name)
            if value is not None:
                object.__setattr__(self, option.name, _checked(option.name, option.metadata["kind"], value))

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> Options:
        """From keyword arguments, refusing unknown ones with the choices."""
        known = [option.name for option in fields(cls)]
        if unknown := [name for name in options if name not in known]:
            raise InputError(
                f"There is no option {quote_some(unknown)}. Choose from {quote_some(known, len(known))}."
            )
        return cls(**options)

    def with_defaults(self, **defaults: Any) -> Options:
        """Fills only the options that are not set."""
        return Options(**defaults | self.given())

    def given(self) -> dict[str, Any]:
        """The options that are set, as keyword arguments for `read`."""
        return {name: value for name, value in vars(self).items() if value is not None}


class OptionValues(TypedDict, total=False):
    """The fields of `Options` as keyword arguments."""

    layout: str | None
    basket: Sequence[str | int] | int | None
    item: str | int | None
    name: str | int | None
    quantity: str | int | None
    customer: str | int | None
    time: str | int | None
    day_first: bool | None
    group: Sequence[str | int] | int | None
    columns: Sequence[str | int] | int | None
    id: str | int | None
    label: str | int | None
    present: str | int | None
    bins: int | None
    list_separator: str | None
    amounts: bool | None
    keep_case: bool | None
    header: bool | None
    skip: int | None
    separator: str | None
    encoding: str | None
    sheet: str | int | None


def _checked(name: str, kind: Kind, value: Any) -> Any:
    if kind == "layout":
        require_choice(name, value, LAYOUTS)
    elif kind == "number":
        require_whole(name, value, 0)
    elif kind == "flag":
        if not isinstance(value, bool):
            raise InputError(f"{name} is {value!r}. Give True or False.")
    elif kind == "columns":
        several = isinstance(value, Iterable) and not isinstance(value, str)
        return tuple(_text(name, part) for part in (value if several else [value]) if part != "")
    elif name.endswith("separator"):
        if not isinstance(value, str) or not value or (value != "\n" and set(value) & set('"\r\n')):
            raise InputError(f"{name} is {value!r}. Give {quote_some(_WORDS, 9)} or the text itself.")
        return SEPARATORS.get(value.lower(), value)
    else:
        return _codec(_text(name, value)) if name == "encoding" else _text(name, value)
    return value


def _codec(name: str) -> str:
    try:
        "a".encode(name)  # Unlike a look-up, this refuses codecs that make no text, such as "zip".
    except (LookupError, ValueError) as error:
        raise InputError(f"There is no encoding {name!r}. Set encoding, such as utf-8 or cp1252.") from error
    return codecs.lookup(name).name.replace("-", "_")


def _text(name: str, value: Any) -> str:
    if not isinstance(value, str) and not hasattr(value, "__index__"):
        raise InputError(f"{name} is {value!r}. Give one name or one number.")
    return str(value)
