"""The two ways a call ends without a result, and the wording that refusals share."""

from collections.abc import Collection, Iterable
from itertools import islice


class InputError(ValueError):
    """Bad input. The message names the cause and the fix."""


class Cancelled(Exception):
    """A progress callback asked to stop."""


def quote_some(names: Iterable[object], most: int = 5) -> str:
    """Quote the first few names for a message: `'a', 'b' and 7 more`."""
    rest = iter(names)
    shown = ", ".join(f"'{name}'" for name in islice(rest, most))
    more = sum(1 for _ in rest)
    return f"{shown} and {more:,} more" if more else shown


def pluralise(count: int, noun: str) -> str:
    """`1 row`, `9,835 rows`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def require_choice(parameter: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{parameter} is {value!r}. Choose one of {quote_some(choices, 20)}.")


def require_type(parameter: str, value: object, kind: type, advice: str) -> None:
    if not isinstance(value, kind):
        raise InputError(f"{parameter} is a {type(value).__name__}. {advice}")


def require_whole(parameter: str, value: object, least: int) -> None:
    whole = hasattr(value, "__index__") and not isinstance(value, bool)
    if not whole or value < least:  # type: ignore[operator]
        raise InputError(f"{parameter} is {value!r}. Give a whole number of at least {least}.")
