"""What a cell's text can mean, and what kind of values a column holds."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache

_PRESENT = (
    "true yes y t x oui o ja j si sí sì s sim wahr vrai waar verdadero vero checked selected"
    " present ✓ ✔ ☑ ✅ ×"
)
_ABSENT = "false no n f non nein nee não nao falsch faux onwaar falso unchecked absent - – ☐ ✗ ✘ ❌"
_FLAGS = dict.fromkeys(_PRESENT.split(), True) | dict.fromkeys([*_ABSENT.split(), "not selected"], False)
MISSING = {"", "?", ".", "na", "n/a", "nan", "null", "<na>", "#n/a", "#div/0!", "#value!", "#ref!", "#null!"}

_NUMBER = re.compile(r"[-+]?(\d{1,99}([.,]\d*)?|[.,]\d+)(e[-+]?\d{1,2})?", re.I)
_NEGATIVE = re.compile(r"−(.+)|\(([\d.,]+)\)|([\d.,]+)-")  # As typesetters and accountants write them.
_GROUPED = re.compile(r"[-+]?\d{1,3}(?:([,. '\xa0])\d{3})(?:\1\d{3}){0,30}(?:(?!\1)[.,]\d+)?")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DATE = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4}"
    rf"|\d\d?\.?[- ]{_MONTH}[- ]\d{{2,4}}|{_MONTH} \d\d?,? \d{{4}}"
)
_TIME = r"\d\d?:\d\d[\d:.]*( ?[ap]m)?( ?z| ?[a-z]{3,4})?( ?[-+][\d:]+)?"
DAY = re.compile(rf"({_DATE})([ t]00:00:00)?", re.I)
MOMENT = re.compile(rf"({_DATE})(,?[ t]{_TIME})?|{_TIME}", re.I)
CODE = re.compile(r"[^\W\d]{0,12}[-_ #]?\d[\d-]*")
_MONEY = re.compile(r"[-(]?(?:[$€£¥₹]|R\$|Rp\.?) ?-?\d[\d., ]*\)?|-?\d[\d., ]*(?:[$€£¥₹%₽]|kr|zł)")
_TOKEN = re.compile(r"(?=.*\d)[!-~]+|[\w-]{16,}", re.ASCII)


def is_missing(word: str) -> bool:
    return word.lower() in MISSING


@lru_cache(maxsize=4096)
def number(word: str) -> float | None:
    """A finite number with a decimal point or comma. One separator alone is always the decimal mark."""
    if negative := _NEGATIVE.fullmatch(word):
        word = "-" + "".join(filter(None, negative.groups()))
    if _NUMBER.fullmatch(word):
        return float(word.replace(",", "."))
    if grouped := _GROUPED.fullmatch(word):
        return float(word.replace(grouped[1], "").replace(",", "."))
    return None


@lru_cache(maxsize=4096)
def flag(word: str) -> bool | None:
    """True for a word or number that says "present", False for "absent", None for any other."""
    amount = number(word)
    if amount is not None:
        return bool(amount) if amount in (0, 1) else None
    return _FLAGS.get(unicodedata.normalize("NFKC", word).lower().rstrip(".\ufe0f"))


class Profile:
    """One column's words with their counts. A kind holds if nine in ten of the filled cells are of it."""

    def __init__(self, counts: Mapping[str, int]) -> None:
        self.counts = counts
        self.rows = sum(counts.values())
        self.values = {word: count for word, count in counts.items() if word.lower() not in MISSING}
        self.filled = sum(self.values.values())
        self.distinct = len(self.values)
        self.is_unique = self.distinct == self.rows

    def mostly(self, test: Callable[[str], object], share: float = 0.9) -> bool:
        spare = self.filled * (1 - share)
        for word, count in self.values.items():
            spare -= 0 if test(word) else count
            if spare < 0:
                return False
        return self.filled > 0

    @cached_property
    def is_numeric(self) -> bool:
        return self.mostly(lambda word: (word.isdecimal() and len(word) < 99) or number(word) is not None)

    @cached_property
    def is_measure(self) -> bool:
        """Fractions, negative numbers or money, which name nothing."""
        return self.mostly(_MONEY.fullmatch) or (self.is_numeric and not self.is_code)

    @cached_property
    def is_moment(self) -> bool:
        return self.mostly(MOMENT.fullmatch)

    @cached_property
    def is_time(self) -> bool:
        """Dates, times of day, or seconds or milliseconds since 1970 that lie further apart than ids do."""
        if not self.mostly(re.compile(r"([89]|1\d)\d{8}(\d{3})?").fullmatch, 1):
            return self.is_moment
        return max(map(int, self.values)) - min(map(int, self.values)) > 1000 * self.distinct > 1000

    @cached_property
    def is_code(self) -> bool:
        """Whole numbers, or such as T100, 85123A and R_1kQx9. Not 2.5, $3 or -1."""
        tokens = self.mostly(lambda word: word.isdecimal() or CODE.fullmatch(word) or _TOKEN.fullmatch(word))
        return tokens and not self.is_moment and self.mostly(lambda word: not _is_amount(word))

    @cached_property
    def is_flag(self) -> bool:
        if not self.mostly(lambda word: flag(word) is not None):
            return False
        # A column of "x", "y" and "s" holds categories, although each alone could mean "present".
        return (
            len({word.lower() for word in self.values if word.isalpha() and not word[1:] and flag(word)}) < 2
        )

    @cached_property
    def is_option(self) -> bool:
        """A survey's tick box: one text, or blank."""
        one_text = self.distinct < 4 and len({word.casefold() for word in self.values}) == 1
        return one_text and self.filled < self.rows and not self.is_numeric

    @cached_property
    def is_count(self) -> bool:
        """Numbers, none of them negative."""
        return self.is_numeric and not any((number(word) or 0) < 0 for word in self.values)

    @cached_property
    def absent_share(self) -> float:
        zeros = sum(count for word, count in self.values.items() if flag(word) is False)
        return (self.rows - self.filled + zeros) / self.rows

    @property
    def is_free_text(self) -> bool:
        """Too varied to be categories."""
        return self.distinct > 20 and self.distinct > self.filled / 2


def _is_amount(word: str) -> bool:
    if word.removesuffix(".0").isdecimal():  # A column of ids with gaps comes out of pandas as floats.
        return False
    return bool(_MONEY.fullmatch(word)) or (number(word) is not None and "e" not in word.lower())
