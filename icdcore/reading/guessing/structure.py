"""How the columns of a sample hang together: which repeat in runs, and which go with which."""

from functools import cache

import numpy as np

from icdcore.common.arrays import Ints
from icdcore.reading.guessing.hints import hints
from icdcore.reading.sample import Sample


class Structure:
    """The sample's cells as numbers, with −1 for a missing one. A key is one column or several."""

    def __init__(self, sample: Sample) -> None:
        self.sample, self.profiles, self.lines = sample, sample.profiles, len(sample.rows)
        self.codes: dict[str, Ints] = {}
        for name, cells in sample.columns.items():
            numbers = {word: number for number, word in enumerate(self.profiles[name].values)}
            self.codes[name] = np.array([numbers.get(cell, -1) for cell in cells])
        self.repeats, self.agreement = cache(self._repeats), cache(self._agreement)
        self._matrix = np.stack(list(self.codes.values()), axis=1)
        # How often two cells of a column differ when taken at random.
        self._chance = [
            1 - ((np.bincount(codes + 1) / self.lines) ** 2).sum() for codes in self.codes.values()
        ]

    def key(self, *names: str) -> Ints:
        """A number for each line's key. One that is written once holds for the lines below."""
        numbers = self.codes[names[0]]
        if self.is_written_once(names[0]):
            numbers = np.maximum.accumulate(numbers)
        for name in names[1:]:
            numbers = np.unique(numbers * (self.lines + 1) + self.codes[name], return_inverse=True)[1]
        return numbers

    def is_written_once(self, name: str) -> bool:
        column = self.profiles[name]
        return bool(self.codes[name][0] == 0) and column.distinct == column.filled < 0.75 * column.rows

    def _repeats(self, *names: str) -> tuple[int, int]:
        """How many lines repeat an earlier key, and how many of them repeat the key just above."""
        key = self.key(*names)
        key = key[key >= 0]
        return len(key) - len(np.unique(key)), int((key[1:] == key[:-1]).sum())

    def runs(self, *names: str) -> float:
        """How far the key's lines stand together, in more runs than chance or one usual value would give."""
        repeats, adjacent = self.repeats(*names)
        if np.bincount(self.key(*names) + 1)[1:].max(initial=0) > max(4, self.lines / 2):
            return 0
        together = max(0, 2 * adjacent / max(repeats, 1) - 1)
        return together * min(1, repeats / (0.12 * self.lines)) * (1 - 0.6**adjacent)

    def _agreement(self, *names: str) -> dict[str, float]:
        """For each column, 1 if lines with the same key never differ in it, and 0 if they do as any would.

        A blank below a value is no difference: many exports fill an order's fields on its first line only.
        """
        key = self.key(*names)
        order = np.argsort(key, kind="stable")
        same = (key[order][1:] == key[order][:-1]) & (key[order][1:] >= 0)
        before, after = self._matrix[order[:-1][same]], self._matrix[order[1:][same]]
        differ = ((before != after) & (after >= 0)).sum(axis=0) / np.maximum((after >= 0).sum(axis=0), 1)
        return dict(
            zip(self.codes, (1 - differ / np.maximum(self._chance, 1e-9)).clip(0).tolist(), strict=True)
        )

    def determines(self, key: str, other: str) -> bool:
        return self.agreement(key)[other] >= 0.85

    def are_nested(self, one: str, other: str) -> bool:
        """Such as an order and its customer, or a code and its name: two sizes of one thing."""
        return any(self.determines(a, b) and self.repeats(a)[0] for a, b in ((one, other), (other, one)))

    def context(self, key: str) -> tuple[list[str], list[str]]:
        """The stores and the dates within which the key may start again.

        Whatever it is called, a column whose few values each fill one stretch of the file may be a store.
        """
        places = []
        for name, column in self.profiles.items():
            few = column.filled == column.rows and column.distinct <= column.rows / 4 and not column.is_time
            stretches = few and len(set(self.repeats(name))) == 1
            if "place" in hints(name) or (
                stretches and self.repeats(key, name)[1] > 0.95 * self.repeats(key)[1] > 0
            ):
                places.append(name)
        dates = [name for name, column in self.profiles.items() if column.is_moment and name != key]
        return [name for name in places if name != key], dates[:2]
